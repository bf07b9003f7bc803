import { itemId, keyValue, sameItem, stepOf } from '../model/keys.js';
import type { Node } from '../model/node.js';
import type { Refusal } from '../rule-api/rule.js';
import type { Json, Maybe } from '../values/json.js';
import { printStep } from '../values/path.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';
import { fitsShape } from './run-rule.js';

const EXPECTED = {
  object: 'an object',
  list: 'a list',
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  scalar: 'a number or a string',
  any: 'JSON',
};

function yamlHint({ shape }: Node, value: Maybe): string {
  if (shape === 'string' && typeof value !== 'object' && typeof value !== 'string')
    return ' In YAML, put it in quotes.';
  const isOldBoolean =
    shape === 'boolean' && typeof value === 'string' && /^(?:y|n|yes|no|on|off)$/i.test(value);
  return isOldBoolean
    ? ' Kubernetes reads YAML 1.1, where yes, no, on and off are booleans: parse it as that version.'
    : '';
}

/** The refusal of a value that has the wrong JSON type. */
export function wrongType(expected: string, value: Json): Refusal {
  const type = Array.isArray(value) ? 'list' : typeof value === 'bigint' ? 'number' : typeof value;
  const isFraction = typeof value === 'number' && !Number.isInteger(value) && expected.includes('integer');
  const actual =
    value === null ? 'null' : type === 'object' ? 'an object' : `a ${isFraction ? 'fraction' : type}`;
  const hint = expected === 'a string' && typeof value !== 'object' ? '. Quote it' : '';
  return { code: 'wrong-type', message: `must be ${expected}, not ${actual}${hint}` };
}

/** How many bits the Go integer at a node has, if it is one. An int-or-string has 32. */
function integerBits({ schema: { type, format, 'x-go': go }, shape }: Node): number | undefined {
  if (!go || format === 'quantity') return undefined;
  return shape === 'scalar' || format === 'int32' ? 32 : type === 'integer' ? 64 : undefined;
}

/** Whether Go cannot decode a number here, because it has a fraction or is out of range. */
export function isBadInteger(node: Node, value: number): boolean {
  const bits = (value | 0) === value ? undefined : integerBits(node);
  return bits !== undefined && (bits === 32 || !Number.isInteger(value) || Math.abs(value) > 2 ** 63);
}

const isByte = (item: Json): boolean => item === null || (typeof item === 'number' && (item & 255) === item);

/** Why the server cannot decode a malformed value, if it cannot. */
function decodingRefusal(node: Node, value: Json): Refusal | undefined {
  const bits = integerBits(node);
  const { format } = node.schema;
  // Go also reads bytes from a list of numbers.
  if (format === 'byte' && Array.isArray(value) && value.every(isByte)) return undefined;
  if (bits && (Number.isInteger(value) || typeof value === 'bigint'))
    return { message: `must fit in ${bits} bits` };
  if (bits) return wrongType(node.shape === 'scalar' ? 'an integer or a string' : 'an integer', value);
  if (!fitsShape(node, value)) return wrongType(EXPECTED[node.shape], value);
  const code = format === 'quantity' ? 'invalid-quantity' : 'invalid-value';
  return { code, message: `must be ${node.codec!.expects}` };
}

/** Warns of a value that the server cannot decode. The message never quotes the value, which may be secret. */
export function warnMalformed(node: Node, value: Json, context: WriteContext): void {
  const { reading, strictFields } = context.settings;
  const bits = typeof value === 'number' || typeof value === 'bigint' ? integerBits(node) : undefined;
  const expected = node.codec?.expects ?? (bits ? `an integer of ${bits} bits` : EXPECTED[node.shape]);
  const side = reading ? ' in the live object' : '';
  context.warn(
    'malformed-value',
    `${context.field()} is not ${expected}${side}, and is compared as it stands.${yamlHint(node, value)}`,
  );
  // A custom resource's field decodes as any JSON. `validate` checks its type later, with the other schema keywords.
  if (reading || (strictFields && !node.schema['x-go'])) return;
  const refusal = decodingRefusal(node, value);
  if (refusal) context.refuse(refusal);
}

/** The field manager accepts any field in an object without properties, or below one that preserves unknown fields. */
export function hasOnlyDeclaredFields({ schema, isUnderOpen, isUntyped }: Node): boolean {
  return schema.properties !== undefined && !isUnderOpen && !isUntyped;
}

/** Whether the server is sure to refuse a field that the schema of `parent` lacks. */
function refusesUndeclared(parent: Node, { settings, kind }: WriteContext): boolean {
  if (!settings.strictFields) return settings.applying && hasOnlyDeclaredFields(parent);
  const { schema, role, isUnderOpen } = parent;
  // Items of a list that preserves unknown fields preserve them too. And in an OpenAPI document, an object without
  // properties can stand for arbitrary JSON.
  return !(isUnderOpen && role === 'element') && (schema.properties !== undefined || kind.source === 'crd');
}

export function warnUndeclared(parent: Node, key: string, context: WriteContext): void {
  const message = `is not in the schema of ${context.kind.kind}`;
  const outcome = parent.prunes ? 'the server drops it' : 'it is compared as it stands';
  context.warn('unknown-field', `${context.field(key)} ${message}: ${outcome}.`);
  if (refusesUndeclared(parent, context)) context.refuse({ code: 'unknown-field', at: [key], message });
}

/** Whether this is a `null` that a custom schema does not allow. A PUT drops such a value, but an apply is refused. */
export function isRefusedNull(node: Node, value: Json): boolean {
  return (
    value === null &&
    node.shape !== 'any' &&
    !node.schema['x-go'] &&
    node.role !== 'undeclared' &&
    node.unset === undefined
  );
}

/** Whether the walk is inside a part that the write ignores, such as `status`, which validation never sees. */
export function isIgnoredPart({ kind, path: [top] }: WriteContext): boolean {
  return typeof top === 'string' && kind.root.member(top).unowned;
}

export const OBJECT_IN_SET =
  'is an object or list in a set, which server-side apply cannot read. Give the list keys in the CRD, or make it atomic';

/** A CRD may declare a set of objects, but `setItemToPathElement` in structured-merge-diff's `typed/helpers.go` refuses them. */
export function isObjectInSet(list: Node, item: Json): boolean {
  return list.keys?.length === 0 && !list.schema['x-go'] && typeof item === 'object' && item !== null;
}

/**
 * An apply is refused if a list item has none of its merge keys, even after defaulting. See
 * `keyedAssociativeListItemToPathElement` in structured-merge-diff's `typed/helpers.go`.
 */
export function refuseKeyless(list: Node, item: Json, index: number, context: WriteContext): void {
  const { keys } = list;
  if (!keys || list.isUntyped || isUnknown(item)) return;
  if (isObjectInSet(list, item)) context.refuse({ at: [index], message: OBJECT_IN_SET });
  else if (item === null || (keys.length && keys.every((key) => keyValue(list, item, key) === undefined))) {
    context.refuse({
      code: 'required',
      at: [index],
      message: item === null ? 'is null' : `has no ${keys.join(' or ')}`,
    });
  }
}

/** An apply is refused if a list has two items with the same key. See structured-merge-diff's `typed/validate.go`. */
export function refuseRepeats(list: Node, items: Json[], context: WriteContext): void {
  if (items.length < 2 || (items.length === 2 && !sameItem(list, items[0]!, items[1]!))) return;
  const seen = new Set<string>();
  for (const item of items) {
    if (seen.size === seen.add(itemId(list, item)).size) {
      const mayBeSecret =
        list.secret || context.pair.wrapped || list.keys!.some((name) => list.item.member(name).secret);
      const key = mayBeSecret || list.keys!.length === 0 ? 'an item' : printStep(stepOf(list, item, 0));
      return context.refuse({ code: 'duplicate', message: `states ${key} twice in \`${list.name}\`` });
    }
  }
}
