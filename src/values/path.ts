import { sortedKeys, type Json } from './json.js';
import { jsonText } from './large-integers.js';

/** A field name, an index in an atomic list, the keys of a list item, or an item of a set. */
export type Step = string | number | { key: Record<string, Json> } | { value: Json };
export type Path = Step[];

/** A step as the API server prints it in a conflict. */
export function printStep(step: Step): string {
  if (typeof step === 'string') return `.${step}`;
  if (typeof step === 'number') return `[${step}]`;
  if ('value' in step) return `[=${jsonText(step.value)}]`;
  let keys = '';
  for (const name of sortedKeys(step.key)) keys += `${keys && ','}${name}=${jsonText(step.key[name])}`;
  return `[${keys}]`;
}

/** A name that would read as a list selector or a wildcard. */
const MISLEADING = /^$|\[|\*(?:\.|$)/;

/** Quotes a misleading name: `["a[0"]`. */
function printUnambiguous(step: Step): string {
  return typeof step === 'string' && MISLEADING.test(step) ? `[${JSON.stringify(step)}]` : printStep(step);
}

/** A path as text, such as `.spec.containers[name="app"].image`. The root is `.`. */
export function printPath(path: readonly Step[]): string {
  let text = '';
  for (const step of path) text += printUnambiguous(step);
  return text || '.';
}

/** Writes steps as the path of a rule or an ignore rule. Names are quoted, so that none is read as a wildcard. */
export function fieldOf(...steps: readonly Step[]): string {
  return steps
    .map((step) => (typeof step === 'string' ? `[${JSON.stringify(step)}]` : printStep(step)))
    .join('');
}

/** Whether a printed path is `outer` or is below it. `outer` must end in a struct field, not in a map key. */
export function isWithin(field: string, outer: string): boolean {
  return field.startsWith(outer) && '.['.includes(field.charAt(outer.length));
}
