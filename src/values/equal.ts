import { isObject, member, sortedKeys } from './json.js';
import { jsonText } from './large-integers.js';
import { isPlainJson, NOT_PLAIN_JSON } from './limits.js';

/**
 * Whether two values are equal as JSON. Unlike the usual deep-equal libraries, it ignores prototypes and `undefined`
 * fields, and treats keys such as `constructor` and `valueOf` as data.
 */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (!sameJson(a[at], b[at])) return false;
    return true;
  }
  if (!isObject(a) || !isObject(b)) return false;
  let unmatched = 0;
  for (const key in a) {
    if (!sameJson(a[key], member(b, key))) return false;
    if (a[key] !== undefined) unmatched++;
  }
  for (const key in b) if (b[key] !== undefined) unmatched--;
  return unmatched === 0;
}

/** JSON text that does not depend on key order, and so can identify a value. */
export function sortedJson(value: unknown): string {
  if (!isPlainJson(value, { bigInts: true })) throw NOT_PLAIN_JSON;
  return jsonText(withSortedKeys(value));
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  return Object.fromEntries(sortedKeys(value).map((key) => [key, withSortedKeys(value[key])]));
}
