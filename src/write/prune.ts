import { statesAnything } from '../managed-fields/dropped.js';
import { idOfKey, isLeaf, isMember, narrower, type FieldSet } from '../managed-fields/field-set.js';
import { KEEP } from '../model/bindings.js';
import { finderOf, itemId } from '../model/keys.js';
import type { Node } from '../model/node.js';
import {
  EMPTY_OBJECT,
  isEmpty,
  isObject,
  member,
  put,
  type Json,
  type JsonObject,
  type Maybe,
} from '../values/json.js';
import type { WriteContext } from './context.js';
import { isKept, keptPart } from './kept.js';
import { merge } from './merge.js';

/** The input of pruning: the fields that our manager no longer sets, and the fields that each other entry owns. */
export interface Pruning {
  dropped: FieldSet;
  others: FieldSet[];
  /**
   * How we know which fields were ours. `apply` is the server's own pruning: see `Updater.prune` in
   * structured-merge-diff's `merge/update.go`. The mode `owned` uses `entries` (our `managedFields`) or `record` (the
   * last-applied manifest), and neither removes a list or an object that the manifest sets. A `record` cannot show what
   * others have since added inside our fields.
   */
  by: 'apply' | 'entries' | 'record';
}

/**
 * Removes the fields that we no longer set and that no other manager owns. A list or an object that is left empty
 * becomes `null`. See `removingWalker` in structured-merge-diff's `typed/remove.go`.
 */
export function prune(
  node: Node,
  value: Json,
  desired: Maybe,
  pruning: Pruning,
  context: WriteContext,
): Json {
  if (value === null || isLeaf(node, value)) return value;
  const pruned = Array.isArray(value)
    ? pruneList(node, value, desired, pruning, context)
    : pruneObject(node, value as JsonObject, isObject(desired) ? desired : EMPTY_OBJECT, pruning, context);
  // If the manifest sets any field of the object, even to `null`, the server does not yet consider the object empty.
  return pruned !== value && isEmpty(pruned) && !(isObject(desired) && !isEmpty(desired)) ? null : pruned;
}

/** Returns a function that gives the part of a pruning below one key of `dropped`. */
function partsOf({ dropped, others, by }: Pruning): (key: string) => Pruning {
  const othersAt = narrower(others);
  return (key) => ({ dropped: dropped[key]!, others: othersAt(key), by });
}

/** `below` is the part of the pruning that is about this member. */
function pruneMember(
  node: Node,
  value: Json,
  desired: Maybe,
  key: string,
  below: Pruning,
  context: WriteContext,
): Maybe {
  const left = leftOf(node, value, desired, key, below, context);
  const isLost = (left === undefined || left === null) && typeof desired === 'object' && desired !== null;
  if (!isLost || below.by === 'apply' || node.unset !== undefined || node.fallback) return left;
  return desired;
}

function leftOf(
  node: Node,
  value: Json,
  desired: Maybe,
  key: string,
  below: Pruning,
  context: WriteContext,
): Maybe {
  const { by } = below;
  // Unlike `managedFields`, a last-applied manifest can name fields that no update changes, or fields in list items
  // with duplicate keys. The manager that added the duplicate owns those items as a whole. Neither is pruned.
  const isOwnedWhole = key.startsWith('k:') && below.others.some(isEmpty);
  if (by === 'record' && (isOwnedWhole || isKept(node, value, KEEP.always, context))) return value;
  if (isKept(node, value, context.settings.keeps & KEEP.bookkeeping, context)) return value;
  // An empty keyed list has no paths in a field set, so the server cannot prune it, even if an entry names it.
  if ((by === 'apply' || Array.isArray(desired)) && node.keys && Array.isArray(value) && value.length === 0)
    return value;
  const isGone = isMember(below.dropped) && !isShared(node, desired, below);
  if (isGone && !(by === 'record' && key.startsWith('f:') && !isLeaf(node, value)))
    return keptPart(node, value, context);
  const left = prune(node, value, desired, below, context);
  if (isGone && holdsOnlyDefaults(node, left, context)) return keptPart(node, value, context);
  // The server also removes an object of which only empty keyed lists remain.
  return left === value || by !== 'apply' || statesAnything(node, left) ? left : undefined;
}

/**
 * Whether a value that we no longer set survives because another manager owns it. See `addBackOwnedItems` and
 * `addBackDanglingItems` in structured-merge-diff's `merge/update.go`.
 */
function isShared(node: Node, desired: Maybe, { others, by }: Pruning): boolean {
  // A list item or map value is removed whole, even if other managers own fields inside it.
  if (!node.isDeclared) return others.some(isMember);
  // If the manifest sets only empty keyed lists in this object, the object is not `{}`. A manager that owns it only as
  // `{}` therefore does not protect it.
  if (by === 'apply' && isObject(desired)) return others.some((fields) => !isEmpty(fields));
  return others.length > 0;
}

function holdsOnlyDefaults(node: Node, value: Json, context: WriteContext): boolean {
  return isEmpty(value) || (isObject(value) && merge(node, EMPTY_OBJECT, value, true, context, 0) === value);
}

function pruneObject(
  node: Node,
  object: JsonObject,
  desired: JsonObject,
  pruning: Pruning,
  context: WriteContext,
): JsonObject {
  let pruned = object;
  const partAt = partsOf(pruning);
  for (const key in pruning.dropped) {
    const name = node.members.byFieldsKey[key]?.name ?? key.slice(2);
    const value = key.startsWith('f:') ? member(object, name) : undefined;
    if (value === undefined) continue;
    const left = pruneMember(node.member(name), value, member(desired, name), key, partAt(key), context);
    if (left !== value) put<Maybe>((pruned = pruned === object ? { ...object } : pruned), name, left);
  }
  return pruned;
}

function pruneList(
  node: Node,
  list: Json[],
  desired: Maybe,
  pruning: Pruning,
  context: WriteContext,
): Json[] {
  const keys = new Map<string | undefined, string>();
  for (const key in pruning.dropped) if (key !== '.') keys.set(idOfKey(node, key), key);
  const desiredItem = finderOf(node, desired);
  const partAt = partsOf(pruning);
  let changed = false;
  const pruned: Json[] = [];
  for (const [index, item] of list.entries()) {
    const id = itemId(node, item);
    const key = keys.get(id);
    const left =
      key === undefined
        ? item
        : pruneMember(node.itemFor(item, index), item, desiredItem(id), key, partAt(key), context);
    changed ||= left !== item;
    if (left !== undefined) pruned.push(left);
  }
  return changed ? pruned : list;
}
