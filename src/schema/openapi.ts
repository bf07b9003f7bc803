import { DriftError } from '../values/errors.js';
import { dig, isObject, type JsonObject } from '../values/json.js';
import type { BundledSchemas } from './bundled.js';
import { groupOf, withoutGroup, type KindSchema, type Schema } from './model.js';
import { asResource } from './resolve.js';

const GVK = 'x-kubernetes-group-version-kind';

/** The documents of the `openapi` option. */
export function openApiDocuments(option: unknown): JsonObject[] {
  const isDocument = (value: unknown): value is JsonObject =>
    typeof dig(value, 'openapi') === 'string' || isObject(dig(value, 'components'));
  const documents: unknown[] | undefined = isDocument(option)
    ? [option]
    : typeof option === 'object' && option
      ? Object.values(option)
      : undefined;
  if (documents?.every(isDocument)) return documents;
  throw new DriftError(
    'invalid-schema',
    'openapi holds something other than OpenAPI v3 documents',
    'Pass what the server returns for /openapi/v3/apis/GROUP/VERSION.',
  );
}

function entriesOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

/** The group, version and kind of each schema that has them. */
function kindsIn(document: JsonObject): unknown[] {
  return entriesOf(dig(document, 'components', 'schemas')).flatMap(([, schema]) => dig(schema, GVK) ?? []);
}

export function kindNamesInOpenApi(document: JsonObject): string[] {
  return kindsIn(document)
    .map((gvk) => dig(gvk, 'kind'))
    .filter((name) => typeof name === 'string');
}

/** The apiVersions in which a document has a kind of this name. */
export function apiVersionsInOpenApi(document: JsonObject, kind: string): string[] {
  return kindsIn(document)
    .filter((gvk) => dig(gvk, 'kind') === kind)
    .map((gvk) =>
      [dig(gvk, 'group'), dig(gvk, 'version')].filter((part) => part && typeof part === 'string').join('/'),
    );
}

export function schemaFromOpenApi(
  document: JsonObject,
  apiVersion: string,
  kind: string,
  bundled: BundledSchemas,
): KindSchema | undefined {
  const group = groupOf(apiVersion);
  const version = withoutGroup(apiVersion);
  const isWanted = (gvk: unknown): boolean =>
    dig(gvk, 'kind') === kind && (dig(gvk, 'group') ?? '') === group && dig(gvk, 'version') === version;
  const schemas = dig(document, 'components', 'schemas');
  const schema = entriesOf(schemas).find(([, candidate]) => [dig(candidate, GVK)].flat().some(isWanted))?.[1];
  if (!schema) return undefined;
  const paths = entriesOf(document.paths)
    .filter(([, item]) => isWanted(dig(item, 'get', GVK)))
    .map(([path]) => path);
  const item = paths.find((path) => path.endsWith('/{name}') && !path.includes('/watch/'));
  return {
    apiVersion,
    kind,
    source: 'openapi',
    plural: item?.split('/').at(-2),
    namespaced: item?.includes('/{namespace}/'),
    hasStatus: item === undefined || paths.includes(`${item}/status`),
    // OpenAPI documents do not say whether the kind has a conversion webhook.
    relabels: false,
    schema: asResource(schema as Schema),
    resolve: (ref) =>
      bundled.resolve(ref) ?? (dig(schemas, ref.slice(ref.lastIndexOf('/') + 1)) as Schema | undefined),
  };
}
