// Scores the similarity of items in a list without keys, so that an edited item is compared with its old version.
import { isObject, sortedKeys, type Json } from '../values/json.js';

/** Two items that score below this are reported as a removal and an addition, rather than as an edit. */
const LEAST_SIMILARITY = 0.3;
/**
 * Scoring takes quadratic time, so if there are more candidate pairs than this, items are paired by position instead.
 */
const MOST_PAIRS = 20_000;
const MOST_FEATURES = 200;

/** The words or scalar fields of an item, each with its weight. */
type Features = Map<string, number>;

/** The features of a string are its words. In `--level=info` and `LEVEL=info`, the name weighs more than the value. */
function textFeatures(text: string): Features {
  const name = /^(?:[^\s=]+=|--\S+$)/.exec(text)?.[0].replace(/=$/, '');
  if (name === undefined)
    return new Map(
      text
        .split(/\W+/, MOST_FEATURES)
        .filter(Boolean)
        .map((word) => [word, 1]),
    );
  return new Map([
    [`=${name}`, 1],
    [text, 0.1],
  ]);
}

/** The features of a list or an object are its scalars, each with its field path. The field `name` weighs most. */
function addLeaves(value: Json, place: string, features: Features): Features {
  if (features.size >= MOST_FEATURES) return features;
  if (Array.isArray(value)) for (const item of value) addLeaves(item, place, features);
  else if (isObject(value))
    for (const key of sortedKeys(value)) addLeaves(value[key] ?? null, `${place}.${key}`, features);
  else if (value !== null) features.set(`${place}=${value}`, place === '.name' ? 10 : 1);
  return features;
}

const featuresOf = (item: Json): Features =>
  typeof item === 'string' ? textFeatures(item) : addLeaves(item, '', new Map());

/** The Sørensen-Dice coefficient: 0 for nothing in common, 1 for everything. */
function similarity(a: Features, b: Features): number {
  let [shared, total] = [0, 0];
  for (const [feature, weight] of a) {
    total += weight;
    if (b.has(feature)) shared += 2 * weight;
  }
  if (shared === 0) return 0;
  for (const weight of b.values()) total += weight;
  return shared / total;
}

/** The pairing of indexes that keeps the order of both lists and has the highest total similarity. */
export function similarPairs(live: Json[], next: Json[]): [live: number, next: number][] {
  if (live.length * next.length > MOST_PAIRS) return [];
  const [before, after] = [live.map(featuresOf), next.map(featuresOf)];
  // best[l][n] is the highest total for the items from l and from n on.
  const best = Array.from({ length: live.length + 1 }, () => new Float64Array(next.length + 1));
  const totalIfPaired = (l: number, n: number): number => {
    const score = similarity(before[l]!, after[n]!);
    return score < LEAST_SIMILARITY ? -1 : score + best[l + 1]![n + 1]!;
  };
  for (let l = live.length - 1; l >= 0; l--)
    for (let n = next.length - 1; n >= 0; n--)
      best[l]![n] = Math.max(totalIfPaired(l, n), best[l + 1]![n]!, best[l]![n + 1]!);

  const pairs: [number, number][] = [];
  for (let [l, n] = [0, 0]; l < live.length && n < next.length;) {
    if (best[l]![n] === totalIfPaired(l, n)) pairs.push([l++, n++]);
    else if (best[l]![n] === best[l + 1]![n]) l++;
    else n++;
  }
  return pairs;
}
