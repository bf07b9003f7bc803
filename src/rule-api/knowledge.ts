import type { BundledData } from '../schema/model.js';
import type { Resource } from '../types.js';
import type { Json, JsonObject, Maybe } from '../values/json.js';
import type { PlanKnowledge } from './plan-knowledge.js';
import type { Rule } from './rule.js';

/** Describes a built-in kind whose API versions differ in more than `apiVersion`. */
export interface Conversion {
  readonly group: string;
  readonly kind?: string;
  /** The versions that have their own schema. The group's other versions differ only in `apiVersion`. */
  readonly distinct: readonly string[];
  /** Converts an object to another version, accurately enough to tell which of that version's fields change. */
  view?(object: JsonObject, apiVersion: string): JsonObject;
  /** Pairs of paths that mean the same in two versions. */
  readonly renamed?: readonly Readonly<Record<string, readonly string[]>>[];
  /** For each version, the paths that an apply does not prune while `managedFields` has an entry of another version. */
  readonly unpruned?: readonly Readonly<Record<string, readonly string[]>>[];
  /** Likewise, the objects from which such an apply prunes nothing for as long as the manifest states them. */
  readonly prunedOnlyWhole?: readonly Readonly<Record<string, readonly string[]>>[];
}

/** A field that admission or the kind's registry strategy changes after the field manager has processed a PUT. */
export interface LateField {
  readonly path: readonly string[];
  /** The value that the field manager sees if the request omits the field. */
  readonly unset?: Json;
}

/** All the Kubernetes-specific knowledge that `rules/` gives the engine. */
export interface Knowledge {
  readonly schemas: BundledData;
  readonly rules: readonly Rule[];
  /** The ids of the rules that run after all others, users' rules included. */
  readonly lastRules: readonly string[];
  readonly conversions: readonly Conversion[];
  /** The names of the field managers that are part of Kubernetes itself. */
  readonly systemManagers: readonly string[];
  /**
   * The kinds, as `group/Kind`, that are often created with only a name. They can lack `managedFields` even with
   * content.
   */
  readonly untracked: readonly string[];
  /** The names of the fields that the server allocates, and that a `prepare` rule carries over if a write omits them. */
  readonly allocatedFields: readonly string[];
  /** The names of the nested fields that a `rewrite` rule fills in where a manifest omits them. */
  readonly derivedFields: readonly string[];
  /** By `group/Kind`. */
  readonly lateFields: ReadonlyMap<string, readonly LateField[]>;
  readonly plans: PlanKnowledge;
  /** Whether a live object is expected to have no manifest, in a set that uses these kinds, given as `group/Kind`. */
  needsNoManifest(live: JsonObject, resource: Resource, usedKinds: ReadonlySet<string>): boolean;
  /** Whether text, such as an annotation, holds a serialized object with secret values. */
  holdsSecret(text: string): boolean;
  /** The secret values of an object of the named kind, in each spelling that a copy of one may have. */
  secretTexts(kindName: Maybe, object: JsonObject): string[];
  /** The fields to mask, as rule paths, if an object that names no kind may be of a secret one. */
  secretFieldsIfKindless(object: JsonObject): readonly string[] | undefined;
  /** The field whose change makes a controller replace the Pods of this object, whose kind is `group/Kind`. */
  rolloutField(kind: string, object: JsonObject): string | undefined;
  /** The fields that readers use to identify an item of a list without keys. */
  readonly identifyingFields: readonly string[];
  /**
   * Rewrites a manifest so that a later apply can prune its fields, such as by moving a Secret's `stringData` to
   * `data`.
   */
  prunable(manifest: JsonObject, kind: string): JsonObject;
}
