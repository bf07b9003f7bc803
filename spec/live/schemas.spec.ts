import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import bundled from '../../rules/generated/schemas.json' with { type: 'json' };
import { bundledFields, BundledSchemas } from '../../src/schema/bundled.js';
import { DEFAULT_RELEASE, SERVER_RELEASES } from './harness/binaries.js';
import { accepted } from './harness/client.js';
import { startServer } from './harness/server.js';

/** A server of one's own, in `KUBEBUILDER_ASSETS`, is the one release that `KUBE_VERSION` names. */
const RELEASES = process.env.KUBEBUILDER_ASSETS ? [DEFAULT_RELEASE] : Object.keys(SERVER_RELEASES);
const EVERY_BETA = ['--runtime-config=api/beta=true', '--feature-gates=AllBeta=true'];

/** How OpenAPI shows the types that it cannot tell apart, or names differently. */
const AS_PUBLISHED = {
  ResourceList: '{}Quantity',
  'meta/v1.FieldsV1': 'any',
  'apiextensions/v1.JSON': 'any',
  'apiextensions/v1.JSONSchemaPropsOrArray': '?apiextensions/v1.JSONSchemaProps',
  'apiextensions/v1.JSONSchemaPropsOrBool': '?apiextensions/v1.JSONSchemaProps',
  'apiextensions/v1.JSONSchemaPropsOrStringArray': '?apiextensions/v1.JSONSchemaProps',
};
const SCALAR = /\.(Quantity|IntOrString|Time|MicroTime|Duration|RawExtension)$/;

/** The tokens of the variant that holds in a release, if any does. */
function tokensIn(entry, minor) {
  const bound = (variant, name) => Number(new RegExp(` ${name}=(\\d+)`).exec(variant)?.[1] ?? minor);
  return entry
    .split(' | ')
    .find((variant) => bound(variant, 'since') <= minor && minor <= bound(variant, 'until'))
    ?.split(' ')
    .filter((token) => !/^(since|until)=/.test(token));
}

function typeName(ref) {
  const [group, version, name] = ref.split('.').slice(-3);
  return SCALAR.exec(ref)?.[1] ?? `${group}/${version}.${name}`;
}

const refOf = (schema) => (schema.allOf?.[0] ?? schema).$ref;
const elementOf = (schema) => schema.items ?? schema.additionalProperties;

function expressionOf(schema) {
  if (refOf(schema)) return AS_PUBLISHED[typeName(refOf(schema))] ?? typeName(refOf(schema));
  if (elementOf(schema)) return (schema.items ? '[]' : '{}') + expressionOf(elementOf(schema));
  if (schema.type === 'integer') return schema.format;
  return schema.format === 'byte' ? 'bytes' : schema.type;
}

/** The keys that apply merges by: none for a set, and undefined for an atomic list. */
function keysOf(schema) {
  const listType = schema['x-kubernetes-list-type'];
  if (listType) return { set: [], map: schema['x-kubernetes-list-map-keys'] }[listType];
  if (!schema.items || !schema['x-kubernetes-patch-strategy']?.includes('merge')) return undefined;
  return [schema['x-kubernetes-patch-merge-key'] ?? []].flat();
}

/** The server's structs that `roots` lead to, in the notation, and the default of each field. */
function publishedTypes(schemas, roots) {
  const isAtomic = (schema) =>
    !schema.items &&
    (schema['x-kubernetes-map-type'] ?? schemas.get(expressionOf(schema))?.['x-kubernetes-map-type']) ===
      'atomic';
  const types = {};
  const keyFields = new Set();
  const visit = (name) => {
    if (name in types || !(name in bundled.types)) return;
    types[name] = {};
    for (const [field, schema] of Object.entries(schemas.get(name)?.properties ?? {})) {
      const expression = expressionOf(schema);
      const inner = expression.replace(/^[[\]{}?]+/, '');
      const keys = keysOf(schema);
      types[name][field] = [
        expression,
        isAtomic(schema) && 'atomic',
        elementOf(schema) && isAtomic(elementOf(schema)) && 'atomic-items',
        keys && (keys.length > 0 ? `keys=${keys}` : 'set'),
      ].filter(Boolean);
      for (const key of keys ?? []) keyFields.add([inner, key]);
      visit(inner);
    }
  };
  roots.forEach(visit);
  return { types, keyFields: [...keyFields] };
}

describe.each(RELEASES)('the bundled schemas against a %s server', (release) => {
  const minor = Number(release.split('.')[1]);
  const kinds = {};
  let server, schemas, published;

  beforeAll(async () => {
    server = await startServer({ release, flags: EVERY_BETA });
    const documents = await server.openapi();
    const components = Object.values(documents).flatMap((document) =>
      Object.entries(document.components.schemas ?? {}),
    );
    schemas = new Map(components.map(([name, schema]) => [typeName(name), schema]));
    for (const path of Object.keys(documents)) {
      const { groupVersion, resources } = accepted(await server.send('GET', `/${path}`));
      const isKind = (kind) => (schema) =>
        schema['x-kubernetes-group-version-kind']?.some(
          (id) => id.kind === kind && [id.group, id.version].filter(Boolean).join('/') === groupVersion,
        );
      for (const { name, kind, namespaced } of resources.filter(({ name }) => !name.includes('/'))) {
        kinds[`${groupVersion} ${kind}`] = [
          [...schemas].find(([, schema]) => isKind(kind)(schema))[0],
          name,
          namespaced && 'namespaced',
          resources.some((other) => other.name === `${name}/status`) && 'status',
        ].filter(Boolean);
      }
    }
    published = publishedTypes(
      schemas,
      Object.values(kinds).map(([name]) => name),
    );
  });
  afterAll(() => server?.stop());

  it('has the same kinds, with their plural, scope and status', () => {
    const ours = Object.entries(bundled.kinds).flatMap(([apiVersion, entries]) =>
      Object.entries(entries).map(([kind, entry]) => [`${apiVersion} ${kind}`, tokensIn(entry, minor)]),
    );
    expect(Object.fromEntries(ours)).toEqual(kinds);
  });

  it('has the same fields, with their types, list keys and atomicity', () => {
    const comparable = (entry) =>
      tokensIn(entry, minor)
        ?.filter((token) => !/^(pointer|always|omitzero|(default|patch|patch-key)=.*)$/.test(token))
        .map((token) => AS_PUBLISHED[token] ?? token);
    const ours = Object.keys(published.types).map((name) => [
      name,
      Object.fromEntries(
        [...bundledFields(bundled, name)].map(([field, entry]) => [field, comparable(entry)]),
      ),
    ]);
    expect(ours.length).toBeGreaterThan(400);
    expect(Object.fromEntries(ours)).toEqual(published.types);
  });

  it('expands to the same patch strategies and merge keys', () => {
    const patchMarkers = (schemaOf) =>
      Object.keys(published.types).flatMap((name) =>
        Object.entries(schemaOf(name)?.properties ?? {})
          .map(([field, schema]) => [
            `${name}.${field}`,
            [schema['x-kubernetes-patch-strategy'], schema['x-kubernetes-patch-merge-key']],
          ])
          .filter(([, markers]) => markers.some(Boolean)),
      );
    const theirs = patchMarkers((name) => schemas.get(name));
    const ours = patchMarkers(new BundledSchemas(bundled, minor).resolve);
    expect(theirs.length).toBeGreaterThan(50);
    expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
  });

  it('has the same default for each list key', () => {
    expect(published.keyFields.length).toBeGreaterThan(40);
    for (const [name, key] of published.keyFields) {
      const ours = tokensIn(bundledFields(bundled, name).get(key), minor).find((token) =>
        token.startsWith('default='),
      );
      const theirs = JSON.stringify(schemas.get(name).properties[key].default);
      expect.soft(ours?.slice('default='.length), `${name}.${key}`).toBe(theirs);
    }
  });
});
