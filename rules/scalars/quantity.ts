import type { Scalar } from '../../src/rule-api/index.js';

/** An exact amount: `digits` times ten to the `exponent`, with no trailing zero in `digits`. */
export interface Quantity {
  digits: bigint;
  exponent: number;
  family: 'decimal' | 'binary' | 'exponent';
}

const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]?))$/;
const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY = ['', 'K', 'M', 'G', 'T', 'P', 'E'];
const BINARY_CAP = 2n ** 63n - 1n;

export const NANO = -9;
export const MILLI = -3;

/** Longer text and larger exponents count as malformed, so that no input makes the arithmetic slow. */
const MAX_LENGTH = 200;
const MAX_EXPONENT = 1000;

function amount(digits: bigint, exponent: number, family: Quantity['family']): Quantity {
  if (digits === 0n) return { digits, exponent: 0, family };
  for (; digits % 10n === 0n; digits /= 10n) exponent++;
  return { digits, exponent, family };
}

/** The amount in units of 10^`exponent`, which must not exceed the quantity's own exponent. */
function scaled({ digits, exponent: own }: Quantity, exponent: number): bigint {
  return digits * 10n ** BigInt(own - exponent);
}

/** Rounds away from zero to a multiple of 10^`precision`, as `Quantity.RoundUp` does. */
export function roundUp(quantity: Quantity, precision: number): Quantity {
  const { digits, exponent, family } = quantity;
  if (exponent >= precision) return quantity;
  return amount(digits / 10n ** BigInt(precision - exponent) + (digits < 0n ? -1n : 1n), precision, family);
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'bigint' ? String(value) : '';
}

function match(value: unknown): RegExpExecArray | null {
  const text = textOf(value).trim();
  return text && text.length <= MAX_LENGTH ? SYNTAX.exec(text) : null;
}

/**
 * Parses a number or a string, or returns undefined if the server would refuse it. See `ParseQuantity` in
 * k8s.io/apimachinery's `pkg/api/resource/quantity.go`.
 */
export function parseQuantity(value: unknown): Quantity | undefined {
  const parts = match(value);
  if (!parts) return undefined;
  const [, sign, whole, fraction = '', binary, power, decimal] = parts;
  const exponent = power ? Number(power) : binary ? 0 : DECIMAL.indexOf(decimal!) * 3 + NANO;
  if (Math.abs(exponent) > MAX_EXPONENT) return undefined;
  let digits = BigInt(`0${whole}${fraction}`);
  if (binary) {
    const cap = BINARY_CAP * 10n ** BigInt(fraction.length);
    digits <<= BigInt(10 * BINARY.indexOf(binary));
    if (digits > cap) digits = cap;
  }
  const family = binary ? 'binary' : power ? 'exponent' : 'decimal';
  return roundUp(amount(sign === '-' ? -digits : digits, exponent - fraction.length, family), NANO);
}

/** The last characters of a text as one number, which is quicker to look up than a substring. */
function suffixCode(text: string, from: number): number {
  if (text.length - from > 2) return -1;
  let code = 0;
  for (let at = from; at < text.length; at++) code = code * 0x10000 + text.charCodeAt(at) + 1;
  return code;
}

const THOUSANDTHS = new Map(
  Object.entries({
    '': 1e3,
    m: 1,
    k: 1e6,
    M: 1e9,
    G: 1e12,
    Ki: 1024e3,
    Mi: 2 ** 20 * 1e3,
    Gi: 2 ** 30 * 1e3,
  }).map(([suffix, factor]) => [suffixCode(suffix, 0), factor]),
);

/** A fast path that returns the amount in thousandths for the common formats, and NaN for any other. */
function plainThousandths(value: unknown): number {
  const text = textOf(value);
  let digits = 0;
  let divisor = 0;
  let at = 0;
  for (; at < text.length && at < 15; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      divisor *= 10;
    } else if (text[at] === '.' && divisor === 0) divisor = 1;
    else break;
  }
  const scaledUp = at ? digits * (THOUSANDTHS.get(suffixCode(text, at)) ?? NaN) : NaN;
  if (!Number.isSafeInteger(scaledUp)) return NaN;
  return divisor === 0 ? scaledUp : scaledUp % divisor === 0 ? scaledUp / divisor : NaN;
}

/** Whether `parseQuantity` would give an amount. */
export function isQuantity(value: unknown): boolean {
  return plainThousandths(value) >= 0 || parseQuantity(value) !== undefined;
}

export function addQuantities(a: Quantity, b: Quantity): Quantity {
  const exponent = Math.min(a.exponent, b.exponent);
  return amount(scaled(a, exponent) + scaled(b, exponent), exponent, a.digits === 0n ? b.family : a.family);
}

/** Negative, zero or positive as `a` is less than, equal to or more than `b`. */
export function compareQuantities(a: Quantity, b: Quantity): number {
  return Math.sign(Number(addQuantities(a, { ...b, digits: -b.digits }).digits));
}

/**
 * The canonical form: the same kind of suffix (binary, decimal or exponent), and the largest one that leaves a whole
 * number. See `Quantity.CanonicalizeBytes` in k8s.io/apimachinery's `pkg/api/resource/quantity.go`.
 */
export function printQuantity(quantity: Quantity): string {
  if (quantity.digits === 0n) return '0';
  if (quantity.family === 'binary' && quantity.exponent >= 0) {
    let whole = scaled(quantity, 0);
    if (whole >= 1024n || whole <= -1024n) {
      let unit = 0;
      for (; whole % 1024n === 0n; whole /= 1024n) unit++;
      return `${whole}${unit ? `${BINARY[unit]}i` : ''}`;
    }
  }
  const exponent = Math.floor(quantity.exponent / 3) * 3;
  const mantissa = scaled(quantity, exponent);
  if (quantity.family === 'exponent') return exponent ? `${mantissa}e${exponent}` : `${mantissa}`;
  // Past `E` the server has no suffix, and writes none.
  return `${mantissa}${DECIMAL[(exponent - NANO) / 3] ?? ''}`;
}

/** `ParseQuantity` keeps the original text if a quick check considers it canonical, as for `+1`, `01` and `1.500`. */
function looksCanonical([, , whole, fraction = '', binary, power, decimal]: RegExpExecArray): boolean {
  const digits = (whole!.replace(/^0+/, '') || '0') + fraction;
  if (binary) return !fraction && digits.length + 3 * BINARY.indexOf(binary) < 15 && Number(digits) % 8 !== 0;
  const exponent = (power ? Number(power) : DECIMAL.indexOf(decimal!) * 3 + NANO) - fraction.length;
  return digits.length <= 18 && exponent >= NANO && exponent % 3 === 0 && !/^0|000$/.test(digits);
}

/** The text that the server stores for a well-formed quantity, rounded to a multiple of 10^`precision`. */
export function storedQuantity(value: Scalar, precision: number): string {
  const parsed = parseQuantity(value)!;
  const parts = match(value)!;
  return parsed.exponent >= precision && looksCanonical(parts)
    ? parts[0]
    : printQuantity(roundUp(parsed, precision));
}

/**
 * A comparison key that is the same for equal stored amounts. It is the number of thousandths if JavaScript can
 * represent that exactly, and otherwise a string.
 */
export function quantityValue(value: Scalar, precision: number): number | string {
  const plain = plainThousandths(value);
  if (plain >= 0) return plain;
  const quantity = roundUp(parseQuantity(value)!, precision);
  if (quantity.family === 'decimal' && quantity.exponent >= 21) quantity.exponent %= 3;
  const thousandths = quantity.exponent >= MILLI ? Number(scaled(quantity, MILLI)) : NaN;
  return Number.isSafeInteger(thousandths) ? thousandths : `${quantity.digits}e${quantity.exponent}`;
}
