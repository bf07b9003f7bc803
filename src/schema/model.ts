import type { Json } from '../values/json.js';

/**
 * The one schema model: OpenAPI v3 as Kubernetes uses it. CRDs and a cluster's documents are in this form
 * already, and the bundled data expands to it.
 */
export interface Schema {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  type?: string;
  format?: string;
  pattern?: string;
  nullable?: boolean;
  default?: Json;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-map-type'?: string;
  /** How a strategic merge patch treats the field: `merge`, `retainKeys`, `merge,retainKeys` or `replace`. */
  'x-kubernetes-patch-strategy'?: string;
  /** The key by which a strategic merge patch merges the list. Without one, it merges a list of scalars by value. */
  'x-kubernetes-patch-merge-key'?: string;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-embedded-resource'?: boolean;
  'x-kubernetes-validations'?: {
    rule?: string;
    message?: string;
    messageExpression?: string;
    reason?: string;
    fieldPath?: string;
    optionalOldSelf?: boolean;
  }[];
  /**
   * How the Go field is declared, which determines how zero values and `null` are stored. Only bundled schemas have it.
   */
  'x-go'?: GoField;
}

export interface GoField {
  /** A list item or map value, rather than a field of a struct. */
  element?: boolean;
  pointer?: boolean;
  /** The field lacks `omitempty`, so it is always serialized. */
  always?: boolean;
  omitzero?: boolean;
  /** The value assumed for this field when it is a merge key that an item lacks. */
  keyDefault?: Json;
}

/** One version of one kind. */
export interface KindSchema {
  apiVersion: string;
  kind: string;
  source: 'bundled' | 'crd' | 'openapi' | 'none';
  /** For a kind without a schema: whether it is a built-in kind, in a version that is not bundled. */
  isBuiltIn?: boolean;
  plural?: string;
  namespaced?: boolean;
  /** Whether `status` is a subresource. */
  hasStatus: boolean;
  /** The field that a CRD's scale subresource reads, such as `.spec.replicas`. */
  replicasPath?: string;
  /** Whether the server converts it to other versions by changing `apiVersion` alone. */
  relabels: boolean;
  /** Every apiVersion that the kind's CRD lists. */
  crdVersions?: readonly string[];
  /** The apiVersion in which the CRD stores objects, if that is another one and no webhook converts. */
  storedAs?: string;
  schema: Schema;
  /** The schema that a `$ref` names. Names of bundled types, such as `meta/v1.ObjectMeta`, always resolve. */
  resolve(ref: string): Schema | undefined;
}

/** The type of `rules/generated/schemas.json`. `tools/generate/README.md` describes the notation of its strings. */
export interface BundledData {
  /** Minor releases, oldest first. */
  releases: number[];
  /** By apiVersion, then kind. */
  kinds: Record<string, Record<string, string>>;
  /** By type name. The fields of a type are one string, which is cheap to load, and `bundledFields` reads it. */
  types: Record<string, string>;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

/** The version of `group/version`, or the kind of `group/Kind`. */
export function withoutGroup(text: string): string {
  return text.slice(text.indexOf('/') + 1);
}
