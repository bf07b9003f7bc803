import { holdsText } from './json.js';

const OURS = '(kube-drift: known only after apply)';
const PULUMI = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';

/**
 * The internal marker for an unknown value in the manifest. An unknown in a predicted live object can be carried over
 * by a write, and then equals itself. This marker is distinct, so that it never equals a live value.
 */
export const PENDING = '(kube-drift: unknown, from manifest)';

/**
 * A value known only after apply. It is a string, so it survives JSON, and is typed `never` so that it
 * may stand for any field of a typed manifest.
 */
export const UNKNOWN = OURS as never;

/** The strings that callers may pass for an unknown value. */
export const MARKERS: readonly string[] = [OURS, PULUMI];

/** Whether a value is `UNKNOWN` or Pulumi's unknown string. */
export function isUnknown(value: unknown): boolean {
  // All three markers have the same length, which quickly rules out almost every other string.
  return (
    typeof value === 'string' &&
    value.length === 36 &&
    (value === OURS || value === PULUMI || value === PENDING)
  );
}

/** Whether a value contains an unknown anywhere, including as a key. */
export function holdsUnknown(value: unknown): boolean {
  return holdsText(value, isUnknown);
}
