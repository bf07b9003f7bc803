import { defineRule } from '../rule-api/define-rule.js';
import type { Knowledge } from '../rule-api/knowledge.js';
import type { Rule } from '../rule-api/rule.js';
import { DriftError } from '../values/errors.js';
import { addTo } from '../values/maps.js';

/** The caller's own rules, checked for their shape. */
export function ownRules(
  { rules: builtIn }: Knowledge,
  given: readonly (Rule | readonly Rule[])[] = [],
): Rule[] {
  return [...new Set(given.flat())].filter((rule) => !builtIn.includes(rule)).map((rule) => defineRule(rule));
}

/** The rules of an engine, in the order in which they run: the built-in ones, then the caller's as given. */
export function activeRules(
  { rules: builtIn, lastRules }: Knowledge,
  own: readonly Rule[],
  disable: readonly string[] = [],
): Rule[] {
  const byId = new Map<string, readonly Rule[]>(builtIn.map((rule) => [rule.id, [rule]]));
  // Several of the caller's rules may share an id, as two calls of one preset do. Dropping one would go unnoticed.
  const ownById = new Map<string, Rule[]>();
  for (const rule of own) addTo(ownById, rule.id, rule);
  for (const [id, rules] of ownById) byId.set(id, rules);
  const unknown = disable.find((id) => !byId.has(id));
  if (unknown !== undefined) {
    const problem = `There is no rule ${JSON.stringify(unknown.slice(0, 80))} to disable`;
    throw new DriftError('invalid-option', problem, 'docs/rules.md lists the ids.');
  }
  for (const id of disable) byId.delete(id);
  // A disabled or replaced rule still masks its secret fields, so that only `revealSecrets` can show a secret.
  const masks = builtIn
    .filter((rule) => byId.get(rule.id)?.[0] !== rule)
    .map((rule) => ({
      ...rule,
      clauses: rule.clauses.flatMap(({ on, secret }) => (secret === undefined ? [] : { on, secret })),
    }));
  const isLast = ({ id }: Rule): number => Number(lastRules.includes(id));
  return [...masks, ...[...byId.values()].flat()].sort((a, b) => isLast(a) - isLast(b));
}
