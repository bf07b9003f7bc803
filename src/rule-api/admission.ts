import type { KindSchema } from '../schema/model.js';
import type { JsonObject } from '../values/json.js';
import type { RuleContext } from './context.js';

/** What is known of the cluster's configuration. A kind is written `group/Kind`, and objects have their defaults. */
export interface Cluster {
  /**
   * Whether the engine was given every object of this kind. Only then does a missing object mean that it does not
   * exist.
   */
  knows(kind: string): boolean;
  get(kind: string, name: string, namespace?: string): JsonObject | undefined;
  /** The objects of one namespace, or of a cluster-scoped kind, sorted by name. */
  list(kind: string, namespace?: string): readonly JsonObject[];
}

export interface AdmitContext extends RuleContext {
  readonly kind: KindSchema;
  /** The whole object as this rule receives it. It is plain JSON, and so faster to read than the draft. */
  readonly object: JsonObject;
  /** The whole object at the start of this round of admission. Selectors are matched against its labels. */
  readonly submitted: JsonObject;
  /** The whole object that a create or a replace sent. An apply over a live object has none. */
  readonly replacement: JsonObject | undefined;
  /**
   * Decodes and defaults a changed object, as the server does after each mutation. It returns undefined if a new value
   * has the wrong type, or is in a field that a built-in kind lacks.
   */
  decode(this: void, object: JsonObject): JsonObject | undefined;
  /**
   * Merges an apply configuration into a whole object. If the server would refuse that, it returns the reason as a
   * string.
   */
  mergeConfiguration(this: void, object: JsonObject, configuration: JsonObject): JsonObject | string;
  /** Asks to run once more if this rule or a later one changes the object, as `reinvocationPolicy: IfNeeded` does. */
  reinvoke(this: void): void;
  /** Adds an `admission` warning to the report. */
  warn(this: void, message: string): void;
  /** Tells the report to mask any copy of this object's secret values. Call it for a Secret that the rule reads. */
  conceal(this: void, source: JsonObject): void;
  /** Denies the write. The message is a whole sentence. */
  refuse(this: void, message: string): void;
}

/** An immer recipe: it edits the draft, or returns a new value. */
export type Recipe<T> = (draft: T, context: AdmitContext) => T | void;

/** The change that one cluster object, such as a LimitRange, makes to the object being admitted. */
export interface AdmissionStep<T = JsonObject> {
  /** One sentence that names the cluster's object, which `explain` shows. */
  readonly description: string;
  /**
   * Returns a changed copy, or its argument. Unless the step is a built-in plugin's, it must pass the copy through
   * `context.decode`.
   */
  admit(object: T, context: AdmitContext): T;
}

/** Admission that is configured by objects in the cluster. It is not called if the engine knows no cluster objects. */
export interface ClusterAdmission<T = JsonObject> {
  /**
   * The kinds that configure it. If a set contains an object of one of these kinds, admission uses the set's own
   * objects.
   */
  readonly reads: readonly string[];
  /**
   * Whether it is one of the server's own plugins. Those run again after a policy or webhook has changed the object,
   * and `context.desired` is then that changed object.
   */
  readonly isPlugin?: boolean;
  fromCluster(cluster: Cluster, context: RuleContext, kind: KindSchema): readonly AdmissionStep<T>[];
}
