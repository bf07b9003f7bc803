import type { DriftReport, DriftSet, Plan, PlanSet } from '../types.js';
import { DriftError } from '../values/errors.js';
import { isObject } from '../values/json.js';
import { isPlainJson } from '../values/limits.js';
import type { Path } from '../values/path.js';

export type Formattable = DriftReport | DriftSet | Plan | PlanSet;

/** Gives the path to the first thing that is wrong, if any. */
type Check = (value: unknown) => Path | undefined;

const is =
  (test: (value: unknown) => boolean): Check =>
  (value) =>
    test(value) ? undefined : [];
const oneOf = (...allowed: unknown[]): Check => is((value) => allowed.includes(value));
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined ? undefined : check(value);

const listOf =
  (check: Check): Check =>
  (value) => {
    if (!Array.isArray(value)) return [];
    for (let at = 0; at < value.length; at++) {
      const fault = check(value[at]);
      if (fault) return [at, ...fault];
    }
    return undefined;
  };

const shape =
  (members: Record<string, Check>): Check =>
  (value) => {
    if (!isObject(value)) return [];
    for (const key in members) {
      const fault = members[key]!(value[key]);
      if (fault) return [key, ...fault];
    }
    return undefined;
  };

/** A union: the member `tag` says which further members there are. */
function tagged(
  tag: string,
  common: Record<string, Check>,
  cases: Record<string, Record<string, Check>>,
): Check {
  const shapes = new Map<unknown, Check>();
  for (const name in cases) shapes.set(name, shape({ ...common, ...cases[name] }));
  return (value) => (isObject(value) ? (shapes.get(value[tag]) ?? (() => [tag]))(value) : []);
}

const json = is(isPlainJson);

const text = is((value) => typeof value === 'string');
const step = is((value) => typeof value === 'string' || typeof value === 'number');
const flag = oneOf(true, false);
const resource = shape({ apiVersion: text, kind: text, name: text, namespace: optional(text) });
const write = { operation: text, subresource: optional(text) };
const both = { live: json, desired: json };
const change = tagged(
  'op',
  {
    field: text,
    immutable: flag,
    context: optional((value) => (isObject(value) ? json(value) : [])),
    admittedBy: optional(listOf(shape({ rule: text, description: text }))),
    managers: listOf(shape({ name: text, time: optional(text), ...write })),
  },
  {
    add: { desired: json },
    remove: { live: json },
    replace: both,
    move: both,
    unknown: { live: optional(json) },
  },
);
const report = shape({
  mode: oneOf('strict', 'owned', 'ssa-merge', 'client-side'),
  resource,
  changes: listOf(change),
  conflicts: listOf(shape({ manager: text, field: text, ...write })),
  ignored: listOf(change),
  hints: optional(shape({ defaulted: optional(listOf(listOf(step))), base64: optional(listOf(text)) })),
  warnings: listOf(shape({ code: text, message: text })),
  explained: optional(
    listOf(
      shape({ field: text, rule: text, description: text, live: optional(json), desired: optional(json) }),
    ),
  ),
});
const plan = tagged(
  'action',
  { report },
  {
    ...{ noop: {}, create: {}, update: {}, adopt: {}, replace: {}, release: {}, delete: {} },
    unknown: { mayReplace: flag },
    blocked: { reason: text, message: text },
  },
);
const errors = listOf(
  shape({
    side: oneOf('desired', 'live'),
    index: is(Number.isInteger),
    resource: optional(resource),
    code: text,
    message: text,
  }),
);
const driftSet = shape({ reports: listOf(report), orphans: listOf(resource), errors });
const planSet = shape({ plans: listOf(plan), errors });

/** Checks every member that is printed, since the input may have been read back from a file. */
export function checkInput(input: unknown): asserts input is Formattable {
  const has = (key: string): boolean => isObject(input) && key in input;
  const fault = (has('plans') ? planSet : has('reports') ? driftSet : has('action') ? plan : report)(input);
  if (!fault) return;
  throw new DriftError(
    'invalid-object',
    'The input of formatReport is incomplete, malformed, cyclic or too large',
    'Pass what diff, diffAll, plan or planAll returned.',
    fault,
  );
}
