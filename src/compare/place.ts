import { stepOf } from '../model/keys.js';
import type { Node } from '../model/node.js';
import type { Transition } from '../rule-api/context.js';
import type { Difference } from '../types.js';
import { isObject, member, sortTexts, type Json, type Maybe } from '../values/json.js';
import type { ListItem } from '../values/path-pattern.js';
import type { Path, Step } from '../values/path.js';

/** One location in the live object and in the object after the write (`next`), with a link to its parent. */
export interface Place {
  readonly parent: Place | undefined;
  /** The field name or item selector that leads here from the parent. It is unused for the root. */
  readonly step: Step;
  readonly node: Node;
  readonly live: Maybe;
  readonly next: Maybe;
  /**
   * A list item's index before and after the write. It is -1 on a side that lacks the item, and for an object's field.
   */
  readonly from: number;
  readonly to: number;
  /** What `immutable` rules see of this place, once one has run here. */
  transition: Transition<Json> | undefined;
}

/** One difference between the two objects, before it is described as a `Change`. */
export interface Finding {
  readonly op: Difference['op'];
  readonly place: Place;
}

export function rootPlace(node: Node, live: Maybe, next: Maybe): Place {
  return { parent: undefined, step: '', node, live, next, from: -1, to: -1, transition: undefined };
}

export function memberPlace(parent: Place, key: string): Place {
  const { node, live, next } = parent;
  return {
    parent,
    step: key,
    node: node.member(key),
    live: isObject(live) ? member(live, key) : undefined,
    next: isObject(next) ? member(next, key) : undefined,
    from: -1,
    to: -1,
    transition: undefined,
  };
}

/** The place of a list item. Its path uses the live item's keys or index, or the new item's if it is being added. */
export function itemPlace(parent: Place, from: number, to: number): Place {
  const live = from < 0 ? undefined : (parent.live as Json[])[from];
  const next = to < 0 ? undefined : (parent.next as Json[])[to];
  const item = (from < 0 ? next : live) ?? null;
  const index = from < 0 ? to : from;
  return {
    parent,
    step: stepOf(parent.node, item, index),
    node: parent.node.itemFor(item, index),
    live,
    next,
    from,
    to,
    transition: undefined,
  };
}

/** The places from the root down to this one. */
export function trailOf(place: Place): Place[] {
  const trail = place.parent ? trailOf(place.parent) : [];
  trail.push(place);
  return trail;
}

export function pathOf(place: Place): Path {
  const path: Path = [];
  for (let at = place; at.parent; at = at.parent) path.push(at.step);
  return path.reverse();
}

/** Splits the addition or removal of a subtree into one finding for each of its fields or items. */
export function partsOf({ op, place }: Finding): Finding[] {
  if (op !== 'add' && op !== 'remove') return [];
  const value = op === 'add' ? place.next : place.live;
  if (Array.isArray(value)) {
    return value.map((_, index) => ({
      op,
      place: op === 'add' ? itemPlace(place, -1, index) : itemPlace(place, index, -1),
    }));
  }
  if (!isObject(value)) return [];
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return sortTexts(keys).map((key) => ({ op, place: memberPlace(place, key) }));
}

/** The list item at a place, before and after the write, where it exists. It is empty for an object's field. */
export function listItemsOf({ live, next, from, to }: Place): ListItem[] {
  const items: ListItem[] = from < 0 ? [] : [{ item: live ?? null, index: from }];
  if (to >= 0) items.push({ item: next ?? null, index: to });
  return items;
}
