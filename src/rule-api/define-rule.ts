import { DriftError } from '../values/errors.js';
import { isObject, type Json, type JsonObject } from '../values/json.js';
import { isPlainJson } from '../values/limits.js';
import { parsePathPattern, PathSyntaxError } from '../values/path-pattern.js';
import type { ClusterAdmission } from './admission.js';
import type { Clause, Comparison, Gate, Keep, KeepReason, Rule, RuleDefinition, Target } from './rule.js';

type Test = (value: unknown) => boolean;

const isFunction: Test = (value) => typeof value === 'function';
const isText: Test = (value) => typeof value === 'string' && value !== '';
const isFlag: Test = (value) => typeof value === 'boolean';
const isValueOrFunction: Test = (value) => isFunction(value) || isPlainJson(value);

/**
 * Builds a test for an object that has the `required` field and no unknown fields, so that a misspelling is an error.
 */
function isShaped<T>(tests: Record<keyof T, Test>, required?: keyof T & string): Test {
  return (value) =>
    isObject(value) &&
    (!required || value[required] !== undefined) &&
    Object.entries(value).every(
      ([name, member]) =>
        member === undefined || (Object.hasOwn(tests, name) && tests[name as keyof T](member)),
    );
}

const TARGETS = [
  isShaped({ type: isText, path: isText }, 'type'),
  isShaped(
    { kind: isText, group: (group) => typeof group === 'string', if: isFunction, path: isText },
    'kind',
  ),
  isShaped({ where: isFunction, path: isText }, 'where'),
];

const KEEP_REASONS: KeepReason[] = [
  'unstated',
  'created',
  'restored',
  'bookkeeping',
  'always',
  'readOnly',
  'unowned',
];
const isKeepReason: Test = (value) => KEEP_REASONS.includes(value as KeepReason);
const isKeep = isShaped<Keep>(
  { reason: isKeepReason, if: isFunction, initial: isValueOrFunction, beforeWebhooks: isFlag },
  'reason',
);

const isClusterAdmission = isShaped<ClusterAdmission>(
  {
    reads: (kinds) => Array.isArray(kinds) && kinds.every(isText),
    isPlugin: isFlag,
    fromCluster: isFunction,
  },
  'fromCluster',
);

const MEMBERS: Record<keyof Clause, Test> = {
  on: (on) => [on].flat().every((target) => TARGETS.some((fits) => fits(target))),
  keep: (keep) => isKeepReason(keep) || isKeep(keep),
  defaults: (defaults) => isObject(defaults) && Object.values(defaults).every(isValueOrFunction),
  rewrite: isFunction,
  gate: isShaped<Gate>(
    { name: isText, since: isText, offAgain: isText, onAgain: isText, otherwise: isPlainJson },
    'name',
  ),
  admit: (admit) => isFunction(admit) || (isClusterAdmission(admit) && 'reads' in (admit as object)),
  prepare: isFunction,
  check: isFunction,
  unchecked: (unchecked) => unchecked === true || isFunction(unchecked),
  immutable: (immutable) => immutable === true || isFunction(immutable),
  compare: isShaped<Comparison>({
    codec: (codec) => isObject(codec) && isFunction(codec.accepts) && isFunction(codec.meaning),
    unordered: isFlag,
    asType: isText,
    normalize: isFunction,
    alias: isText,
    hint: isFunction,
    rewritten: isFunction,
  }),
  secret: isFlag,
  ignore: isFunction,
};

/** What to write instead, for the members that people most often get wrong. */
const FORMS: Record<string, string | undefined> = {
  on: 'A target is { group, kind }, { type } or { where }, and may have a path.',
  defaults: 'Give an object that has a value or a function for each field.',
};

export function invalidRule(id: string, problem: string, remedy = 'See docs/writing-a-rule.md.'): DriftError {
  return new DriftError('invalid-rule', `Rule ${id} ${problem}`, remedy);
}

function checkSyntax(id: string, path: string): void {
  try {
    parsePathPattern(path);
  } catch (error) {
    if (!(error instanceof PathSyntaxError)) throw error;
    throw invalidRule(id, `has the malformed path ${JSON.stringify(path)}: ${error.message}`);
  }
}

/** Gives one of a rule's `clauses` the type of the values at its target. */
export function clause<T = JsonObject>(definition: Clause<T>): Clause<Json> {
  return definition as unknown as Clause<Json>;
}

/** `defineRule` without its checks, which would slow every import. A test runs them on each built-in rule instead. */
export function builtInRule<T = JsonObject>({ id, description, source, ...rest }: RuleDefinition<T>): Rule {
  return Object.freeze({
    id,
    description,
    ...(source !== undefined && { source }),
    clauses: Object.freeze('clauses' in rest ? [...rest.clauses] : [clause(rest)]),
  });
}

/** Checks the shape of a rule and freezes it. `createEngine` checks its paths against the engine's schemas. */
export function defineRule<T = JsonObject>(definition: RuleDefinition<T>): Rule {
  if (!isObject(definition as unknown) || !isText(definition.id) || !isText(definition.description)) {
    throw new DriftError('invalid-rule', 'A rule lacks its id or description', 'Give both as text.');
  }
  const { id, description, source, ...rest } = definition;
  const clauses = 'clauses' in rest ? rest.clauses : [clause(rest)];
  if (!Array.isArray(clauses)) throw invalidRule(id, 'has `clauses` that are not an array');
  if ('clauses' in rest && Object.keys(rest).length > 1)
    throw invalidRule(id, 'has an effect beside `clauses`', 'Move it into a clause.');
  for (const entry of clauses) {
    if (!isObject(entry as unknown) || entry.on === undefined) throw invalidRule(id, 'lacks `on`');
    for (const [name, value] of Object.entries(entry)) {
      if (!Object.hasOwn(MEMBERS, name))
        throw invalidRule(
          id,
          `has the unknown member \`${name}\``,
          `A clause has ${Object.keys(MEMBERS).join(', ')}.`,
        );
      if (value !== undefined && !MEMBERS[name as keyof Clause](value))
        throw invalidRule(id, `has a malformed \`${name}\``, FORMS[name]);
    }
    for (const { path } of [entry.on].flat() as Target[]) if (path) checkSyntax(id, path);
  }
  return builtInRule({ id, description, source, clauses });
}
