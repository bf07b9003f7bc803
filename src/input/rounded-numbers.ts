import type { Node } from '../model/node.js';
import { put, type Json, type JsonObject } from '../values/json.js';
import { mayBeRounded } from '../values/large-integers.js';

/** A BigInt, or a number that may have been rounded, in a plain copy. */
interface LargeInteger {
  readonly value: number | bigint;
  readonly node: Node;
  readonly path: (string | number)[];
  readonly parent: JsonObject;
}

/** The large integers of an object, outside `status` and the fields that hold floats. */
function largeIntegersIn(root: Node, object: JsonObject): LargeInteger[] {
  const found: LargeInteger[] = [];
  const path: (string | number)[] = [];
  const visit = (above: Node, parent: JsonObject | Json[]): void => {
    for (const [key, value] of Array.isArray(parent) ? parent.entries() : Object.entries(parent)) {
      const node = typeof key === 'number' ? above.item : above.member(key);
      if (node.unowned) continue;
      path.push(key);
      if (typeof value === 'object' && value !== null) visit(node, value);
      else if (typeof value === 'bigint' || mayBeRounded(value))
        found.push({ value, node, path: [...path], parent: parent as JsonObject });
      path.pop();
    }
  };
  visit(root, object);
  return found;
}

/**
 * If one side has an exact integer and the other has the number that it rounds to, they may well be equal, and no write
 * would remove the difference. So this sets the live copy to the manifest's value. It returns the manifest's paths that
 * were compared only after rounding.
 */
export function matchRoundedNumbers(
  root: Node,
  desired: JsonObject,
  live: JsonObject,
): (string | number)[][] {
  const stated = largeIntegersIn(root, desired);
  // A list item may have moved, so an integer with no match at its own path may match any that rounds to the same
  // number.
  const keysOf = ({ value, path }: LargeInteger): string[] => [
    `${Number(value)} ${path.join()}`,
    `${Number(value)}`,
  ];
  const byKey = new Map(stated.flatMap((integer) => keysOf(integer).map((key) => [key, integer] as const)));
  const inexact = new Set<LargeInteger>();
  for (const held of largeIntegersIn(root, live)) {
    const [atPath, anywhere] = keysOf(held).map((key) => byKey.get(key));
    const match = atPath ?? anywhere;
    if (!match || (typeof match.value === 'bigint' && typeof held.value === 'bigint')) continue;
    put<unknown>(held.parent, String(held.path.at(-1)), match.value);
    if (match.node.schema.type !== 'number') inexact.add(match);
  }
  return [...inexact].map(({ path }) => path);
}

/** Where there is no type, a round number such as `1e18` may be meant as a float. A rounded id has 15 digits or more. */
const usesEveryDigit = (value: number): boolean => /\.\d{14}/.test(value.toExponential());

/** The paths at which a manifest would store an integer that JavaScript may have rounded. */
export function roundedIntegersIn(root: Node, manifest: JsonObject): (string | number)[][] {
  return largeIntegersIn(root, manifest)
    .filter(
      ({ value, node: { schema, shape } }) =>
        typeof value === 'number' &&
        (schema.type === 'integer' || shape === 'scalar' || (shape === 'any' && usesEveryDigit(value))),
    )
    .map(({ path }) => path);
}
