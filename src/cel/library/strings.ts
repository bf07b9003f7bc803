// The standard string functions, and version 2 of cel-go's ext/strings.go.

import { ArrayList, type CelList } from '../collections.js';
import { fail, needs, type Budget } from '../failure.js';
import type { Library } from '../functions.js';
import { codePoints, CONTROL_ESCAPES } from '../text.js';
import { noOverload } from '../values.js';

/** Go's unicode.IsSpace, which differs from JavaScript's `\s` in U+0085 and U+FEFF. */
const SPACE = /[^\S\ufeff]|\x85/;

const lengthOf = (text: string): bigint => BigInt(codePoints(text).length);
const outOfRange = (): never => fail('index out of range');

function substring(text: string, start: bigint, end = lengthOf(text)): string {
  const characters = codePoints(text);
  if (start < 0n || start > end || end > characters.length) outOfRange();
  const part = characters.slice(Number(start), Number(end));
  return typeof part === 'string' ? part : part.join('');
}

/** The position, in code points, of what JavaScript found at a position in UTF-16 units. */
const positionOf = (text: string, unit: number): bigint => (unit < 0 ? -1n : lengthOf(text.slice(0, unit)));

function search(method: 'indexOf' | 'lastIndexOf', text: string, part: string, offset: bigint): bigint {
  if (part === '') return offset;
  if (offset < 0n) outOfRange();
  if (offset >= lengthOf(text)) needs('a search from past the end of a string, on which releases differ');
  return positionOf(text, text[method](part, substring(text, 0n, offset).length));
}

/** As Go's strings.SplitN: at most `limit` parts, of which the last holds the rest. A negative limit is none. */
function split(text: string, separator: string, limit: bigint): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  if (limit < 0n || limit >= parts.length) return parts;
  return limit === 0n ? [] : [...parts.splice(0, Number(limit) - 1), parts.join(separator)];
}

function join(parts: readonly string[], separator: string, budget: Budget): string {
  budget.spendOnText(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

function replace(text: string, old: string, replacement: string, limit: bigint, budget: Budget): string {
  // Empty text matches before each character, and at the end.
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  const rest = limit < 0n ? [] : parts.splice(Number(limit) + 1);
  return [join(parts, replacement, budget), ...rest].join(old);
}

function joinList(list: CelList, separator: string, budget: Budget): string {
  const parts = list.items().map((item) => (typeof item === 'string' ? item : noOverload('join', [item])));
  return join(parts, separator, budget);
}

function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text[start]!)) start++;
  while (start < end && SPACE.test(text[end - 1]!)) end--;
  return text.slice(start, end);
}

export function quote(text: string): string {
  let escaped = text.replace(/["\\]/g, '\\$&');
  for (const letter in CONTROL_ESCAPES) escaped = escaped.replaceAll(CONTROL_ESCAPES[letter]!, `\\${letter}`);
  return `"${escaped}"`;
}

export const strings: Library = {
  '<string>.contains(string)': (text: string, part: string) => text.includes(part),
  '<string>.startsWith(string)': (text: string, part: string) => text.startsWith(part),
  '<string>.endsWith(string)': (text: string, part: string) => text.endsWith(part),
  '<string>.charAt(int)': (text: string, at: bigint) =>
    at === lengthOf(text) ? '' : substring(text, at, at + 1n),
  '<string>.indexOf(string)': (text: string, part: string) => positionOf(text, text.indexOf(part)),
  '<string>.indexOf(string, int)': (text: string, part: string, offset: bigint) =>
    search('indexOf', text, part, offset),
  '<string>.lastIndexOf(string)': (text: string, part: string) => positionOf(text, text.lastIndexOf(part)),
  '<string>.lastIndexOf(string, int)': (text: string, part: string, offset: bigint) =>
    search('lastIndexOf', text, part, offset),
  '<string>.lowerAscii()': (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  '<string>.upperAscii()': (text: string) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
  '<string>.replace(string, string)': (text: string, old: string, replacement: string, budget: Budget) =>
    replace(text, old, replacement, -1n, budget),
  '<string>.replace(string, string, int)': replace,
  '<string>.split(string)': (text: string, separator: string) => new ArrayList(split(text, separator, -1n)),
  '<string>.split(string, int)': (text: string, separator: string, limit: bigint) =>
    new ArrayList(split(text, separator, limit)),
  '<string>.substring(int)': (text: string, start: bigint) => substring(text, start),
  '<string>.substring(int, int)': substring,
  '<string>.trim()': trim,
  '<list>.join()': (list: CelList, budget: Budget) => joinList(list, '', budget),
  '<list>.join(string)': joinList,
  'strings.quote(string)': quote,
};
