import { encode } from 'js-base64';
import {
  clause,
  builtInRule,
  isEmpty,
  isObject,
  isUnknown,
  omit,
  put,
  type JsonObject,
} from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

/**
 * Encodes a Secret's `stringData` and merges it into `data`, where it overwrites existing keys. Malformed and unknown
 * values are moved unchanged.
 */
export function withEncodedData(secret: JsonObject): JsonObject {
  const { stringData } = secret;
  if (stringData === undefined) return secret;
  const rest = omit(secret, 'stringData');
  if (isEmpty(stringData)) return rest;

  if (!isObject(stringData)) return { ...rest, data: stringData };
  const data = isObject(secret.data) ? { ...secret.data } : {};
  // If `data` is unknown, an unknown key represents the keys that it will have.
  if (isUnknown(secret.data)) data[secret.data as string] = secret.data!;
  for (const key in stringData) {
    const text = stringData[key];
    if (text !== undefined)
      put(data, key, typeof text === 'string' && !isUnknown(text) ? encode(text) : (text ?? ''));
  }
  rest.data = data;
  return rest;
}

export const stringData = builtInRule({
  id: 'string-data',
  description: "A Secret's stringData is base64-encoded and merged into its data, and is not stored itself.",
  source: 'pkg/apis/core/v1/conversion.go, Convert_v1_Secret_To_core_Secret',
  clauses: [
    clause({ on: kind('Secret'), rewrite: withEncodedData }),
    { on: kind('Secret', '.data'), compare: { alias: 'stringData' } },
  ],
});
