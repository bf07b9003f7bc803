// The string formats of custom schemas. k8s.io/apiextensions-apiserver's pkg/apiserver/validation/formats.go lists
// them, and k8s.io/kube-openapi's pkg/validation/strfmt reads them, often not as their standards say.

import { utf8Of } from '../../src/cel/text.js';
import type { Since, StringFormat } from '../../src/validate/knowledge.js';
import { parseLooseDuration } from '../../src/values/duration.js';
import { parseIp } from '../../src/values/ip.js';
import { parseRequestUri } from '../../src/values/url.js';
import { parseAddress, parseRange } from '../checks/kit/addresses.js';
import { DNS_LABEL, SUBDOMAIN } from '../checks/kit/syntax.js';
import { isBase64, isDate, isDateTime, isUuid } from '../scalars/string-formats.js';
import { unicodePattern } from '../../src/values/unicode-pattern.js';

const format = (
  expected: string,
  test: RegExp | StringFormat['test'],
  rest?: Partial<StringFormat>,
): StringFormat => ({
  expected,
  test: typeof test === 'function' ? test : (text) => test.test(text),
  ...rest,
});

const onlyLabel = unicodePattern(String.raw`^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$`);
const innerLabel = unicodePattern(String.raw`^(?!-)[-\d\p{S}\p{L}]+(?<!-)$`);
const lastLabel = unicodePattern(String.raw`^\p{L}{2,}$`);

/**
 * A hostname with a single label may have a dash only as its second character. In a hostname with several labels, the
 * last must consist of letters.
 */
function isHostname(text: string): boolean {
  const labels = text.split('.');
  const last = labels.pop()!;
  if (utf8Of(text).length > 255 || [...labels, last].some((label) => utf8Of(label).length > 63)) return false;
  if (labels.length === 0) return onlyLabel().test(last);
  return lastLabel().test(last) && labels.every((label) => innerLabel().test(label));
}

/**
 * Go's net/mail also accepts display names, comments, quoted text and groups. Only an address without any of those is
 * checked exactly. Any other passes if it contains an `@`.
 */
function isEmail(text: string): boolean {
  if (/[<"([:]/.test(text)) return text.includes('@');
  const parts = text.replace(/^[ \t]+/, '').split('@');
  const isDotAtom = (part: string): boolean =>
    part.split('.').every((atom) => /^[^\0- \x7f)>\],;\\]+$/.test(atom));
  return parts.length === 2 && isDotAtom(parts[0]!) && isDotAtom(parts[1]!.trim());
}

/**
 * Follows Go's net.ParseMAC, which accepts 6, 8 or 20 bytes. In the Go version of newer servers, the separators are
 * optional.
 */
function isMac(text: string, since: Since): boolean {
  if (/^(?:[\da-f]{12}|[\da-f]{16}|[\da-f]{40})$/i.test(text)) return since('1.35');
  return (
    [12, 16, 40].includes(text.replace(/[-:.]/g, '').length) &&
    /^(?:[\da-f]{2}([-:])(?:[\da-f]{2}\1)*[\da-f]{2}|[\da-f]{4}(?:\.[\da-f]{4})*)$/i.test(text)
  );
}

/** The Go version of older servers accepts any number of leading zeros in a group. */
function isIpv6(text: string, since: Since): boolean {
  const plain = since('1.31') ? text : text.replace(/(?<![^:])0+(?=[\da-f]{4}(?::|$))/gi, '');
  return text.includes(':') && parseIp(plain) !== undefined;
}

const uuidOf = (version: number, variant: RegExp): StringFormat =>
  format(`a UUID of version ${version}`, (text) => {
    const digits = text.replaceAll('-', '');
    return isUuid(text) && digits[12] === String(version) && variant.test(digits[16]!);
  });

function weightedSum(digits: string, weigh: (digit: number, index: number) => number): number {
  return [...digits].reduce((sum, digit, index) => sum + weigh(digit === 'X' ? 10 : Number(digit), index), 0);
}

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[-\t\n\f\r ]/g, '');
  return /^\d{9}[\dX]$/.test(digits) && weightedSum(digits, (digit, index) => digit * (index + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[-\t\n\f\r ]/g, '');
  return (
    /^\d{13}$/.test(digits) && weightedSum(digits, (digit, index) => (index % 2 ? 3 : 1) * digit) % 10 === 0
  );
}

/** By issuer: Visa, Mastercard, Discover, American Express, Diners Club and JCB. */
const CARDS = [
  /^4(?:\d{12}|\d{15})$/,
  /^5[1-5]\d{14}$/,
  /^(?=\d{16}$)(?:6011|65)/,
  /^3[47]\d{13}$/,
  /^(?=\d{14}$)(?:30[0-5]|3[68])/,
  /^(?:(?:2131|1800)\d{11}|35\d{14})$/,
];

function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  const luhn = (digit: number, index: number): number =>
    (digits.length - index) % 2 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  return CARDS.some((issuer) => issuer.test(digits)) && weightedSum(digits, luhn) % 10 === 0;
}

function isRgbColor(text: string): boolean {
  const channels = /^rgb\((.*)\)$/s.exec(text)?.[1]!.split(',', 4);
  return (
    channels?.length === 3 && channels.every((one) => /^\s*(?:0|[1-9]\d*)\s*$/.test(one) && Number(one) < 256)
  );
}

const DAY = String.raw`\d{4}-\d\d-\d\d`;

/** The keys have no dashes, because the server removes them from a format's name before looking it up. */
function allFormats(): Record<string, StringFormat> {
  // 1.34 defines these two formats, but enforces only the formats that the previous release had.
  const named = ({ expected, test, pattern }: typeof DNS_LABEL): StringFormat =>
    format(expected, test, { pattern, since: '1.35' });
  return {
    bsonobjectid: format('24 hexadecimal digits', /^[\da-f]{24}$/i),
    byte: format('padded base64, on one line and not empty', isBase64, { pattern: '^[A-Za-z0-9+/]+={0,2}$' }),
    cidr: format('an address range, such as 192.0.2.0/24', (text) => parseRange(text) !== undefined),
    creditcard: format('a credit card number', isCardNumber),
    date: format('a date, such as 2030-01-31', isDate, { pattern: `^${DAY}$` }),
    datetime: format('an RFC 3339 time, such as 2030-01-31T12:00:00Z', isDateTime, {
      pattern: String.raw`^${DAY}[Tt]\d\d:\d\d:\d\d(?:.\d+)?(?:[Zz]|[+-]\d\d:\d\d)`,
    }),
    duration: format('a duration, such as 1h30m', (text) => parseLooseDuration(text) !== undefined),
    email: format('an e-mail address', isEmail),
    hexcolor: format('a colour, such as #ff8800', /^#?(?:[\da-f]{3}){1,2}$/i),
    hostname: format('a host name', isHostname),
    ipv4: format('an IPv4 address', (text) => text.includes('.') && parseAddress(text) !== undefined),
    ipv6: format('an IPv6 address', isIpv6),
    isbn: format('an ISBN', (text) => isIsbn10(text) || isIsbn13(text)),
    isbn10: format('an ISBN of 10 digits', isIsbn10),
    isbn13: format('an ISBN of 13 digits', isIsbn13),
    k8slongname: named(SUBDOMAIN),
    k8sshortname: named(DNS_LABEL),
    mac: format('a MAC address', isMac),
    password: format('text', () => true),
    rgbcolor: format('a colour, such as rgb(255, 136, 0)', isRgbColor),
    ssn: format('a social security number, such as 123-45-6789', /^\d{3}[- ]\d\d[- ]\d{4}$/),
    uri: format('an absolute URL or path', (text) => parseRequestUri(text) !== undefined),
    uuid: format('a UUID', isUuid),
    uuid3: uuidOf(3, /./),
    uuid4: uuidOf(4, /[89ab]/i),
    uuid5: uuidOf(5, /[89ab]/i),
  };
}

let formats: Map<string, StringFormat> | undefined;

export function formatNamed(name: string): StringFormat | undefined {
  return (formats ??= new Map(Object.entries(allFormats()))).get(name.replaceAll('-', ''));
}
