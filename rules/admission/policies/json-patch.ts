import { Failure } from '../../../src/cel/index.js';
import {
  deepCopy,
  dig,
  edit,
  isObject,
  isUnknown,
  mapScalars,
  member,
  put,
  sameJson,
  type Json,
  type JsonObject,
  type Maybe,
} from '../../../src/rule-api/index.js';

/** A `test` operation that fails leaves the object as it was, and is no error. */
const TEST_FAILED = new Error('test failed');
const NO_SUCH_PATH = new Error('no such path');
const READ_UNKNOWN = new Failure('unknown', 'a value that is known only after apply');

const INDEX = /^-?\d+$/;
const OPERATIONS: unknown[] = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

function known<T>(value: T): T {
  if (isUnknown(value)) throw READ_UNKNOWN;
  return value;
}

/** Resolves a JSON Pointer to the list or object that contains its target, and to the target's index or key. */
function locate(root: Json, pointer: Maybe): [Json[], number] | [JsonObject, string] {
  if (typeof pointer !== 'string' || !pointer.startsWith('/')) throw NO_SUCH_PATH;
  const steps = pointer
    .slice(1)
    .split('/')
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const key = steps.pop()!;
  const parent = steps.reduce<Maybe>(
    (value, step) =>
      known(
        Array.isArray(value) ? (INDEX.test(step) ? value.at(Number(step)) : undefined) : dig(value, step),
      ),
    root,
  );
  if (isObject(parent)) return [parent, key];
  if (!Array.isArray(parent) || (key !== '-' && !INDEX.test(key))) throw NO_SUCH_PATH;
  return [parent, key === '-' ? parent.length : Number(key)];
}

/** Go's library reads an absent member as `null`, but refuses an absent item. */
function valueAt(root: Json, pointer: Maybe): Json {
  const [parent, key] = locate(root, pointer);
  const value = Array.isArray(parent) ? parent.at(key as number) : (member(parent, key as string) ?? null);
  if (value === undefined) throw NO_SUCH_PATH;
  return value;
}

/** Removes the value at a JSON Pointer, adds a value there, or does both. */
function splice(root: Json, pointer: Maybe, removes: boolean, value: Maybe): void {
  const [parent, key] = locate(root, pointer);
  if (!Array.isArray(parent)) {
    // Go's library lets `replace` set a member that is absent.
    if (value !== undefined) put(parent, key as string, value);
    else if (member(parent, key as string) === undefined) throw NO_SUCH_PATH;
    else delete parent[key as string];
    return;
  }
  const places = removes ? parent.length : parent.length + 1;
  const index = (key as number) < 0 ? places + (key as number) : (key as number);
  if (index < 0 || index >= places) throw NO_SUCH_PATH;
  parent.splice(index, Number(removes), ...(value === undefined ? [] : [value]));
}

function applyOperation(root: Json, { op, path, from, value = null }: JsonObject): void {
  if (op === 'test') {
    // An absent member fails every test, even one for `null`.
    if (!sameJson(mapScalars(valueAt(root, path), known), value) || value === null) throw TEST_FAILED;
    return;
  }
  const added = op === 'copy' || op === 'move' ? valueAt(root, from) : value;
  // The value is copied because a later operation may edit it, and it may be part of the caller's object.
  const copy = deepCopy(added);
  if (op === 'move') splice(root, from, true, undefined);
  splice(root, path, op === 'remove' || op === 'replace', op === 'remove' ? undefined : copy);
}

/**
 * An object after a JSON Patch, or undefined if the patch names a place or an operation that is not there. A patch that reads an
 * unknown value gives a `Failure`. It follows gopkg.in/evanphx/json-patch.v4, which the server uses and which is more
 * lenient than RFC 6902 and npm's libraries.
 */
export function applyJsonPatch(
  object: JsonObject,
  operations: JsonObject[],
): JsonObject | Failure | undefined {
  if (!operations.every(({ op }) => OPERATIONS.includes(op))) return undefined;
  try {
    return edit(object, (draft) => operations.forEach((operation) => applyOperation(draft, operation)));
  } catch (error) {
    if (error === TEST_FAILED) return object;
    if (error === NO_SUCH_PATH) return undefined;
    if (error === READ_UNKNOWN) return READ_UNKNOWN;
    throw error;
  }
}
