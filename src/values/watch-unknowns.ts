import { isUnknown } from './unknown.js';

/**
 * A view of a value that calls `onRead` whenever an unknown is read through it. Running a function on the view shows
 * whether its result depends on an unknown. An unknown key may stand for any absent field.
 */
export function watchUnknowns<T>(value: T, onRead: (unknown: string) => void): T {
  if (isUnknown(value)) onRead(value as string);
  if (typeof value !== 'object' || value === null) return value;
  const unknownKey = Object.keys(value).find(isUnknown);
  const read = (copy: object, key: string | symbol): unknown =>
    watchUnknowns(key in copy ? Reflect.get(copy, key) : unknownKey, onRead);
  // A proxy may not misreport the members of a frozen object, so it stands in front of a shallow copy.
  return new Proxy(Array.isArray(value) ? [...value] : { ...value }, {
    get: read,
    has: (copy, key) => read(copy, key) !== undefined,
    ownKeys: (copy) => Reflect.ownKeys(copy).map((key) => watchUnknowns(key, onRead)),
  }) as T;
}
