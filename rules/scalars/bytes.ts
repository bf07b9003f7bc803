import { fromUint8Array, toUint8Array } from 'js-base64';
import { builtInRule, type Codec, type Scalar } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

const unwrapped = (value: Scalar): string => (value as string).replace(/[\r\n]/g, '');

/** Returns canonical base64. Only the last four characters can hold unused bits, so only they are encoded again. */
function stored(value: Scalar): string {
  const text = unwrapped(value);
  return text.endsWith('=') ? text.slice(0, -4) + fromUint8Array(toUint8Array(text.slice(-4))) : text;
}

export function isBase64(value: Scalar): boolean {
  if (typeof value !== 'string') return false;
  const text = unwrapped(value);
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
}

const base64Codec: Codec = { expects: 'padded base64', accepts: isBase64, meaning: stored, stored };

export const bytes = builtInRule({
  id: 'bytes',
  description:
    'The server decodes and re-encodes base64, which removes line breaks and unused trailing bits.',
  source: 'staging/src/k8s.io/apimachinery/pkg/runtime/serializer/json/json.go',
  on: type('Bytes'),
  compare: { codec: base64Codec },
});
