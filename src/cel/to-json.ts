import { fromUint8Array } from 'js-base64';
import { put, type Json, type JsonObject } from '../values/json.js';
import { MAX_DEPTH } from '../values/limits.js';
import { CelList, CelMap } from './collections.js';
import { asFailure, Budget, fail, Failure, needs } from './failure.js';
import { JsonList, JsonMap } from './from-json.js';
import { Duration, Timestamp } from './library/time.js';
import { numericValue, Optional, typeOf, type Value } from './values.js';

const STEPS_OF_A_VALUE = 10;

function convert(value: Value, budget: Budget, depth: number): Json {
  budget.spend(STEPS_OF_A_VALUE);
  if (depth > MAX_DEPTH) needs(`a result with more than ${MAX_DEPTH} levels`);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (value instanceof JsonMap || value instanceof JsonList) return value.json;
  if (value instanceof CelList) return value.items().map((item) => convert(item, budget, depth + 1));
  if (value instanceof CelMap) {
    const object: JsonObject = {};
    for (const key of value.keys()) {
      if (typeof key !== 'string') fail('a key of the result is not a string');
      put(object, key, convert(value.get(key) as Value, budget, depth + 1));
    }
    return object;
  }
  if (value instanceof Uint8Array) return fromUint8Array(value);
  if (value instanceof Duration || value instanceof Timestamp) return String(value);
  if (value instanceof Optional)
    return value.value === undefined
      ? needs('an empty optional as JSON')
      : convert(value.value, budget, depth);
  const amount = Number(numericValue(value) ?? fail(`a ${typeOf(value)} has no JSON form`));
  const fits = typeof value === 'number' ? Number.isFinite(amount) : Number.isSafeInteger(amount);
  return fits ? amount : needs(`this ${typeOf(value)} as JSON`);
}

/** A result as JSON, or why there is none. What the expression took from its input is shared, not copied. */
export function toJson(result: Value | Failure): Json | Failure {
  try {
    return result instanceof Failure ? result : convert(result, new Budget(), 0);
  } catch (thrown) {
    return asFailure(thrown);
  }
}
