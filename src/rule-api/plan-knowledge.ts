import type { KindSchema } from '../schema/model.js';
import type { Resource } from '../types.js';
import type { Json, JsonObject } from '../values/json.js';

/**
 * A kind, such as a Namespace or a CRD, whose objects must exist before their dependents. Deleting one deletes them
 * too.
 */
export interface Prerequisite {
  readonly waitFor?: 'established';
  /** A key that identifies one object of this kind. */
  keyOf(object: JsonObject): string;
  /** The key of the object of this kind that a resource depends on. */
  keyFor(resource: Resource): string;
  /** Whether Kubernetes creates the resource by itself, soon after its prerequisite is created. */
  creates?(resource: Resource): boolean;
}

/** A label or annotation that forbids deleting its object. */
export interface KeepMark {
  readonly path: readonly string[];
  /** The text that names it in a message. */
  readonly description: string;
}

/** Why a delete is not safe. */
export interface Hazard {
  /** The text that completes "deleting it would" or "replacing it would". */
  readonly effect: string;
  /** A sentence that says how to achieve the same result without the loss, if that is possible. */
  readonly safeWay?: string;
}

/** A value that only one object in the cluster can have, such as a node port. */
export interface Reservation {
  /** Two reservations conflict if they have the same id. */
  readonly id: string;
  /** Field names and list indexes. */
  readonly path: readonly (string | number)[];
  /**
   * The text that names the value in a message. It is set only if a dry run does not check that the value is available.
   */
  readonly unchecked?: string;
}

/** How a kind is replaced when its dependents must outlive the delete. */
export interface Orphaning {
  /** If the new object could not adopt the old one's dependents: the reason, and the manual steps to take instead. */
  cannotAdopt(live: JsonObject, created: JsonObject): { problem: string; remedy: string } | undefined;
  /** Any harm that the new object would do to those dependents, beyond what an in-place update would do. */
  hazard(updated: JsonObject, created: JsonObject): Hazard | undefined;
}

/** An object's position in the order of a set's plans. Lower stages are sent first. */
export interface Stages {
  readonly write: number;
  readonly removal: number;
  /** Whether its removal must finish before the next plan is sent. */
  readonly awaitsRemoval?: boolean;
}

/** The Kubernetes-specific knowledge that plans need. `kind` is `group/Kind`, and objects may be malformed. */
export interface PlanKnowledge {
  readonly prerequisites: ReadonlyMap<string, Prerequisite>;
  readonly orphaning: ReadonlyMap<string, Orphaning>;
  /** The fields that conventionally name an item of a list without keys, most specific first. */
  readonly itemNames: readonly string[];
  /** The field that the `scale` subresource writes, unless a CRD names another. */
  readonly replicasField: string;
  /**
   * Adds to the manifest what Kubernetes appended to its values on create, if the server refuses an update without it.
   */
  completed(kind: string, manifest: JsonObject, live: JsonObject): JsonObject;
  keepMarks(object: JsonObject): readonly KeepMark[];
  /** The data that a delete destroys. For a replace, `successor` is the object that is then created. */
  dataLoss(kind: string, live: JsonObject, successor?: JsonObject): Hazard | undefined;
  /** The data that an update, if it were possible, would keep, and that the new object of a replace does not hold. */
  lostByRecreating(kind: string, updated: JsonObject, created: JsonObject): Hazard | undefined;
  reservations(kind: string, object: JsonObject): readonly Reservation[];
  /** The JSON Patch to try before a replace, where the server would fail on the whole update and not refuse it. */
  trialPatch(kind: string, live: JsonObject, created: JsonObject): Json[] | undefined;
  stagesOf(kind: KindSchema & { readonly id: string }): Stages;
}
