import { itemKey, isLeaf, keyOfMember, narrower, type FieldSet } from '../managed-fields/field-set.js';
import { counterparts } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { sameJson } from '../values/equal.js';
import { isObject, member, withMember, type Json, type Maybe } from '../values/json.js';
import { isUnknown } from '../values/unknown.js';

/**
 * Takes from a dry run what became of the live values in the sets `owned`. `output` is its response, and `live` is the object
 * that it was sent over. A write takes each field that it changes from its managers, and admission does not. So admission has
 * changed a value that is still another manager's in the response, and is no longer the live one.
 */
export function withOverwritten(
  node: Node,
  value: Maybe,
  live: Maybe,
  output: Maybe,
  owned: readonly FieldSet[],
): Maybe {
  if (!owned.length || node.unowned || value === undefined || live === undefined) return value;
  if (live === output || isUnknown(output)) return value;
  if (output === undefined || isLeaf(node, value))
    return sameJson(value, live) && !sameJson(live, output) ? output : value;
  const ownedAt = narrower(owned);
  if (Array.isArray(value) && Array.isArray(live) && Array.isArray(output)) {
    const [liveItem, outputItem] = [counterparts(node, live), counterparts(node, output)];
    const items = value.map((item, at) =>
      withOverwritten(
        node.item,
        item,
        liveItem(item, at),
        outputItem(item, at),
        ownedAt(itemKey(node, item)),
      ),
    );
    return items.every((item, at) => item === value[at])
      ? value
      : items.filter((item): item is Json => item !== undefined);
  }
  if (!isObject(value) || !isObject(live) || !isObject(output)) return value;
  let object = value;
  for (const key in value) {
    const child = node.member(key);
    const below = ownedAt(keyOfMember(child, key));
    const next = withOverwritten(child, value[key], member(live, key), member(output, key), below);
    if (next !== value[key]) object = withMember(object, [key], next);
  }
  return object;
}
