import { findingsOf } from '../compare/compare.js';
import { partsOf, rootPlace, trailOf, type Finding } from '../compare/place.js';
import type { Clause, Rule } from '../rule-api/rule.js';
import type { Change, DiffOptions, Explanation, Mode } from '../types.js';
import { sameJson } from '../values/equal.js';
import { isObject, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { printPath, type Path } from '../values/path.js';
import type { WriteContext } from '../write/context.js';
import { applyDefaults, isUnset } from '../write/defaults.js';
import { isKept } from '../write/kept.js';
import { meansTheSame } from '../write/merge.js';
import { defaultOf } from '../write/default-value.js';
import type { WriteResult } from '../write/simulate.js';
import { AdmittedBy } from './admitted-by.js';
import { RuleTrials, type Reason } from './rule-trials.js';
import type { Secrets } from './secrets.js';

/** Reasons that follow from the schema or the mode, rather than from a rule. */
const REASONS = {
  zero: {
    id: 'zero-value',
    description: 'The server stores this null, zero or empty value as it stores no value.',
  },
  schema: { id: 'schema-default', description: 'The schema gives this value to a field that is unset.' },
  pruned: { id: 'pruned-field', description: 'The server drops fields that the schema does not declare.' },
  set: { id: 'set-order', description: 'The order of a set means nothing.' },
  unstated: {
    id: 'unstated',
    description: 'The manifest does not state this, and an apply leaves it alone.',
  },
  stored: { id: 'stored-form', description: 'The server stores the same for both values.' },
};

/** The reason that explains the whole difference at a place, if there is one. */
function reasonFor(
  { op, place }: Finding,
  context: WriteContext,
  mode: Mode,
  trials: RuleTrials,
): Reason | undefined {
  const { parent, node, live, next } = place;
  const ruleThat = (test: (clause: Clause<Json>) => unknown): Rule | undefined =>
    node.here.findLast(({ clause }) => test(clause))?.rule;
  if (op === 'move')
    return (
      ruleThat(({ compare }) => compare?.unordered) ?? (node.keys?.length === 0 ? REASONS.set : undefined)
    );
  if (node.unowned || isKept(node, live ?? next!, context.settings.keeps, context))
    return ruleThat(({ keep }) => keep);
  if (meansTheSame(node, live, next)) return ruleThat(({ compare }) => compare?.codec);
  if (node.role === 'undeclared' && parent!.node.prunes) return REASONS.pruned;
  const unset = (value: Maybe): boolean => value === undefined || isUnset(node, value);
  const [value, siblings] = unset(next) ? [live, parent?.next] : [next, parent?.live];
  if (unset(value)) return REASONS.zero;
  const fallback =
    (unset(next) || unset(live)) && typeof place.step === 'string'
      ? defaultOf(node, isObject(siblings) ? siblings : {}, context)
      : undefined;
  if (fallback !== undefined && sameJson(fallback, value))
    return node.fallback?.rule ?? (node.schema['x-go'] ? REASONS.zero : REASONS.schema);
  if (fallback !== undefined && sameJson(applyDefaults(node, fallback, undefined, context), value)) {
    return (
      node.fallback?.rule ??
      node.here.find(({ clause }) => clause.defaults)?.rule ??
      (node.schema['x-go'] ? undefined : REASONS.schema)
    );
  }
  return trials.ruleAround(place, mode !== 'strict' && op === 'remove');
}

/**
 * Lists each literal difference between the manifest and the live object that is not drift, with the reason why not.
 */
export function explain(
  write: WriteResult,
  live: JsonObject,
  mode: Mode,
  options: DiffOptions,
  reported: Change[],
  secrets: Secrets,
): Explanation[] {
  const changed = new Set(reported.filter(({ op }) => op !== 'move').map(({ field }) => field));
  const moved = new Set(reported.filter(({ op }) => op === 'move').map(({ field }) => field));
  const prefixes = (path: Path): string[] => path.map((_, at) => printPath(path.slice(0, at + 1)));
  const holdsChange = new Set(reported.flatMap(({ path }) => prefixes(path)));

  // Use a separate log, so that trying rules on undefaulted values adds no warning to the report.
  const context = write.context.aside();
  const trials = new RuleTrials(context);
  const admittedBy = new AdmittedBy(write, options, (object, place) =>
    trials.valueIn(object, trailOf(place).slice(1)),
  );

  const visit = (finding: Finding): Explanation[] => {
    const { op, place } = finding;
    const { path, show } = secrets.at(place);
    const field = printPath(path);
    if (prefixes(path).some((prefix) => changed.has(prefix)) || (op === 'move' && moved.has(field)))
      return [];
    if (op !== 'move' && holdsChange.has(field)) return partsOf(finding).flatMap(visit);
    const admitted = admittedBy.at(place);
    if (admitted === 'parts' && op === 'remove') return partsOf(finding).flatMap(visit);
    let reason = typeof admitted === 'object' ? admitted : reasonFor(finding, context, mode, trials);
    if (!reason) {
      const parts = partsOf(finding).flatMap(visit);
      if (parts.some(({ rule }) => rule !== REASONS.unstated.id && rule !== REASONS.stored.id)) return parts;
      reason = mode !== 'strict' && op !== 'add' ? REASONS.unstated : REASONS.stored;
    }
    // Leave out the values of `managedFields` and `status`, which can be large and say nothing about the manifest.
    const shown = (value: Maybe): boolean =>
      value !== undefined && !(place.node.unowned && typeof value === 'object');
    return [
      {
        path,
        field,
        rule: reason.id,
        description: reason.description,
        ...(shown(place.next) && { desired: show(place.next!) }),
        ...(shown(place.live) && { live: show(place.live!) }),
      },
    ];
  };
  return findingsOf(rootPlace(context.kind.root, live, context.desired), context, true).flatMap(visit);
}
