/**
 * What every built-in check lets pass, written once. All of it runs only after a check has failed, so a valid
 * object pays nothing for it.
 */

import {
  dig,
  refusalsIn,
  watchUnknowns,
  type CheckContext,
  type CheckResult,
  type Refusal,
} from '../../../src/rule-api/index.js';
import type { Check } from './bind.js';

/** Thrown through a check when it reads an unknown value. */
const READ_UNKNOWN = Symbol('read an unknown value');

/** A view of a value that throws when an unknown in it is read. */
const watched = <T>(value: T): T =>
  watchUnknowns(value, () => {
    throw READ_UNKNOWN;
  });

/** The context with other members. Its own may be getters, which a spread would lose. */
function amended(
  context: CheckContext<unknown>,
  changes: Partial<CheckContext<unknown>>,
): CheckContext<unknown> {
  return new Proxy(context, { get: (_, key) => Reflect.get(key in changes ? changes : context, key) });
}

/** Runs the check again to learn whether its answer depends on a value that is not known yet. */
function readsUnknown<T>(check: Check<T>, value: T, context: CheckContext<unknown>): boolean {
  const { object, oldValue } = context;
  try {
    check(
      watched(value),
      amended(context, {
        object: watched(object),
        get oldValue() {
          return watched(oldValue);
        },
      }),
    );
    return false;
  } catch (error) {
    return error === READ_UNKNOWN;
  }
}

/** An unknown is a string even where a list or an object should be, so a check may throw on one. */
function run<T>(check: Check<T>, value: T, context: CheckContext<unknown>): CheckResult {
  try {
    return check(value, context);
  } catch (error) {
    if (readsUnknown(check, value, context)) return undefined;
    throw error;
  }
}

/** Go cannot tell the zero value of a plain field from absence. Whether it may be absent is for `required` to say. */
function isUnset(value: unknown, { schema }: CheckContext<unknown>): boolean {
  const go = schema['x-go'];
  return (value === '' || value === 0) && go !== undefined && !go.pointer && !go.element;
}

const textOf = ({ at = [], message }: Refusal): string => `${at.join('/')} ${message}`;

/** Longer lists are not searched, so that many refusals cannot take quadratic time. */
const MAX_SEARCHED = 1000;

/** What live has at the same path. With `anyItem`, every item of each list on the way counts. */
function heldAt({ live, path }: CheckContext<unknown>, anyItem: boolean): unknown[] {
  const stepDown = (value: unknown, step: string | number): unknown[] => {
    if (typeof step === 'string') return [dig(value, step)];
    if (!Array.isArray(value)) return [];
    return anyItem && value.length <= MAX_SEARCHED ? value : [value[step]];
  };
  return path.reduce<unknown[]>((values, step) => values.flatMap((value) => stepDown(value, step)), [live]);
}

/**
 * The server stored live, so it tolerates whatever is wrong with it: when Kubernetes tightens a check, it exempts
 * the updates of objects that already fail it.
 */
function newSinceLive<T>(
  refusals: Refusal[],
  check: Check<T>,
  value: T,
  context: CheckContext<unknown>,
): Refusal[] {
  const { live, oldValue, operation } = context;
  if (!live || operation === 'CREATE') return refusals;
  // One invalid name or number does not excuse another.
  const old =
    typeof value === 'object'
      ? (oldValue ?? heldAt(context, false)[0])
      : heldAt(context, true).find((held) => held === value);
  if (old === undefined || old === null) return refusals;
  const held = new Set(refusalsIn(run(check, old as T, amended(context, { object: live }))).map(textOf));
  return refusals.filter((refusal) => !held.has(textOf(refusal)));
}

function remaining<T>(
  refusals: Refusal[],
  check: Check<T>,
  value: T,
  context: CheckContext<unknown>,
): CheckResult {
  if (refusals.length === 0 || isUnset(value, context)) return undefined;
  if (!check.handlesUnknown && readsUnknown(check, value, context)) return undefined;
  return newSinceLive(refusals, check, value, context);
}

/** The check, less its refusals of an unset field, of what depends on `UNKNOWN`, and of what live already holds. */
export function withTolerance<T>(check: Check<T>): Check<T> {
  const isOfValueAlone = check.length < 2;
  const tolerant: Check<T> = (value, context) => {
    // Live already holds every fault that such a check could find.
    if (isOfValueAlone && value === context.oldValue && context.operation === 'UPDATE') return undefined;
    const result = run(check, value, context);
    return result && remaining(refusalsIn(result), check, value, context);
  };
  tolerant.keywords = check.keywords;
  return tolerant;
}
