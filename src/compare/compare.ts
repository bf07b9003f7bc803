import { keyValue } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { countKeys, isObject, ownValue, sortTexts, type Json, type JsonObject } from '../values/json.js';
import { checkChangeCount } from '../values/limits.js';
import { isUnknown, PENDING } from '../values/unknown.js';
import type { WriteContext } from '../write/context.js';
import { meansTheSame } from '../write/merge.js';
import { align, isUnordered, type Alignment } from './align.js';
import { comparable, comparedAs } from './comparable.js';
import { itemPlace, memberPlace, type Finding, type Place } from './place.js';

/** An override for `align`. It returns undefined for a list that should be aligned in the usual way. */
type Pairer = (list: Place) => Alignment | undefined;

/**
 * Finds the differences between two stored objects. Each is reported at the deepest field possible, in a fixed order.
 * This is the report's comparison; the field manager's is in `managed-fields/touched.ts`.
 */
class Comparison {
  readonly findings: Finding[] = [];

  /**
   * With `raw`, it also finds differences that are not drift: notation, `null`s, server-set metadata and the order of a
   * set.
   */
  constructor(
    private readonly context: WriteContext,
    private readonly raw = false,
    private readonly pairer?: Pairer,
  ) {}

  compare(given: Place): void {
    const place = this.raw ? given : this.inComparableForm(given);
    const { node, live, next } = place;
    if (live === next) return;
    checkChangeCount(this.findings.length);
    if (next === PENDING || (isUnknown(live) && next !== undefined))
      this.findings.push({ op: 'unknown', place });
    else if (live === undefined) this.findings.push({ op: 'add', place });
    else if (next === undefined) this.findings.push({ op: 'remove', place });
    else if (Array.isArray(live) && Array.isArray(next)) this.compareLists(place, live, next);
    else if (isObject(live) && isObject(next)) this.compareObjects(place, live, next);
    else if (this.raw || !meansTheSame(node, live, next)) this.findings.push({ op: 'replace', place });
  }

  private inComparableForm(place: Place): Place {
    const { node, live, next } = place;
    if (node.unowned || node.isAlias) return { ...place, next: live };
    // A `null` field counts as absent, but a `null` list item is still an item.
    if (!node.isConverted && ((live !== null && next !== null) || typeof place.step !== 'string'))
      return place;
    const { context } = this;
    return {
      ...place,
      node: comparedAs(node, context),
      live: comparable(node, live, context),
      next: comparable(node, next, context),
    };
  }

  private compareObjects(place: Place, live: JsonObject, next: JsonObject): void {
    if (this.context.holdsUnknown && PENDING in next) {
      this.findings.push({ op: 'unknown', place });
      return;
    }
    const keys: string[] = [];
    let shared = 0;
    for (const key in next) {
      const held = ownValue(live, key, live[key]);
      if (held !== undefined) shared++;
      if (held !== next[key]) keys.push(key);
    }
    if (countKeys(live) > shared) for (const key in live) if (!Object.hasOwn(next, key)) keys.push(key);
    for (const key of sortTexts(keys)) this.compare(memberPlace(place, key));
  }

  private compareLists(place: Place, live: Json[], next: Json[]): void {
    const { node } = place;
    if (this.context.holdsUnknown && next.some((item) => hasUnknownKey(node, item))) {
      // An item with an unknown key could match any live item, so the whole list is unknown.
      this.findings.push({ op: 'unknown', place });
      return;
    }
    const pairs = this.pairer?.(place) ?? align(node, live, next, this.context);
    const successors = live.map(() => -1);
    let furthest = -1;
    let moved = false;
    for (let to = 0; to < pairs.length; to++) {
      const from = pairs[to]!;
      if (from < 0) continue;
      successors[from] = to;
      if (from < furthest) moved = true;
      else furthest = from;
    }
    if (moved && (this.raw || !isUnordered(node))) this.findings.push({ op: 'move', place });
    for (let from = 0; from < live.length; from++) {
      const to = successors[from]!;
      if (to < 0 || live[from] !== next[to]) this.compare(itemPlace(place, from, to));
    }
    for (let to = 0; to < pairs.length; to++) if (pairs[to]! < 0) this.compare(itemPlace(place, -1, to));
  }
}

function hasUnknownKey(list: Node, item: Json): boolean {
  return (
    list.keys !== undefined &&
    (item === PENDING || list.keys.some((key) => keyValue(list, item, key) === PENDING))
  );
}

export function findingsOf(root: Place, context: WriteContext, raw = false, pairer?: Pairer): Finding[] {
  const comparison = new Comparison(context, raw, pairer);
  comparison.compare(root);
  return comparison.findings;
}
