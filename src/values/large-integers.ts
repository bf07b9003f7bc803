import { isObject } from './json.js';

// Kubernetes holds integers in 64 bits, and a JavaScript number only up to 2^53. Inside the engine, an integer between
// those sizes may be a BigInt, although the type `Json` does not say so. Every other number is a JavaScript number.

/**
 * Whether a number is finite, and small enough that a JSON or YAML parser cannot have rounded it from another integer.
 */
export function isExactNumber(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

/** Whether a number may be the result of rounding a 64-bit integer. */
export function mayBeRounded(value: unknown): value is number {
  return typeof value === 'number' && !isExactNumber(value) && Math.abs(value) <= 2 ** 63;
}

/** Converts an integer to the engine's representation. Like the server, it treats one beyond 64 bits as a float. */
export function fromBigInt(value: bigint): number | bigint {
  const rounded = Number(value);
  return isExactNumber(rounded) || BigInt.asIntN(64, value) !== value ? rounded : value;
}

/** Whether one value is a BigInt, and the other the number that it rounds to. */
export function roundAlike(a: unknown, b: unknown): boolean {
  return typeof a === 'bigint' ? Number(a) === b : typeof b === 'bigint' && Number(b) === a;
}

function holdsBigInt(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint';
  if (Array.isArray(value)) return value.some(holdsBigInt);
  for (const key in value) if (holdsBigInt((value as Record<string, unknown>)[key])) return true;
  return false;
}

/** Whether a value is text like a name, which no JSON writer escapes. Quoting it is cheaper than `JSON.stringify`. */
export function isSimpleText(value: unknown): value is string {
  return typeof value === 'string' && /^[\w./:=-]*$/.test(value);
}

/** As `JSON.stringify`, with each BigInt written exactly. */
export function jsonText(value: unknown): string {
  if (isSimpleText(value)) return `"${value}"`;
  if (Number.isSafeInteger(value)) return String(value);
  if (!holdsBigInt(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => jsonText(item ?? null)).join()}]`;
  if (!isObject(value)) return String(value);
  const members = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `{${members.map(([key, inner]) => `${JSON.stringify(key)}:${jsonText(inner)}`).join()}}`;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][-+.\deE]*/g;
const MARK = '\0integer ';

/** Like `JSON.parse`, but it returns a BigInt for each integer that a JavaScript number would round. */
export function parseJson(text: string): unknown {
  // Parsing first also ensures that the regular expression runs only on valid JSON.
  const rounded: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return rounded;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,19}$/.test(token) && String(Number(token)) !== token ? JSON.stringify(MARK + token) : token,
  );
  if (marked === text) return rounded;
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) && /^-?\d+$/.test(value.slice(MARK.length))
      ? fromBigInt(BigInt(value.slice(MARK.length)))
      : value,
  );
}
