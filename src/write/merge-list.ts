import { counterparts, itemId, sameItem } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { sortedJson } from '../values/equal.js';
import type { Json, Maybe } from '../values/json.js';
import { checkPairingSize } from '../values/limits.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';
import { isKept } from './kept.js';
import { merge } from './merge.js';
import { mergedOrder } from './order.js';
import { seekUnstatedItem } from './unstated.js';

/** Up to this many pairs of items, comparing them one by one is faster than building an index. */
const FEW_PAIRS = 64;

/** Merges the manifest's item at `index`. A `null` item stands for its zero value, which `applyDefaults` fills in. */
function mergeItem(
  list: Node,
  items: Json[],
  index: number,
  live: Maybe,
  replace: boolean,
  context: WriteContext,
  depth: number,
): Json {
  const desired = items[index] ?? null;
  if (typeof desired === 'string' && desired === live && !isUnknown(desired)) return desired;
  return merge(list.itemFor(desired, index), desired, live, replace, context, depth) ?? null;
}

/** Replaces the live list with the manifest's, as for a PUT or an atomic list. */
export function replaceList(
  node: Node,
  desired: Json[],
  live: Json[],
  context: WriteContext,
  depth: number,
): Json[] {
  if (node.keys) context.noteKeyedList(node, desired);
  // Items are paired by index, unless the lengths differ or a `keep` rule needs the live item with the same key.
  const counterpart =
    node.keys && (node.item.keepsBelow || desired.length !== live.length)
      ? counterparts(node, live)
      : undefined;
  let merged: Json[] | undefined;
  for (let index = 0; index < desired.length; index++) {
    const liveValue = counterpart ? counterpart(desired[index]!, index) : live[index];
    const next = mergeItem(node, desired, index, liveValue, true, context, depth);
    if (merged) merged.push(next);
    else if (next !== live[index]) (merged = live.slice(0, index)).push(next);
  }
  if (!merged && desired.length === live.length) return live;
  context.trace.rawDifferences++;
  merged ??= live.slice(0, desired.length);
  return node.keepsBelow || node.item.keep !== 0 ? withKeptItems(node, merged, live, context) : merged;
}

/**
 * Restores the items that Kubernetes added. Those at the end of the live list stay at the end, since Kubernetes
 * appends.
 */
function withKeptItems(node: Node, desired: Json[], live: Json[], context: WriteContext): Json[] {
  const idOf = (item: Json): string => (node.keys ? itemId(node, item) : sortedJson(item));
  let desiredIds: Set<string> | undefined;
  const isStated = (item: Json): boolean =>
    desired.length > 0 && (desiredIds ??= new Set(desired.map(idOf))).has(idOf(item));
  const isAdded = live.map(
    (item, index) =>
      desired[index] !== item &&
      isKept(node.itemFor(item, index), item, context.settings.keeps, context) &&
      !isStated(item),
  );
  if (!isAdded.includes(true)) return desired;
  // An item that a webhook appended after Kubernetes' own is not stated, and so does not count.
  const lastOwn = node.keys ? live.findLastIndex(isStated) : isAdded.lastIndexOf(false);
  const merged: Json[] = [];
  let next = 0;
  for (let index = 0; index <= lastOwn; index++) {
    if (isAdded[index]) merged.push(live[index]!);
    else if (next < desired.length) merged.push(desired[next++]!);
  }
  while (next < desired.length) merged.push(desired[next++]!);
  for (let index = lastOwn + 1; index < live.length; index++) if (isAdded[index]) merged.push(live[index]!);
  return sameItems(merged, live) ? live : merged;
}

function sameItems(a: Json[], b: Json[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Merges the manifest's items into the live ones by their keys. */
export function mergeList(
  node: Node,
  desired: Json[],
  live: Json[],
  context: WriteContext,
  depth: number,
): Json[] {
  context.noteKeyedList(node, desired);
  const spare = live.length - desired.length;

  if (spare < 0 || spare * desired.length > FEW_PAIRS)
    return mergeByOrder(node, desired, live, context, depth);
  // Fast path: the live list usually has the manifest's items in the same order, so no item moves.
  const places: number[] | undefined = spare ? [] : undefined;
  for (let index = 0, at = 0; at < live.length; at++) {
    if (index < desired.length && sameItem(node, desired[index]!, live[at]!)) {
      places?.push(at);
      index++;
    } else if (at - index === spare || desired.some((other) => sameItem(node, other, live[at]!))) {
      return mergeByOrder(node, desired, live, context, depth);
    } else seekUnstatedItem(node, live, at, context);
  }
  let merged = live;
  for (let index = 0; index < desired.length; index++) {
    const at = places ? places[index]! : index;
    const next = mergeItem(node, desired, index, live[at], false, context, depth);
    if (next !== live[at]) (merged = merged === live ? live.slice() : merged)[at] = next;
  }
  return merged;
}

function mergeByOrder(
  node: Node,
  desired: Json[],
  live: Json[],
  context: WriteContext,
  depth: number,
): Json[] {
  checkPairingSize(desired.length + live.length);
  const desiredIds = numbered(desired.map((item) => itemId(node, item)));
  const liveIds = numbered(
    live.map((item) => itemId(node, item)),
    desiredIds,
  );
  // If the live list has duplicates of a key, the manifest's item replaces all of them instead of merging with one.
  const liveById = new Map<string, Maybe>();
  liveIds.forEach((id, index) => liveById.set(id, liveById.has(id) ? undefined : live[index]));
  const merged = mergedOrder(liveIds, desiredIds).map((position) => {
    if (position >= 0)
      return mergeItem(node, desired, position, liveById.get(desiredIds[position]!), false, context, depth);
    seekUnstatedItem(node, live, ~position, context);
    return live[~position]!;
  });
  return sameItems(merged, live) ? live : merged;
}

/** Makes repeated ids distinct by numbering them. With `only`, an id is numbered only if the result is among those. */
function numbered(ids: string[], only?: string[]): string[] {
  if (ids.length < 2 || new Set(ids).size === ids.length) return ids;
  const wanted = only && new Set(only);
  const seen = new Map<string, number>();
  return ids.map((id) => {
    const repeats = seen.get(id) ?? 0;
    seen.set(id, repeats + 1);
    const unique = repeats ? `${id}\0\0\0${repeats}` : id;
    return !wanted || wanted.has(unique) ? unique : id;
  });
}
