import { counterparts } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { jsonName } from '../schema/plain-json.js';
import {
  deepCopy,
  EMPTY_OBJECT,
  isEmpty,
  isObject,
  ownValue,
  put,
  withField,
  type Json,
  type JsonObject,
  type Maybe,
} from '../values/json.js';
import { isExactNumber } from '../values/large-integers.js';
import { isPlain } from '../values/limits.js';
import { isWrappedSecret } from '../values/pulumi.js';
import { isUnknown } from '../values/unknown.js';
import type { Position, WriteContext } from './context.js';
import { defaultOf, schemaDefaultOf } from './default-value.js';
import { fitsShape, runRule } from './run-rule.js';
import {
  isBadInteger,
  isIgnoredPart,
  isRefusedNull,
  refuseKeyless,
  warnMalformed,
  warnUndeclared,
} from './shape.js';

/** Whether the server treats a value as unset: `null`, or a zero or empty value in an `omitempty` field. */
export function isUnset(node: Node, value: Json): boolean {
  if (value === null) return !node.nullable;
  if (typeof value !== 'object') return value === node.zero;
  return (
    node.dropsEmpty && fitsShape(node, value) && isEmpty(value) && (Array.isArray(value) || isPlain(value))
  );
}

/**
 * Converts a value to its stored form: decoded, defaulted and rewritten. It copies only the parts that change. `other`
 * is the corresponding value on the other side of the comparison, and subtrees shared with it are skipped. For custom
 * resources this models `Default` in `defaulting/algorithm.go`, `defaulting/prunenulls.go` and `Prune` in
 * `pruning/algorithm.go`, all under k8s.io/apiextensions-apiserver's `pkg/apiserver/schema`.
 */
export function applyDefaults(node: Node, value: Json, other: Maybe, context: WriteContext): Json {
  if (value === null) return value;
  if (typeof value !== 'object') return defaultScalar(node, value, context);
  if (value === other) return value;
  context.enter(context.path.length);
  if (!context.isPlainJson && !Array.isArray(value) && (!isPlain(value) || isWrappedSecret(value)))
    context.restartUnlessPlain();
  if (!fitsShape(node, value)) {
    warnMalformed(node, value, context);
    return applyDefaults(node.scope.opaque, value, other, context);
  }
  const stored = Array.isArray(value)
    ? defaultList(node, value, Array.isArray(other) ? other : [], context)
    : defaultObject(node, value, isObject(other) ? other : EMPTY_OBJECT, context);
  return node.rewriters.length ? rewrite(node, stored, context) : stored;
}

function defaultScalar(node: Node, value: string | number | boolean, context: WriteContext): Json {
  if (isUnknown(value)) {
    context.restartUnlessPlain();
    return value;
  }
  if (typeof value !== 'string' && typeof value !== 'boolean' && !isExactNumber(value))
    context.restartUnlessPlain();
  const { codec } = node;
  if (
    !fitsShape(node, value) ||
    (codec ? !codec.accepts(value) : typeof value !== 'string' && isBadInteger(node, Number(value)))
  ) {
    warnMalformed(node, value, context);
    return value;
  }
  const stored = context.settings.respelling && codec?.stored ? codec.stored(value) : value;
  return node.rewriters.length ? rewrite(node, stored, context) : stored;
}

export function applyDefaultsAt(
  step: Position,
  node: Node,
  value: Json,
  other: Maybe,
  context: WriteContext,
): Json {
  context.path.push(step);
  const stored = applyDefaults(node, value, other, context);
  context.path.pop();
  return stored;
}

function defaultList(node: Node, list: Json[], other: Json[], context: WriteContext): Json[] {
  let counterpart: ReturnType<typeof counterparts> | undefined;
  let stored = list;
  for (let index = 0; index < list.length; index++) {
    if (list[index] === other[index] && list[index] !== undefined && list[index] !== null) continue;
    if (context.settings.applying) refuseKeyless(node, list[index] ?? null, index, context);
    const item = node.itemFor(list[index] ?? null, index);
    const value = list[index] ?? (item.nullable ? null : deepCopy(schemaDefaultOf(item, context) ?? null));
    const next = applyDefaultsAt(
      { item: value, index },
      item,
      value,
      (counterpart ??= counterparts(node, other))(value, index),
      context,
    );
    if (next !== list[index]) (stored = stored === list ? [...list] : stored)[index] = next;
  }
  // The merge does not visit a list that the live object lacks, so it has not yet been noted for the duplicate check.
  if (node.keys && other.length === 0) context.noteKeyedList(node, list);
  return stored;
}

/**
 * Whether a map value, such as a quantity, is malformed. This runs on values that are equal on both sides and only
 * produces a warning, so long strings are skipped for speed.
 */
export function isMalformed(map: Node, value: Maybe): boolean {
  const codec = map.members.restCodec;
  if (codec === undefined || value === undefined || typeof value === 'object') return false;
  return (typeof value !== 'string' || value.length <= 20) && !codec.accepts(value);
}

function defaultObject(node: Node, object: JsonObject, other: JsonObject, context: WriteContext): JsonObject {
  let stored = object;
  let dropped = false;
  const { restCodec, filled } = node.members;
  const seeksMalformed = restCodec !== undefined && !context.settings.reading;
  for (const key in object) {
    const value = object[key];
    const found = other === EMPTY_OBJECT ? undefined : other[key];
    if (value === found && value !== undefined && !(seeksMalformed && isMalformed(node, value))) continue;
    if (isUnknown(key)) context.restartUnlessPlain();
    const next =
      value === undefined ? value : defaultMember(node, key, value, ownValue(other, key, found), context);
    if (next === value && next !== undefined) continue;
    if (stored === object) stored = withField(object, key, next);
    else {
      put<Maybe>(stored, key, next);
      dropped ||= next === undefined;
    }
  }
  for (const child of filled) {
    const { name } = child;
    const value = ownValue(stored, name, stored[name]);
    if (value !== undefined && (value !== null || child.nullable)) continue;
    const fallback = defaultOf(child, object, context);
    if (fallback === undefined || (fallback === null && (value === null || !emitsNull(context)))) continue;
    if (stored === object) stored = { ...object };
    put(stored, name, applyDefaultsAt(name, child, fallback, undefined, context));
    context.trace.altered = true;
  }
  return dropped ? withoutUndefined(stored) : stored;
}

/** Go serializes some unset fields as `null`. That is never drift, so only predictions include it. */
function emitsNull(context: WriteContext): boolean {
  return context.settings.predicting && context.kind.source === 'bundled';
}

function withoutUndefined(object: JsonObject): JsonObject {
  const copy: JsonObject = {};
  for (const key in object) if (object[key] !== undefined) put(copy, key, object[key]);
  return copy;
}

function defaultMember(parent: Node, key: string, value: Json, other: Maybe, context: WriteContext): Maybe {
  const node = parent.member(key);
  if (node.unowned) return value;
  if (node.role === 'undeclared' && !isUnknown(key)) {
    if (jsonName(parent.schema, key)) context.restartUnlessPlain();
    // If the live object has the field, the server must know it, even though our schema does not.
    if (!context.settings.reading && other === undefined) warnUndeclared(parent, key, context);
    if (parent.prunes) return undefined;
  }
  if (
    node.gate &&
    context.settings.predicting &&
    !context.settings.reading &&
    other === undefined &&
    isGatedOff(node, context)
  ) {
    // The server decodes a field before a feature gate drops it, so a malformed value is still refused.
    if (context.settings.strictFields || context.settings.applying)
      applyDefaultsAt(key, node, value, undefined, context);
    return node.gate.otherwise;
  }
  if (!isUnset(node, value)) return applyDefaultsAt(key, node, value, other, context);
  if (context.settings.applying && isRefusedNull(node, value) && !isIgnoredPart(context))
    context.refuse({ code: 'wrong-type', at: [key], message: 'is null' });
  if (node.role === 'element' && node.unset !== undefined)
    return applyDefaultsAt(key, node, deepCopy(schemaDefaultOf(node, context)!), other, context);
  // A field without `omitempty` is stored with its zero value.
  if (
    value === node.unset &&
    !node.fallback &&
    (value !== null || context.settings.reading || emitsNull(context))
  )
    return value;
  if (value !== null) context.trace.altered = true;
  return undefined;
}

export function isGatedOff({ gate }: Node, { model: { since } }: WriteContext): boolean {
  const isReached = (release: string | undefined): boolean => release !== undefined && since(release);
  return (
    gate !== undefined && !isReached(gate.onAgain) && (!isReached(gate.since) || isReached(gate.offAgain))
  );
}

function rewrite(node: Node, value: Json, context: WriteContext): Json {
  let stored = value;
  for (const { rule, clause } of node.rewriters)
    stored = runRule(context, rule, clause.rewrite!, stored, context.forRules) ?? stored;
  if (stored !== value) context.trace.altered = true;
  return stored;
}
