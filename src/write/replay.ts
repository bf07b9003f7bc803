import { isLeaf, itemKey, keyOfMember, narrow, type FieldSet } from '../managed-fields/field-set.js';
import { itemsById } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { sameJson } from '../values/equal.js';
import {
  EMPTY_OBJECT,
  isEmpty,
  isObject,
  member,
  omit,
  withMember,
  type Json,
  type JsonObject,
  type Maybe,
} from '../values/json.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';
import { applyDefaults } from './defaults.js';
import { isKept } from './kept.js';
import { merge } from './merge.js';
import { mergedOrder } from './order.js';
import { KEEP_ALL, KEEP_NOTHING } from './settings.js';

/** What is known about one field in the previous write. */
interface Remembered {
  /** The value in `lastApplied`. */
  readonly stated: Maybe;
  /** The value that the write would have stored without the webhooks and other admission that we cannot model. */
  readonly input: Maybe;
  /** The value in `lastStored`, which the server did store. */
  readonly output: Maybe;
  /** The field sets at this path of the manager that made the write (`ours`), and of all other managers (`others`). */
  readonly ours: readonly FieldSet[];
  readonly others: readonly FieldSet[];
}

function below(
  { ours, others }: Remembered,
  key: string,
  stated: Maybe,
  input: Maybe,
  output: Maybe,
): Remembered {
  return { stated, input, output, ours: narrow(ours, key), others: narrow(others, key) };
}

/**
 * Repeats what admission did to the previous write, as a three-way merge. Wherever the new object has the same value
 * that admission received last time, it gets the value that admission returned. Every other value is left alone, so a
 * new image tag is still reported as a change.
 */
export class Replay {
  constructor(
    /** The context of the previous write, whose live object is `lastStored`. */
    private readonly context: WriteContext,
    /** Whether the `managedFields` come from `lastStored`, rather than from the live object. */
    private readonly hasOwnEntries: boolean,
    /** Whether `lastStored` is known to be the response to an update, and so may contain values from earlier writes. */
    private readonly isUpdate: boolean,
    /** Whether `lastStored` answers this very manifest, written over this very version of the live object. */
    private readonly isCurrent: () => boolean,
  ) {}

  value(node: Node, value: Maybe, last: Remembered, isItem = false): Maybe {
    const { input, output } = last;
    // A prediction may stand in for the response, and its unknowns show nothing of admission.
    if (input === output || node.unowned || isUnknown(output)) return value;
    // A list item or struct is added or removed as a whole. A map or list can mix entries from admission and from
    // users.
    const isStruct = node.schema.properties !== undefined || isEmpty(output);
    if (value === undefined && input !== undefined && (isItem || isStruct)) return value;
    const isInjectedWhole = input === undefined && (isItem || (value === undefined && isStruct));
    const isGranular = (side: Maybe): boolean =>
      side === undefined ||
      (side !== null && !isLeaf(node, side) && Array.isArray(side) === Array.isArray(output));
    if (!isInjectedWhole && output !== undefined && [value, input, output].every(isGranular))
      return Array.isArray(output)
        ? this.items(node, value as Json[] | undefined, last)
        : this.members(node, value as JsonObject | undefined, last);
    if (this.isByPerson(last)) return value;
    // An apply leaves admission's earlier value in place. A dry run shows whether admission then overwrites it.
    if (!this.isSame(node, value, input))
      return input === undefined && !sameJson(value, output) && this.isCurrent() ? output : value;
    return output === undefined ? output : this.withoutOwnItems(node, output);
  }

  /**
   * Whether a value came from an earlier write by someone else, rather than from admission. Ownership tells them apart:
   * a field that admission adds has no manager, and one that it rewrites belongs to the manager that made the write.
   */
  private isByPerson({ stated, input, output, ours, others }: Remembered): boolean {
    // Only admission can remove a field and leave its managers.
    if (output === undefined && (this.hasOwnEntries || this.isCurrent())) return false;
    if (stated === undefined && input === undefined) return ours.length + others.length > 0;
    return others.length > 0 && ours.length === 0 && (stated === undefined || this.hasOwnEntries);
  }

  private isSame(node: Node, a: Maybe, b: Maybe): boolean {
    if (a === undefined || b === undefined) return a === b;
    return merge(node, a, b, true, this.context.aside(KEEP_NOTHING), 0) === b;
  }

  private members(node: Node, object: JsonObject | undefined, last: Remembered): Maybe {
    // A key written through an alias, such as a Secret's `stringData`, has no manager and is never pruned. So it may be
    // left over from an earlier write, rather than added by admission.
    const mayBeLeftOver = this.isUpdate && node.comparison.alias !== undefined;
    const [input = EMPTY_OBJECT, output] = [last.input, last.output] as [JsonObject | undefined, JsonObject];
    const derived = this.withPeoplesFields(node, input, output, last.others);
    let result = object;
    for (const key in { ...input, ...output }) {
      const [was, became] = [member(input, key), member(output, key)];
      if (was === became || (was === undefined && mayBeLeftOver)) continue;
      const child = node.member(key);
      if (was === undefined && derived && this.isSame(child, member(derived, key), became)) continue;
      const value = object && member(object, key);
      const stated = isObject(last.stated) ? member(last.stated, key) : undefined;
      const next = this.value(child, value, below(last, keyOfMember(child, key), stated, was, became));
      if (next !== value) result = withMember(result ?? {}, [key], next);
    }
    return result;
  }

  /**
   * What the stored form of `input` gains from the members that other managers added. A field that the server derives from one of
   * those, such as a mirror of it, has no manager either, and yet is not admission's.
   */
  private withPeoplesFields(
    node: Node,
    input: JsonObject,
    output: JsonObject,
    others: readonly FieldSet[],
  ): JsonObject | undefined {
    if (node.rewriters.length === 0 || others.length === 0) return undefined;
    const added = Object.entries(output).filter(([key]) => {
      const child = node.member(key);
      return (
        member(input, key) === undefined &&
        !child.unowned &&
        narrow(others, keyOfMember(child, key)).length > 0
      );
    });
    if (added.length === 0) return undefined;
    const object = { ...input, ...Object.fromEntries(added) };
    const stored = applyDefaults(node, object, undefined, this.context.aside()) as JsonObject;
    // Admission may have added to those members too.
    return omit(stored, ...added.map(([key]) => key));
  }

  private items(node: Node, list: Json[] | undefined, last: Remembered): Maybe {
    const [values, inputs, outputs, statedItems] = [list, last.input, last.output, last.stated]
      .map((items): ById => itemsById(node, items))
      .map((items, _, [now]) => this.withOwnItemRenamed(node, items, now!)) as [ById, ById, ById, ById];
    // Items with duplicate keys cannot be told apart, so such a list is treated as atomic.
    if ([values, inputs, outputs].some((items) => [...items.values()].some(({ length }) => length > 1)))
      return this.isSame(node, list, last.input) && last.others.length === 0 ? last.output : list;
    const result = new Map<string, Json>();
    for (const id of new Set([...values.keys(), ...outputs.keys()])) {
      const [value, was, became, stated] = [values, inputs, outputs, statedItems].map(
        (items) => items.get(id)?.[0],
      );
      const next =
        was === became
          ? value
          : this.value(
              node.item,
              value,
              below(last, itemKey(node, became ?? was!), stated, was, became),
              true,
            );
      if (next !== undefined) result.set(id, next);
    }
    const order = orderOf(result, values, inputs, outputs);
    const items = order.map((id) => result.get(id)!);
    return items.length === (list?.length ?? 0) && items.every((item, index) => item === list![index])
      ? list
      : items;
  }

  /** Gives an item that Kubernetes added, such as the token volume, the id that it has `now`. Its name is random. */
  private withOwnItemRenamed(node: Node, items: ById, now: ById): ById {
    const ownIn = (some: ById): string | undefined =>
      [...some].find(([, [item]]) => isKept(node.item, item!, KEEP_ALL, this.context))?.[0];
    if (!node.item.keep || items === now) return items;
    const [was, is] = [ownIn(items), ownIn(now)];
    if (was === undefined || is === undefined || now.has(was) || items.has(is)) return items;
    return new Map([...items].map(([id, group]) => [id === was ? is : id, group]));
  }

  /**
   * Removes from an injected value the items that Kubernetes added, such as the mount of that Pod's own token volume.
   */
  private withoutOwnItems(node: Node, value: Json): Json {
    if (!node.keepsBelow || typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value))
      return value
        .filter((item) => !isKept(node.item, item, KEEP_ALL, this.context))
        .map((item) => this.withoutOwnItems(node.item, item));
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, this.withoutOwnItems(node.member(key), child)]),
    );
  }
}

type ById = ReadonlyMap<string, Json[]>;

/**
 * The item ids of a replayed list, in order. If the new list has the same order that admission received last time, it
 * gets the order that admission returned.
 */
function orderOf(result: ReadonlyMap<string, Json>, values: ById, inputs: ById, outputs: ById): string[] {
  const shared = (items: ById, other: ReadonlyMap<string, unknown>): string[] =>
    [...items.keys()].filter((id) => other.has(id));
  const [stated, stored] = [shared(values, result), shared(outputs, result)];
  const isChanged =
    stated.length < result.size || !sameJson(shared(inputs, outputs), shared(outputs, inputs));
  if (!isChanged || !sameJson(shared(values, inputs), shared(inputs, values))) return [...result.keys()];
  return mergedOrder(stated, stored).map((position) =>
    position < 0 ? stated[~position]! : stored[position]!,
  );
}
