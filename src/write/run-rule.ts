import type { Node } from '../model/node.js';
import type { Rule } from '../rule-api/rule.js';
import { DriftError } from '../values/errors.js';
import { isObject, type Json, type Maybe } from '../values/json.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';

/** Whether a value has the JSON type that its schema names. */
export function fitsShape({ shape }: Node, value: Json): boolean {
  if (shape === 'any') return true;
  if (typeof value === 'object') return shape === (Array.isArray(value) ? 'list' : 'object');
  if (typeof value === 'boolean') return shape === 'boolean';
  return shape === 'scalar' || shape === (typeof value === 'string' ? 'string' : 'number');
}

function isWellFormed(node: Node, value: Maybe): boolean {
  if (value === undefined) return true;
  if (value === null) return node.role === 'field' || node.nullable;
  if (!fitsShape(node, value) || isUnknown(value)) return false;
  if (Array.isArray(value)) return value.every((item) => isWellFormed(node.item, item));
  return !isObject(value) || Object.keys(value).every((key) => isWellFormed(node.member(key), value[key]));
}

/**
 * Calls a rule's function. Rules may assume values that match the schema. So if one throws on an object with a
 * malformed or unknown value, the rule is skipped and the value is compared as it is. Any other exception is a bug in
 * the rule, and is thrown as `invalid-rule`.
 */
export function runRule<A, B, Result>(
  context: WriteContext,
  rule: Rule,
  call: (a: A, b: B) => Result,
  a?: A,
  b?: B,
): Result | undefined {
  try {
    return call(a!, b!);
  } catch (error) {
    context.restartUnlessPlain();
    // A malformed object in `cluster` is the caller's mistake, and not the rule's.
    if (error instanceof DriftError && error.code === 'invalid-option') throw error;
    if (!isWellFormed(context.kind.root, context.desired) || !isWellFormed(context.kind.root, context.live))
      return undefined;
    // The exception's message may quote a secret value, so our message gives only its name.
    const failure = error instanceof Error ? error.name : 'a value';
    const path = context.path.filter((step) => typeof step === 'string');
    throw new DriftError(
      'invalid-rule',
      `Rule ${rule.id} threw ${failure}`,
      'Mend the rule: see `cause`.',
      path,
      { cause: error },
    );
  }
}
