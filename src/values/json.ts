export type Scalar = string | number | boolean | null;
export type Json = Scalar | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** A JSON value, or undefined for an absent field. */
export type Maybe = Json | undefined;

export type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

export const EMPTY_OBJECT: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads an object's own field, so that `constructor`, `toString` and `__proto__` are ordinary keys. */
export function member(object: JsonObject, key: string): Maybe {
  return ownValue(object, key, object[key]);
}

/** The same as `member`, for a hot loop that has already read `object[key]` as `found`. */
export function ownValue(object: JsonObject, key: string, found: Maybe): Maybe {
  if (typeof found === 'function') return undefined;
  const mayBeInherited = typeof found === 'object' && key.length === '__proto__'.length;
  return mayBeInherited && !Object.hasOwn(object, key) ? undefined : found;
}

/** Sets a field, treating `__proto__` as an ordinary key. */
export function put<T>(object: Record<string, T>, key: string, value: T): void {
  if (key.length !== '__proto__'.length || key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** The value under a chain of keys, if each step is an object. */
export function dig(value: unknown, ...keys: readonly string[]): Maybe {
  let found = value;
  for (let at = 0; at < keys.length; at++) {
    if (!isObject(found)) return undefined;
    found = member(found, keys[at]!);
  }
  return found as Maybe;
}

/** Whether a value is absent, `null`, or a list or object without members. */
export function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value !== 'object') return false;
  if (Array.isArray(value)) return value.length === 0;
  for (const key in value) if ((value as JsonObject)[key] !== undefined) return false;
  return true;
}

/** Counts an object's keys. This is much faster than `Object.keys`, or than looking each key up in another object. */
export function countKeys(object: JsonObject): number {
  let count = 0;
  // eslint-disable-next-line @typescript-eslint/no-unused-vars
  for (const _ in object) count++;
  return count;
}

/** A copy without the given keys. */
export function omit<T extends object>(object: T, ...keys: readonly string[]): T {
  const rest: Record<string, unknown> = {};
  for (const key in object) if (!keys.includes(key)) put(rest, key, object[key]);
  return rest as T;
}

/** A copy with one field set. `undefined` removes it. */
export function withField(object: JsonObject, key: string, value: Maybe): JsonObject {
  if (value === undefined) {
    const { [key]: _removed, ...rest } = object;
    return rest;
  }
  const copy = { ...object };
  put(copy, key, value);
  return copy;
}

/** A copy with `value` under a chain of keys. `undefined` removes the member. */
export function withMember<T extends object>(object: T, keys: readonly string[], value: unknown): T {
  return withMemberFrom(object as JsonObject, keys, 0, value as Maybe) as T;
}

function withMemberFrom(object: JsonObject, keys: readonly string[], at: number, value: Maybe): JsonObject {
  const child = member(object, keys[at]!);
  const isLast = at === keys.length - 1;
  if (value === undefined && (isLast ? child === undefined : !isObject(child))) return object;
  const next = isLast ? value : withMemberFrom(isObject(child) ? child : {}, keys, at + 1, value);
  return withField(object, keys[at]!, next);
}

/** A deep copy with `convert` applied to each scalar. */
export function mapScalars(value: Json, convert: (scalar: Scalar) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, convert));
  if (!isObject(value)) return convert(value);
  const copy: JsonObject = {};
  for (const key in value) if (value[key] !== undefined) put(copy, key, mapScalars(value[key], convert));
  return copy;
}

/** Orders by code unit, whatever the locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Sorts by code unit, in place. An object has few keys, and for so few an insertion sort is several times as fast. */
export function sortTexts(texts: string[]): string[] {
  if (texts.length > 16) return texts.sort();
  for (let next = 1; next < texts.length; next++) {
    const text = texts[next]!;
    let at = next;
    for (; at > 0 && texts[at - 1]! > text; at--) texts[at] = texts[at - 1]!;
    texts[at] = text;
  }
  return texts;
}

export function sortedKeys(object: object): string[] {
  return sortTexts(Object.keys(object));
}

/** One UTF-16 code unit as JSON escapes it. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A deep copy, for a default that must not be shared with its schema or rule. */
export function deepCopy(value: Json): Json {
  return typeof value === 'object' ? mapScalars(value, (scalar) => scalar) : value;
}

/**
 * As `{ ...settings, ...more }`, for hot paths. In Node 20, a literal that starts with a spread and then adds members
 * can take microseconds. Do not use it on callers' JSON, where `__proto__` may be a key.
 */
export function extended<T extends object, const More extends object>(
  settings: T,
  more: More,
): Omit<T, keyof More> & More {
  return Object.assign({}, settings, more);
}

/** Whether any string in a value, or any key, passes a test. */
export function holdsText(value: unknown, test: (text: string) => boolean): boolean {
  if (typeof value !== 'object') return typeof value === 'string' && test(value);
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) if (holdsText(value[at], test)) return true;
    return false;
  }
  for (const key in value) if (test(key) || holdsText((value as JsonObject)[key], test)) return true;
  return false;
}
