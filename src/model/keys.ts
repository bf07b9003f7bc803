import { sortedJson } from '../values/equal.js';
import { isObject, member, put, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { checkPairingSize, isPlainJson, NOT_PLAIN_JSON } from '../values/limits.js';
import type { Step } from '../values/path.js';
import type { Node } from './node.js';

/** The value of one merge key of a list item, or the key's default if the item lacks it. */
export function keyValue(list: Node, item: Maybe, name: string): Maybe {
  const value = isObject(item) ? member(item, name) : undefined;
  if (value !== undefined) return value;
  return list.item.member(name).keyDefault;
}

/** The merge keys that an item sets to `null` or a zero value, as an empty template does. The server defaults them. */
export function blankKeys(list: Node, item: Json): string[] {
  return list.keys!.filter((name) => {
    const value = isObject(item) ? member(item, name) : undefined;
    return value === null || (value !== undefined && value === list.item.member(name).zero);
  });
}

function valueId(value: Maybe): string {
  if (typeof value === 'string') return value;
  // The prefix keeps `1` apart from `"1"`.
  return `\0${typeof value === 'object' ? sortedJson(value) : String(value)}`;
}

/** A string that identifies an item of a keyed list or a set. */
export function itemId(list: Node, item: Json): string {
  const keys = list.keys!;
  if (keys.length === 0) return valueId(item);
  let id = valueId(keyValue(list, item, keys[0]!));
  for (let index = 1; index < keys.length; index++)
    id += `\0\0${valueId(keyValue(list, item, keys[index]!))}`;
  return id;
}

export function sameItem(list: Node, a: Json, b: Json): boolean {
  const keys = list.keys!;
  if (keys.length === 0 || !isObject(a) || !isObject(b)) return a === b;
  for (let index = 0; index < keys.length; index++) {
    const name = keys[index]!;
    if (a[name] !== b[name] && keyValue(list, a, name) !== keyValue(list, b, name)) return false;
  }
  return true;
}

/**
 * The items of a keyed list or a set, grouped by `itemId`. A group has several items if the list has duplicate keys.
 */
export function itemsById(list: Node, items: Maybe): Map<string, Json[]> {
  const groups = new Map<string, Json[]>();
  if (!Array.isArray(items)) return groups;
  checkPairingSize(items.length);
  for (const item of items) {
    const id = itemId(list, item);
    const group = groups.get(id);
    if (group) group.push(item);
    else groups.set(id, [item]);
  }
  return groups;
}

/** Finds a list's item by its identity. A short list is searched, which is cheaper than hashing. */
export function finderOf(list: Node, value: Maybe): (id: string | undefined) => Maybe {
  const items = list.keys && Array.isArray(value) ? value : [];
  const ids: unknown[] = items.map((item) => itemId(list, item));
  if (items.length <= 32) return (id) => items[ids.indexOf(id)];
  const byId = new Map(ids.map((id, index) => [id, items[index]]));
  return (id) => byId.get(id);
}

/**
 * Returns a function that finds an item's counterpart in `others`: by key if the list has keys, and otherwise by index.
 */
export function counterparts(list: Node, others: Json[]): (item: Json, index: number) => Maybe {
  let byId: Map<string, Json[]> | undefined;
  return (item, index) => {
    const other = others[index];
    if (!list.keys || other === item || (other !== undefined && sameItem(list, item, other))) return other;
    return (byId ??= itemsById(list, others)).get(itemId(list, item))?.[0];
  };
}

/** Steps are serialized as JSON, so a key that is not a scalar must first be checked to be plain JSON. */
function plainKey(value: Json): Json {
  if (typeof value === 'object' && !isPlainJson(value, { bigInts: true })) throw NOT_PLAIN_JSON;
  return value;
}

/** The path step for a list item: its keys, its value in a set, or its index in an atomic list. */
export function stepOf(list: Node, item: Json, index: number): Step {
  if (!list.keys) return index;
  if (list.keys.length === 0) return { value: plainKey(item) };
  const key: JsonObject = {};
  for (const name of list.keys) {
    const value = keyValue(list, item, name);
    if (value !== undefined) put(key, name, plainKey(value));
  }
  return { key };
}
