import type { Kind } from '../model/model.js';
import {
  toPlainJson,
  type CopyNotes,
  type PlainJsonOptions,
  type WrappedSecret,
} from '../schema/plain-json.js';
import { DriftError } from '../values/errors.js';
import { extended, isObject, mapScalars, type JsonObject, type Writable } from '../values/json.js';
import { PENDING } from '../values/unknown.js';
import type { Pair } from './pair.js';
import { matchRoundedNumbers } from './rounded-numbers.js';

/** What YAML 1.1 reads as a timestamp. Without a zone it is UTC. */
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d?):(\d\d?(?:\.\d*)?)[ \t]*(?:Z|([-+])(\d\d?)(?::(\d\d))?)?)?$/;

function instantOf(text: string): number | undefined {
  const parts = TIMESTAMP.exec(text);
  if (!parts) return undefined;
  const [year, month, day, hour, minute, second, , zoneHours, zoneMinutes] = parts
    .slice(1)
    .map((part) => Number(part) || 0) as [number, number, ...number[]];
  const offset = (parts[7] === '-' ? -1 : 1) * (zoneHours! * 60 + zoneMinutes!);
  return Date.UTC(year, month - 1, day, hour, minute! - offset, 0, Math.floor(second! * 1000 + 1e-6));
}

/**
 * A YAML parser that produces a `Date` loses the original text. If the other object has a string for the same instant,
 * that string is used.
 */
function spellerFrom(other: JsonObject | undefined, kind: Kind): (date: Date) => string | undefined {
  let spellings: Map<number | undefined, string> | undefined;
  return (date) => {
    if (!spellings) {
      const found = (spellings = new Map<number | undefined, string>());
      const { status: _status, ...content } = toPlainJson(other ?? {}, kind, { spell: () => '' });
      if (isObject(content.metadata))
        content.metadata = [content.metadata.labels ?? null, content.metadata.annotations ?? null];
      mapScalars(content, (scalar) => {
        if (typeof scalar === 'string') found.set(instantOf(scalar), scalar);
        return scalar;
      });
    }
    return spellings.get(date.getTime());
  };
}

function copyOf(
  object: object,
  kind: Kind,
  other: JsonObject | undefined,
  options: PlainJsonOptions,
): JsonObject {
  const copy: unknown = toPlainJson(object, kind, extended(options, { spell: spellerFrom(other, kind) }));
  if (isObject(copy)) return copy;
  throw new DriftError('invalid-object', 'An argument is not a JSON object', 'Pass a Kubernetes object.');
}

const newNotes = (): CopyNotes => ({ hasLargeInteger: false, wrapped: [] });

export function toPlainObject(object: object, kind: Kind, other?: JsonObject, unknown?: string): JsonObject {
  return copyOf(object, kind, other, { unknown, notes: newNotes() });
}

/** Each field that is masked costs a test at each item, so past this many they are masked under any name. */
const MAX_NAMED_SECRETS = 100;

export function fieldsOfWrapped(wrapped: readonly WrappedSecret[]): string[] {
  return wrapped.map((secret) => (wrapped.length > MAX_NAMED_SECRETS ? secret.fieldByAnyName : secret.field));
}

export function wrappedSecretsOf(object: object, kind: Kind): WrappedSecret[] {
  const notes = newNotes();
  toPlainJson(object, kind, { notes });
  return notes.wrapped;
}

/**
 * Copies both objects as plain JSON. The manifest's unknowns become `PENDING`, to distinguish them from the live
 * object's.
 */
export function toPlainPair(pair: Pair): Pair {
  const { kind } = pair;
  const notes = newNotes();
  // Copy the live object first, so that errors name it: in a deletion, it is on both sides of the pair.
  const live = pair.live && copyOf(pair.live, kind, pair.desired, { notes, side: 'live object' });
  const desired = copyOf(pair.desired, kind, pair.live, { notes, side: 'manifest', unknown: PENDING });
  const plain: Writable<Pair> = { ...pair, desired, live };
  // If the pair was copied before, keep what the first copy found.
  if (notes.wrapped.length && !pair.wrapped) {
    plain.wrapped = notes.wrapped;
    plain.secretFields = [...(pair.secretFields ?? []), ...fieldsOfWrapped(notes.wrapped)];
  }
  if (notes.hasLargeInteger) plain.rounded ??= matchRoundedNumbers(kind.root, desired, live ?? {});
  return plain;
}
