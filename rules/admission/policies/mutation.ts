import {
  ArrayList,
  CelList,
  CelMap,
  EntryMap,
  Failure,
  Optional,
  toJson,
  typeOf,
  type Value,
} from '../../../src/cel/index.js';
import { isObject, type AdmitContext, type Json, type JsonObject } from '../../../src/rule-api/index.js';
import { withSharedLabels } from '../../allocation/job-selector.js';
import { withoutTokenStandIn } from '../token-volume.js';
import { applyJsonPatch } from './json-patch.js';
import { asSent, withServerFields } from './sent.js';

/**
 * Whether the type name of each `Object.a.b{...}` literal in a value matches its field path. See
 * `CheckTypeNamesMatchFieldPathNames` in k8s.io/apiserver's `pkg/cel/mutation/dynamic/objects.go`.
 */
function hasFittingNames(value: Value | Failure | undefined, place: string): boolean {
  if (value instanceof ArrayList) return value.items().every((item) => hasFittingNames(item, place));
  if (!(value instanceof EntryMap)) return true;
  const { typeName } = value;
  if (typeName !== undefined && typeName !== place) return false;
  for (const key of value.keys()) {
    const member = value.get(key);
    if (typeof member !== 'object') continue;
    if (!hasFittingNames(member, typeName === undefined ? place : `${place}.${key as string}`)) return false;
  }
  return true;
}

function isWellNamed(value: Value | Failure | undefined): boolean {
  return !(value instanceof EntryMap) || !value.typeName || hasFittingNames(value, value.typeName);
}

/**
 * Whether the server can read the fields of each `Object{...}` literal in a value. It converts a field only one level
 * deep, so a map literal in a list or map is unreadable, and so are `null` and most types that JSON lacks. See
 * `convertField` in k8s.io/apiserver's `pkg/cel/mutation/dynamic/objects.go`.
 */
function isReadable(value: Value | Failure | undefined, isJsonPatch: boolean, depth?: number): boolean {
  if (typeof value !== 'object') return true;
  if (value instanceof Optional) return isReadable(value.value, isJsonPatch, depth);
  // Outside a literal there is no depth, and anything can be read.
  const below = depth === undefined ? depth : depth + 1;
  if (value instanceof ArrayList) return value.items().every((item) => isReadable(item, isJsonPatch, below));
  if (value instanceof EntryMap) {
    const isLiteral = value.typeName !== undefined;
    if (!isLiteral && depth) return false;
    return value.keys().every((key) => isReadable(value.get(key), isJsonPatch, isLiteral ? 0 : below));
  }
  if (depth === undefined || value instanceof CelMap || value instanceof CelList) return true;
  return isJsonPatch && ['bytes', 'uint'].includes(typeOf(value as Value));
}

/** The server fails the request if it cannot decode a patched object, whatever the `failurePolicy`. */
export const UNDECODABLE = 'its JSON Patch writes an unknown field, or a value of the wrong type';

function patched(
  object: JsonObject,
  patch: Json,
  isJsonPatch: boolean,
  context: AdmitContext,
): JsonObject | Failure | string {
  if (isJsonPatch) {
    const result = Array.isArray(patch) && patch.every(isObject) && applyJsonPatch(object, patch);
    return result || 'its JSON Patch does not fit the object';
  }
  const result = isObject(patch) ? context.mergeConfiguration(object, patch) : 'it is no object';
  return typeof result === 'string' ? `its ApplyConfiguration cannot be merged: ${result}` : result;
}

/**
 * Returns the object after one mutation, whose expression evaluated to `value`. A string result is an error message
 * that completes the phrase "because ...".
 */
export function mutated(
  object: JsonObject,
  value: Value | Failure,
  isJsonPatch: boolean,
  context: AdmitContext,
): JsonObject | Failure | string {
  const patch = toJson(value);
  if (patch instanceof Failure) return patch;
  const values =
    value instanceof ArrayList
      ? value.items().map((operation) => (operation instanceof EntryMap ? operation.get('value') : undefined))
      : [value];
  if (!values.every(isWellNamed)) return 'it names a type that does not match its field';
  if (!values.every((one) => isReadable(one, isJsonPatch)))
    return 'an Object has a field that the server cannot read, such as null or a nested map literal';
  const sent = asSent(object, context);
  const result = patched(sent, withoutTokenStandIn(patch, context), isJsonPatch, context);
  if (typeof result === 'string' || result instanceof Failure) return result;
  // The server decodes the result again even if nothing has changed, which affects the labels of a new Job.
  if (result === sent && context.live) return object;
  const decoded = context.decode(result);
  if (!decoded) return isJsonPatch ? UNDECODABLE : 'it writes a value of the wrong type';
  return withSharedLabels(result, withServerFields(decoded, object, context), context);
}
