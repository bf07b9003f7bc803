import { holdsText, isObject, withMember, type Json } from '../values/json.js';
import { MARKERS, UNKNOWN } from '../values/unknown.js';

/** Whether a string has an `UNKNOWN` marker embedded in it, as a template literal or `JSON.stringify` would produce. */
function isBuiltFromUnknown(value: unknown): boolean {
  return (
    typeof value === 'string' &&
    value.length > MARKERS[0]!.length &&
    MARKERS.some((marker) => value.includes(marker))
  );
}

/** Whether such text appears anywhere in a plain JSON value, including as a key. */
export function holdsBuiltText(value: Json): boolean {
  return holdsText(value, isBuiltFromUnknown);
}

/** Returns a copy in which each string with an embedded marker is replaced by `UNKNOWN`. */
export function wholeUnknowns<T extends Json | undefined>(value: T): T {
  if (Array.isArray(value)) return value.map(wholeUnknowns) as T;
  if (!isObject(value)) return isBuiltFromUnknown(value) ? UNKNOWN : value;
  return Object.fromEntries(Object.entries(value).map((entry) => entry.map(wholeUnknowns))) as T;
}

/**
 * Like `wholeUnknowns`, but only for the name and namespace, which are read before the manifest is known to be JSON.
 */
export function withWholeNames<T>(manifest: T): T {
  if (!isObject(manifest) || !isObject(manifest.metadata)) return manifest;
  const { name, namespace } = manifest.metadata;
  let named = manifest;
  if (isBuiltFromUnknown(name)) named = withMember(named, ['metadata', 'name'], UNKNOWN);
  return isBuiltFromUnknown(namespace) ? withMember(named, ['metadata', 'namespace'], UNKNOWN) : named;
}
