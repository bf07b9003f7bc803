import { isLeaf } from '../managed-fields/field-set.js';
import { counterparts, itemsById, keyValue } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { isObject, member, type Json, type JsonObject, type Maybe } from '../values/json.js';
import type { WriteContext } from './context.js';
import { merge } from './merge.js';
import { KEEP_NOTHING } from './settings.js';
import { hasOnlyDeclaredFields } from './shape.js';

/** Whether an apply configuration sets an atomic list, map or struct. The server does not check inside map values. */
function statesAtomic(node: Node, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (node.shape !== 'any' && isLeaf(node, value)) return true;
  if (Array.isArray(value)) return value.some((item) => statesAtomic(node.item, item));
  for (const key in value) {
    const child = node.member(key);
    if (child.isDeclared && statesAtomic(child, value[key]!)) return true;
  }
  return false;
}

/** Whether the test holds for any list with keys in a value. */
function someList(node: Node, value: Maybe, test: (list: Node, items: Json[]) => boolean): boolean {
  if (typeof value !== 'object' || value === null || node.unowned) return false;
  if (Array.isArray(value))
    return (node.keys && test(node, value)) || value.some((item) => someList(node.item, item, test));
  for (const key in value)
    if (typeof value[key] === 'object' && someList(node.member(key), value[key], test)) return true;
  return false;
}

const repeatsKey = (list: Node, items: Json[]): boolean =>
  items.length > 1 && itemsById(list, items).size < items.length;

const lacksKeys = (list: Node, items: Json[]): boolean =>
  list.keys!.length > 0 &&
  items.some((item) => list.keys!.every((key) => keyValue(list, item, key) === undefined));

const hasBadKeys = (list: Node, items: Json[]): boolean => lacksKeys(list, items) || repeatsKey(list, items);

/** Whether a value has a field that its schema lacks. One that `old` has too may be newer than the schema. */
export function addsUndeclared(node: Node, value: Maybe, old: Maybe): boolean {
  if (value === old || typeof value !== 'object' || value === null || node.unowned) return false;
  if (Array.isArray(value)) {
    const counterpart = counterparts(node, Array.isArray(old) ? old : []);
    return value.some((item, index) => addsUndeclared(node.item, item, counterpart(item, index)));
  }
  for (const key in value) {
    const was = isObject(old) ? member(old, key) : undefined;
    if (value[key] === was) continue;
    const child = node.member(key);
    if (child.role === 'undeclared' && was === undefined && hasOnlyDeclaredFields(node)) return true;
    if (addsUndeclared(child, value[key], was)) return true;
  }
  return false;
}

/**
 * Merges a partial object into a whole one, or says why the server cannot. See `ApplyStructuredMergeDiff` in
 * k8s.io/apiserver's `pkg/admission/plugin/policy/mutating/patch/smd.go`.
 */
export function mergeConfiguration(
  context: WriteContext,
  object: JsonObject,
  configuration: JsonObject,
): JsonObject | string {
  const { root } = context.kind;
  if (statesAtomic(root, configuration)) return 'it states an atomic list, map or struct';
  if (addsUndeclared(root, configuration, object)) return 'it states a field that the schema lacks';
  if (someList(root, configuration, hasBadKeys)) return 'it omits or repeats a key in a list';
  if (!context.model.since('1.35') && someList(root, object, repeatsKey))
    return 'the object repeats a key in a list';
  return merge(root, configuration, object, false, context.aside(KEEP_NOTHING), 0) as JsonObject;
}
