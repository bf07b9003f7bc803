import type { Json } from '../values/json.js';
import type { BundledData, GoField, KindSchema, Schema } from './model.js';

const PRIMITIVES: Record<string, Schema> = {
  string: { type: 'string' },
  int32: { type: 'integer', format: 'int32' },
  int64: { type: 'integer', format: 'int64' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  bytes: { $ref: 'Bytes' },
  any: { 'x-kubernetes-preserve-unknown-fields': true },
};

/** Types with a custom JSON encoding. They have names so that rules can target them. */
const ENCODED: Record<string, Schema> = {
  Bytes: { type: 'string', format: 'byte' },
  Duration: { type: 'string' },
  IntOrString: { 'x-kubernetes-int-or-string': true },
  MicroTime: { type: 'string', format: 'date-time' },
  Quantity: { 'x-kubernetes-int-or-string': true, format: 'quantity' },
  RawExtension: { 'x-kubernetes-preserve-unknown-fields': true, 'x-kubernetes-map-type': 'atomic' },
  ResourceList: { type: 'object', additionalProperties: { $ref: 'Quantity', 'x-go': { element: true } } },
  Time: { type: 'string', format: 'date-time' },
};

/** The words of an entry for some releases, and the values of those that are written `name=value`. */
interface Variant {
  words: string[];
  flags: Record<string, string | undefined>;
}

function parseVariant(text: string): Variant {
  const words = text.split(' ');
  const flags: Variant['flags'] = {};
  for (const word of words) {
    const equals = word.indexOf('=');
    if (equals > 0) flags[word.slice(0, equals)] = word.slice(equals + 1);
  }
  return { words, flags };
}

function expand(expression: string, atomicItems = false): Schema {
  const wrapper = expression.slice(0, 2);
  if (wrapper !== '[]' && wrapper !== '{}') return { ...(PRIMITIVES[expression] ?? { $ref: expression }) };
  const element: Schema = { ...expand(expression.slice(2)), 'x-go': { element: true } };
  if (atomicItems) element['x-kubernetes-map-type'] = 'atomic';
  return wrapper === '[]'
    ? { type: 'array', items: element }
    : { type: 'object', additionalProperties: element };
}

/**
 * A `departed` field is one that the newest release has removed. It is still accepted, but gets no zero value when
 * unset.
 */
function expandField({ words, flags }: Variant, departed: boolean): Schema {
  const schema = expand(words[0]!, words.includes('atomic-items'));
  const go: GoField = {
    pointer: departed || words.includes('pointer'),
    always: !departed && words.includes('always'),
    omitzero: words.includes('omitzero'),
  };
  const { keys, default: keyDefault, patch: patchStrategy, 'patch-key': patchKey } = flags;
  if (keyDefault) go.keyDefault = JSON.parse(keyDefault) as Json;
  if (keys) schema['x-kubernetes-list-map-keys'] = keys.split(',');
  if (keys || words.includes('set')) schema['x-kubernetes-list-type'] = keys ? 'map' : 'set';
  if (words.includes('atomic')) schema['x-kubernetes-map-type'] = 'atomic';
  if (patchStrategy) schema['x-kubernetes-patch-strategy'] = patchStrategy;
  if (patchKey) schema['x-kubernetes-patch-merge-key'] = patchKey;
  schema['x-go'] = go;
  return schema;
}

/** `core/v1.Container` without its version: `core.Container`. */
export function inEveryVersion(type: string): string {
  return type.replace(/\/v[a-z\d]+\./, '.');
}

/** The bundled types, of any release, that a name refers to. The name may omit the API version. */
export function bundledTypeNames({ types }: BundledData, name: string): string[] {
  if (Object.hasOwn(ENCODED, name) || Object.hasOwn(types, name)) return [name];
  return Object.keys(types).filter((type) => inEveryVersion(type) === name);
}

/** The text of each field of a bundled type, by the field's name. An unknown type has no fields. */
export function bundledFields({ types }: Pick<BundledData, 'types'>, type: string): Map<string, string> {
  const fields = new Map<string, string>();
  if (!Object.hasOwn(types, type) || !types[type]) return fields;
  for (const entry of types[type].replaceAll('~', type.slice(0, type.indexOf('.') + 1)).split('; ')) {
    const colon = entry.indexOf(':');
    fields.set(entry.slice(0, colon), entry.slice(colon + 2));
  }
  return fields;
}

/** The built-in kinds of one minor release or, without one, of all releases at once. Types expand on first use. */
export class BundledSchemas {
  private readonly types = new Map<string, Schema>(Object.entries(ENCODED));

  constructor(
    private readonly data: BundledData,
    private readonly minor: number | undefined,
  ) {}

  find(apiVersion: string, kind: string): KindSchema | undefined {
    const kinds = Object.hasOwn(this.data.kinds, apiVersion) ? this.data.kinds[apiVersion]! : {};
    const words = Object.hasOwn(kinds, kind) ? this.variant(kinds[kind]!)?.words : undefined;
    if (!words) return undefined;
    return {
      apiVersion,
      kind,
      source: 'bundled',
      plural: words[1],
      namespaced: words.includes('namespaced'),
      hasStatus: words.includes('status'),
      relabels: true,
      schema: { $ref: words[0] },
      resolve: this.resolve,
    };
  }

  /** For a name that starts with `?`, an object has that struct's schema, and any other value is opaque. */
  readonly resolve = (name: string): Schema | undefined => {
    let schema = this.types.get(name);
    if (schema) return schema;
    if (name.startsWith('?')) schema = { properties: this.resolve(name.slice(1))?.properties };
    else if (Object.hasOwn(this.data.types, name)) {
      const properties: Record<string, Schema> = {};
      for (const [field, text] of bundledFields(this.data, name)) {
        const variant = this.variant(text);
        if (variant)
          properties[field] = expandField(
            variant,
            this.minor === undefined && variant.flags.until !== undefined,
          );
      }
      schema = { type: 'object', properties };
    } else return undefined;
    this.types.set(name, schema);
    return schema;
  };

  private variant(text: string): Variant | undefined {
    const { minor } = this;
    const variants = text.split(' | ').map(parseVariant);
    if (minor === undefined) return variants.at(-1);
    return variants.findLast(
      ({ flags: { since = minor, until = minor } }) => Number(since) <= minor && minor <= Number(until),
    );
  }
}
