import { itemId, stepOf } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { MISREAD_DOT } from '../schema/plain-json.js';
import { sortedJson } from '../values/equal.js';
import { DriftError } from '../values/errors.js';
import { isEmpty, isObject, unicodeEscape, type Json, type Maybe } from '../values/json.js';
import { isSimpleText, jsonText, parseJson } from '../values/large-integers.js';
import { checkPairingSize, isPlainJson, MAX_DEPTH } from '../values/limits.js';
import { addTo } from '../values/maps.js';
import type { Step } from '../values/path.js';

/**
 * A set of paths in the server's `fieldsV1` form. A path is in the set if its object is empty or has the
 * key `.`. Every key has a prefix, so none can clash with a member of `Object.prototype`.
 */
export interface FieldSet {
  [key: string]: FieldSet;
}

/** Up to this many managers, it is faster to search each one's fields than to index them or compare whole objects. */
export const FEW_MANAGERS = 16;

export function malformedFields(problem: string): DriftError {
  const remedy = 'Pass managedFields as the server returned them.';
  return new DriftError('invalid-managed-fields', problem, remedy, ['metadata', 'managedFields']);
}

/** JSON text as Go writes it, with HTML's special characters escaped. */
export function goEscaped(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** Kubernetes writes backspace and form feed in `fieldsV1` keys as Unicode escapes. */
const LONG_ESCAPES: Record<string, string> = { '\\b': '\\u0008', '\\f': '\\u000c' };

/** JSON text as it stands in a key of `fieldsV1`. */
function keyEscaped(json: string): string {
  if (!/[<>&\\\u2028\u2029]/.test(json)) return json;
  return goEscaped(json).replace(/\\./g, (escape) => LONG_ESCAPES[escape] ?? escape);
}

function keyText(value: Json): string {
  return isSimpleText(value) ? `"${value}"` : keyEscaped(jsonText(value));
}

export function fieldsKey(step: Step): string {
  if (typeof step === 'string') return `f:${step}`;
  if (typeof step === 'number') return `i:${step}`;
  if ('value' in step) return `v:${keyEscaped(sortedJson(step.value))}`;
  let keys = '';
  // A step's keys are sorted already.
  for (const name in step.key) keys += `${keys && ','}${keyText(name)}:${keyText(step.key[name]!)}`;
  return `k:{${keys}}`;
}

/** The same as `fieldsKey`, but it reuses the precomputed key of a field that the schema declares. */
export function keyOfMember(node: Node, step: Step): string {
  return step === node.name ? node.fieldsKey : fieldsKey(step);
}

export function itemKey(list: Node, item: Json): string {
  return fieldsKey(stepOf(list, item, 0));
}

function stepOfKey(key: string): Step {
  const text = key.slice(2);
  if (key.startsWith('f:')) return text;
  let value: Maybe;
  try {
    value = parseJson(text) as Json;
  } catch {
    value = undefined;
  }
  if (text.length > MAX_DEPTH && !isPlainJson(value, { bigInts: true })) value = undefined;
  if (key.startsWith('k:') && isObject(value)) return { key: value };
  if (key.startsWith('v:') && value !== undefined) return { value };
  if (key.startsWith('i:') && typeof value === 'number') return value;
  throw malformedFields('A key of fieldsV1 is none of `.`, `f:name`, `k:{...}`, `v:value` and `i:index`');
}

/** The identity, as `itemId` gives it, of the item that a `k:` or `v:` key names. */
export function idOfKey(list: Node, key: string): string | undefined {
  const { keyPrefix } = list;
  // Fast path: most lists have a single merge key whose value is a simple string, which needs no JSON parser.
  if (
    keyPrefix &&
    key.startsWith(keyPrefix) &&
    key.indexOf('"', keyPrefix.length) === key.length - 2 &&
    !key.includes('\\')
  ) {
    return key.slice(keyPrefix.length, -2);
  }
  const step = stepOfKey(key);
  if (typeof step !== 'object' || !list.keys) return undefined;
  return itemId(list, 'key' in step ? step.key : step.value);
}

export function childFields(fields: FieldSet, key: string): FieldSet | undefined {
  const child = fields[key];
  if (child === undefined || isObject(child)) return child;
  throw malformedFields('A member of fieldsV1 is not an object');
}

/** The subtree under `key` of each set that has one. */
export function narrow(sets: readonly FieldSet[], key: string): FieldSet[] {
  const narrowed: FieldSet[] = [];
  for (const fields of sets) {
    const child = childFields(fields, key);
    if (child) narrowed.push(child);
  }
  return narrowed;
}

/** `narrow` for many keys. It indexes many sets once, so that the time does not grow with sets times keys. */
export function narrower(sets: readonly FieldSet[]): (key: string) => FieldSet[] {
  if (sets.length <= FEW_MANAGERS) return (key) => narrow(sets, key);
  const byKey = new Map<string, FieldSet[]>();
  for (const fields of sets) for (const key in fields) addTo(byKey, key, fields);
  return (key) => narrow(byKey.get(key) ?? [], key);
}

export function isMember(fields: FieldSet): boolean {
  return fields['.'] !== undefined || isEmpty(fields) || fields[MISREAD_DOT] !== undefined;
}

/**
 * Builds one node of a field set. `self` says whether the path itself is a member, and `children` holds those below it.
 */
export function joinFields(self: boolean, children: FieldSet | undefined): FieldSet | undefined {
  if (!self) return children;
  return children ? { '.': {}, ...children } : {};
}

/** Whether server-side apply treats a value as a single field: a scalar, or an atomic list, map or struct. */
export function isLeaf(node: Node, value: Maybe): boolean {
  if (Array.isArray(value)) return !node.keys;
  if (isObject(value)) return node.atomicObject;
  return value !== null || !isGranular(node);
}

/** Whether the schema makes a list or an object granular, so that its items or fields can have different managers. */
export function isGranular(node: Node): boolean {
  return node.shape === 'list'
    ? !!node.keys
    : (node.shape === 'object' || node.shape === 'any') && !node.atomicObject;
}

/**
 * The fields that a manager owns after applying `value`. `self` includes the value's own path, as is done for list
 * items and map values. See `toFieldSetWalker` in structured-merge-diff's `typed/tofieldset.go`.
 */
export function appliedFields(node: Node, value: Maybe, self = !node.isDeclared): FieldSet | undefined {
  if (value === undefined || node.unowned) return undefined;
  if (value === null || isLeaf(node, value)) return {};
  let children: FieldSet | undefined;
  if (Array.isArray(value)) {
    checkPairingSize(value.length);
    for (const item of value) {
      const key = itemKey(node, item);
      children ??= self ? { '.': {} } : {};
      // Items with the same key are owned as one value.
      children[key] = (!Object.hasOwn(children, key) && appliedFields(node.item, item, true)) || {};
    }
  } else if (isObject(value)) {
    if (isEmpty(value)) return {};
    for (const key in value) {
      const child = node.member(key);
      const owned = appliedFields(child, value[key]);
      if (owned) (children ??= self ? { '.': {} } : {})[keyOfMember(child, key)] = owned;
    }
  }
  return children ?? joinFields(self, undefined);
}

export function uniteFields(a: FieldSet | undefined, b: FieldSet | undefined): FieldSet | undefined {
  if (!a || !b) return a ?? b;
  let children: FieldSet | undefined;
  for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
    const united = key === '.' ? undefined : uniteFields(childFields(a, key), childFields(b, key));
    if (united) (children ??= {})[key] = united;
  }
  return joinFields(isMember(a) || isMember(b), children);
}

export function subtractFields(fields: FieldSet, taken: FieldSet | undefined): FieldSet | undefined {
  if (!taken) return fields;
  let children: FieldSet | undefined;
  for (const key in fields) {
    const child = key === '.' ? undefined : childFields(fields, key);
    const left = child && subtractFields(child, taken[key]);
    if (left) (children ??= {})[key] = left;
  }
  return joinFields(isMember(fields) && !isMember(taken), children);
}

/** The paths below the root that are in both sets. It walks `few`, so that should be the smaller. */
export function* commonPaths(few: FieldSet, many: FieldSet, path: Step[] = []): Generator<Step[]> {
  for (const key in few) {
    const other = key === '.' ? undefined : childFields(many, key);
    if (!other) continue;
    const below = [...path, stepOfKey(key)];
    const own = childFields(few, key);
    if (!own) continue;
    if (isMember(own) && isMember(other)) yield below;
    yield* commonPaths(own, other, below);
  }
}

export function fieldsAt(fields: FieldSet | undefined, path: readonly Step[]): FieldSet | undefined {
  let found = fields;
  for (const step of path) found &&= childFields(found, fieldsKey(step));
  return found;
}

/** Nests `fields` under a path. */
export function fieldsUnder(path: readonly Step[], fields: FieldSet): FieldSet {
  return path.reduceRight<FieldSet>((below, step) => ({ [fieldsKey(step)]: below }), fields);
}
