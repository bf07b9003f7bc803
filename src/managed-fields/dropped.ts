import { blankKeys, finderOf, sameItem } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { MISREAD_DOT } from '../schema/plain-json.js';
import { EMPTY_OBJECT, isEmpty, isObject, member, ownValue, type Maybe } from '../values/json.js';
import { MAX_DEPTH } from '../values/limits.js';
import { childFields, idOfKey, isLeaf, isMember, joinFields, type FieldSet } from './field-set.js';

/** Whether applying the value would give its manager any field. An empty list with merge keys gives none. */
export function statesAnything(node: Node, value: Maybe, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return value !== undefined;
  // Stop at the depth limit: the merge will reject the value anyway.
  if (depth > MAX_DEPTH || !node.isDeclared || isLeaf(node, value)) return true;
  if (Array.isArray(value)) return value.length > 0;
  for (const key in value) if (statesAnything(node.member(key), value[key], depth + 1)) return true;
  return isEmpty(value);
}

/**
 * The fields in `owned` that the manifest no longer sets, including their parent struct fields. These are the
 * candidates for pruning. See `Updater.prune` in structured-merge-diff's `merge/update.go`.
 */
export function droppedFields(
  node: Node,
  owned: FieldSet,
  stated: Maybe,
  limits: { enter(depth: number): void },
  depth = 0,
): FieldSet | undefined {
  limits.enter(depth);
  let dropped: FieldSet | undefined;
  let items: ReturnType<typeof finderOf> | undefined;
  const { byFieldsKey, rest } = node.members;
  const object = isObject(stated) ? stated : EMPTY_OBJECT;
  for (const key in owned) {
    if (key === '.' || owned[key] === undefined) continue;
    let child = byFieldsKey[key];
    let value: Maybe;
    if (child) value = ownValue(object, child.name, object[child.name]);
    else if (key.startsWith('f:')) {
      child = rest;
      value = member(object, key.slice(2));
    } else if (key === MISREAD_DOT) continue;
    else {
      child = node.item;
      value = (items ??= finderOf(node, stated))(idOfKey(node, key));
    }
    if (value !== undefined && (typeof value !== 'object' || (value !== null && isLeaf(child, value))))
      continue;
    if (child.unowned) continue;
    const fields = childFields(owned, key)!;
    const below = droppedFields(child, fields, value, limits, depth + 1);
    if (below === undefined && value !== undefined && !isEmpty(fields)) continue;
    const gone = !statesAnything(child, value);
    const here = joinFields(gone && (child.isDeclared || isMember(fields)), below);
    if (here) (dropped ??= {})[key] = here;
  }
  return dropped;
}

/**
 * Whether a manifest still sets every field that an earlier one did, so that nothing needs pruning. That is the usual
 * case, and this test is much cheaper than computing the two field sets.
 */
export function statesAllOf(node: Node, earlier: Maybe, stated: Maybe, depth = 0): boolean {
  // kubectl records `annotations: {}` for a manifest without any, and the server reads that as absent.
  if (node.unowned || (stated === undefined && node.dropsEmpty && isEmpty(earlier))) return true;
  if (earlier === null || depth > MAX_DEPTH) return earlier === stated;
  if (typeof earlier !== 'object') return stated !== undefined && typeof stated !== 'object';
  if (Array.isArray(earlier)) {
    if (!Array.isArray(stated)) return false;
    // A list without merge keys is atomic, so it is enough that the manifest still sets it.
    if (!node.keys) return true;
    // Adding a key field, such as a port's protocol, can change an item's identity, so the keys are compared too.
    return earlier.every(
      (item, index) =>
        statesAllOf(node.item, item, stated[index], depth + 1) &&
        sameItem(node, item, stated[index]!) &&
        blankKeys(node, item).length === 0,
    );
  }
  if (!isObject(stated)) return false;
  for (const key in earlier) {
    const value = earlier[key];
    if (value !== stated[key] && !statesAllOf(node.member(key), value, member(stated, key), depth + 1))
      return false;
  }
  return true;
}
