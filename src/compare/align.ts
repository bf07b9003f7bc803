import { diffArrays } from 'diff/lib/diff/array.js';
import { itemId, sameItem } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { sameJson } from '../values/equal.js';
import { isObject, sortedKeys, sortTexts, type Json, type Maybe } from '../values/json.js';
import { checkPairingSize } from '../values/limits.js';
import type { WriteContext } from '../write/context.js';
import { comparable, comparedAs } from './comparable.js';
import { similarPairs } from './similarity.js';

/** For each item of the list after the write, the index of the matching live item, or -1 if the item is new. */
export type Alignment = number[];

/**
 * If a list has more insertions and removals than this, equal items are simply paired in order, which takes linear
 * time.
 */
const MAX_EDITS = 100;

/** A string that is the same for two stored values exactly when a diff would find no difference between them. */
export function fingerprint(place: Node, stored: Maybe, context: WriteContext): string {
  const value = comparable(place, stored, context);
  const node = comparedAs(place, context);
  if (value === undefined) return '';
  if (Array.isArray(value)) {
    const items = value.map((item, index) => fingerprint(node.itemFor(item, index), item, context));
    return `[${(isUnordered(node) ? sortTexts(items) : items).join()}]`;
  }
  if (!isObject(value)) {
    const meaning = node.codec?.accepts(value) ? `~${node.codec.meaning(value)}` : value;
    return typeof meaning === 'string' ? `${meaning.length}"${meaning}` : String(meaning);
  }
  let text = '{';
  for (const key of sortedKeys(value)) {
    const print = fingerprint(node.member(key), value[key], context);
    if (print) text += `${key.length}:${key}${print},`;
  }
  return `${text}}`;
}

export function isUnordered(list: Node): boolean {
  return list.keys?.length === 0 || list.comparison.unordered === true;
}

class Aligner {
  readonly pairs: Alignment;
  private readonly taken: boolean[];

  constructor(live: Json[], next: Json[]) {
    this.pairs = next.map(() => -1);
    this.taken = live.map(() => false);
  }

  pair(live: number, next: number): void {
    this.pairs[next] = live;
    this.taken[live] = true;
  }

  /** Pairs the unpaired items that have equal ids, in order. Both arrays start at position `from`. */
  pairEqual(liveIds: string[], nextIds: string[], from = 0): void {
    const waiting = new Map<string, number[]>();
    for (let at = liveIds.length - 1; at >= 0; at--) {
      if (this.taken[from + at]) continue;
      const queue = waiting.get(liveIds[at]!);
      if (queue) queue.push(from + at);
      else waiting.set(liveIds[at]!, [from + at]);
    }
    nextIds.forEach((id, at) => {
      const live = this.pairs[from + at] === -1 ? waiting.get(id)?.pop() : undefined;
      if (live !== undefined) this.pair(live, from + at);
    });
  }

  /** Pairs the items of the longest common subsequence, so that repeated values are not reported as moved. */
  pairCommon(liveIds: string[], nextIds: string[], from: number): void {
    let [live, next] = [from, from];
    for (const { added, removed, count } of diffArrays(liveIds, nextIds, { maxEditLength: MAX_EDITS }) ??
      []) {
      if (!added && !removed) for (let at = 0; at < count; at++) this.pair(live + at, next + at);
      if (!added) live += count;
      if (!removed) next += count;
    }
  }

  /** In each gap between paired items, pairs the remaining items that are similar, such as one flag with two values. */
  pairSimilar(liveItems: Json[], nextItems: Json[]): void {
    const { pairs, taken } = this;
    for (let next = 0; next < pairs.length; next++) {
      if (pairs[next]! >= 0) continue;
      const [liveStart, nextStart] = [next === 0 ? 0 : pairs[next - 1]! + 1, next];
      let liveEnd = liveStart;
      while (taken[liveEnd] === false) liveEnd++;
      while (pairs[next] === -1) next++;
      if (liveEnd === liveStart || (liveEnd - liveStart === 1 && next - nextStart === 1)) continue;
      for (const [from, to] of similarPairs(
        liveItems.slice(liveStart, liveEnd),
        nextItems.slice(nextStart, next),
      ))
        this.pair(liveStart + from, nextStart + to);
    }
  }

  /** Pairs each remaining item with the unpaired live item at the same position, so that it is reported as an edit. */
  pairEdited(): void {
    let live = 0;
    this.pairs.forEach((paired, next) => {
      if (paired >= 0) live = paired + 1;
      else if (this.taken[live] === false) this.pair(live++, next);
    });
  }
}

function repeats(ids: string[]): boolean {
  return ids.length > 1 && new Set(ids).size < ids.length;
}

export function align(list: Node, live: Json[], next: Json[], context: WriteContext): Alignment {
  if (live.length === 1 && next.length === 1 && (!list.keys || sameItem(list, live[0]!, next[0]!)))
    return [0];
  const aligner = new Aligner(live, next);
  let start = 0;
  let [liveEnd, nextEnd] = [live.length, next.length];
  for (; start < liveEnd && start < nextEnd && sameJson(live[start], next[start]); start++)
    aligner.pair(start, start);
  while (start < liveEnd && start < nextEnd && sameJson(live[liveEnd - 1], next[nextEnd - 1]))
    aligner.pair(--liveEnd, --nextEnd);
  if (start === liveEnd || start === nextEnd) return aligner.pairs;
  checkPairingSize(liveEnd + nextEnd - 2 * start);

  if (
    liveEnd - start === 1 &&
    nextEnd - start === 1 &&
    (!list.keys || sameItem(list, live[start]!, next[start]!))
  ) {
    aligner.pair(start, start);
    return aligner.pairs;
  }

  const [liveRest, nextRest] = [live.slice(start, liveEnd), next.slice(start, nextEnd)];
  const both = (id: (item: Json) => string): [string[], string[], number] => [
    liveRest.map(id),
    nextRest.map(id),
    start,
  ];
  const prints = (): [string[], string[], number] => {
    context.requirePlain([liveRest, nextRest]);
    return both((item) => fingerprint(list.item, item, context));
  };
  if (list.keys?.length) {
    const ids = both((item) => itemId(list, item));
    if (repeats(ids[0]) || repeats(ids[1])) aligner.pairEqual(...prints());
    aligner.pairEqual(...ids);
  } else if (list.keys) aligner.pairEqual(...prints());
  else {
    const ids = prints();
    if (repeats(ids[0]) || repeats(ids[1])) aligner.pairCommon(...ids);
    aligner.pairEqual(...ids);
    aligner.pairSimilar(live, next);
    aligner.pairEdited();
  }
  return aligner.pairs;
}
