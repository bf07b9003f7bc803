import type { Node } from '../model/node.js';
import { countKeys, member, ownValue, put, withField, type JsonObject, type Maybe } from '../values/json.js';
import { isPlain } from '../values/limits.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';
import { isMalformed } from './defaults.js';
import { isPlainScalar, merge, mergeMember, mergeUnset } from './merge.js';
import { defaultOf } from './default-value.js';
import { seekFragileDefault, seekFragileObject, seekUnstated } from './unstated.js';

/** Strings have their own branch, because a comparison that only ever sees strings compiles to faster code. */
function isSameScalar(a: unknown, b: unknown): boolean {
  return typeof a === 'string'
    ? typeof b === 'string' && a === b && !isUnknown(a)
    : a === b && isPlainScalar(a);
}

/** An object has no key whose bit is missing from those of its keys. Testing that is cheaper than a look-up. */
function lengthBit(key: string): number {
  return 1 << key.length;
}

/** The merge of two objects, and the library's hottest loop. Most fields are equal scalars, which need no schema. */
export function mergeObject(
  node: Node,
  desired: JsonObject,
  live: JsonObject,
  replace: boolean,
  context: WriteContext,
  depth: number,
): JsonObject {
  const { members } = node;
  const { trace } = context;
  const { rawDifferences } = trace;
  let merged = live;
  let shared = 0;
  let statedBits = 0;
  for (const key in desired) {
    const value = desired[key];
    const found = live[key];
    statedBits |= lengthBit(key);
    if (isUnknown(key)) context.restartUnlessPlain();
    if (typeof value !== 'object' && isSameScalar(value, found)) {
      shared++;
      if (members.restCodec !== undefined && isMalformed(node, value))
        merged = withValue(merged, live, key, value);
      continue;
    }
    const child = members.named[key] ?? node.member(key);
    const liveValue = ownValue(live, key, found);
    if (liveValue !== undefined) shared++;
    const next =
      child.ordinary &&
      typeof value === 'object' &&
      typeof liveValue === 'object' &&
      value !== null &&
      liveValue !== null
        ? merge(child, value, liveValue, replace, context, depth)
        : mergeMember(node, key, child, desired, liveValue, replace, context, depth);
    if (next !== liveValue) merged = withValue(merged, live, key, next);
  }
  if (statedBits === 0 && !(isPlain(desired) && isPlain(live))) context.restartUnlessPlain();

  // When an object is replaced, every field that the manifest omits becomes unset. An apply leaves such fields, but
  // may have to tell whether there is one.
  let unstated = replace || trace.seeksUnstated ? countKeys(live) - shared : 0;
  if (unstated > 0) {
    if (trace.seeksPrunable && !replace) seekFragileObject(node, desired, merged, context);
    for (const key in live) {
      const liveValue = live[key];
      if (liveValue === undefined || (statedBits & lengthBit(key) && Object.hasOwn(desired, key))) continue;
      const child = members.named[key] ?? node.member(key);
      if (!child.unowned) {
        trace.rawDifferences++;
        if (!isSameScalar(child.constant, liveValue)) {
          if (trace.seeksPrunable) seekFragileDefault(child, merged, liveValue, context);
          if (replace) {
            const next = mergeUnset(child, desired, liveValue, context, depth);
            if (next !== liveValue) merged = withValue(merged, live, key, next);
          } else seekUnstated(node, key, desired, liveValue, context, depth);
        }
      }
      if (--unstated === 0) break;
    }
  }
  if (replace)
    return members.computed ? withComputed(members.computed, desired, live, merged, context) : merged;
  if (trace.rawDifferences > rawDifferences && context.settings.tracksOwnership)
    (trace.differing ??= new Set()).add(desired);
  return merged;
}

/** A field that is absent on both sides can still differ, if its default is computed from sibling fields. */
function withComputed(
  computed: readonly Node[],
  desired: JsonObject,
  live: JsonObject,
  soFar: JsonObject,
  context: WriteContext,
): JsonObject {
  let merged = soFar;
  for (const child of computed) {
    if (member(live, child.name) !== undefined || member(desired, child.name) !== undefined) continue;
    const next = defaultOf(child, desired, context);
    if (next !== undefined) merged = withValue(merged, live, child.name, next);
  }
  return merged;
}

/**
 * Sets a field, copying the live object on the first change. A field that is removed after that is set to `undefined`,
 * and `applyDefaults` deletes it later.
 */
function withValue(merged: JsonObject, live: JsonObject, key: string, value: Maybe): JsonObject {
  if (merged === live) return withField(live, key, value);
  put<Maybe>(merged, key, value);
  return merged;
}
