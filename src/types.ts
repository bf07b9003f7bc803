import type { DriftErrorCode } from './values/errors.js';
import type { Json, JsonObject } from './values/json.js';
import type { Path } from './values/path.js';

/** Which write the manifest stands for: a replace, a forced apply by a new manager, a server-side apply, or `kubectl apply`. */
export type Mode = 'strict' | 'owned' | 'ssa-merge' | 'client-side';

/** A Kubernetes object: JSON from the API server, parsed YAML, or a value of `kubernetes-types` or `@kubernetes/client-node`. */
export type KubernetesObject = object;

/** A caller's type as JSON holds it: a `Date` of a typed client is text. */
type AsJson<T> = T extends Date ? string : T extends object ? { [Key in keyof T]: AsJson<T[Key]> } : T;

/** An object as the server stores it, typed as its manifest is. It always has the `metadata` and `spec` that its type declares. */
export type Stored<T = KubernetesObject> = [keyof T] extends [never]
  ? JsonObject
  : AsJson<T> & {
      [Key in keyof T & ('apiVersion' | 'kind' | 'metadata' | 'spec')]-?: AsJson<NonNullable<T[Key]>>;
    } & JsonObject;

export interface Resource {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
}

export type IgnoreRule = { group?: string; kind?: string; name?: string; namespace?: string } & (
  | {
      /** A change's `field`, with `*` for any step. It covers the subtree, by whole steps. */
      field: string;
      manager?: string;
    }
  | {
      field?: string;
      /** Matches only what this manager alone owns. */
      manager: string;
    }
);

export interface DiffOptions {
  /** Who writes the manifest. In `ssa-merge` it is `kubectl` unless given. */
  fieldManager?: string;
  /** The manifest as last written, from which `owned` and `client-side` learn what was dropped. `null` if there was none. */
  lastApplied?: KubernetesObject | null;
  /** The server's response to writing `lastApplied`, or to a dry run of it. It shows what admission does. */
  lastStored?: KubernetesObject | null;
  /** Former field managers, whose `managedFields` entries become those of `fieldManager` before the write. */
  takeOver?: readonly string[];
  /** For namespaced manifests that state none. */
  namespace?: string;
  ignore?: readonly IgnoreRule[];
  /** Also list, in `explained`, each raw difference that is no drift, and give changes their `admittedBy`. */
  explain?: boolean;
  revealSecrets?: boolean;
}

/** The options of `diffAll` or `planAll`. The objects of the last write are arrays, and pair by identity. */
export type SetOptions<Options = DiffOptions> = Omit<Options, 'lastApplied' | 'lastStored'> & {
  lastApplied?: readonly (KubernetesObject | null | undefined)[] | null;
  lastStored?: readonly (KubernetesObject | null | undefined)[] | null;
};

/** An entry of `managedFields`. */
export interface Manager {
  name: string;
  operation: string;
  time?: string;
  subresource?: string;
}

/** What differs at one place. A `move` holds both orders: each item's keys, or the items where they have none. */
export type Difference =
  | { op: 'add'; desired: Json }
  | { op: 'remove'; live: Json }
  | { op: 'replace' | 'move'; desired: Json; live: Json }
  | { op: 'unknown'; live?: Json };

export type Change = {
  /** In the stored object's terms: `data.x`, though the manifest said `stringData.x`. */
  path: Path;
  /** The path as the server prints it: `.spec.containers[name="app"].image`. The root is `.`. */
  field: string;
  /** Who wrote the live value. */
  managers: Manager[];
  /** The server would refuse this change: the object must be replaced. */
  immutable: boolean;
  /** What identifies the items around it in lists without keys, such as the `resources` of an RBAC rule. */
  context?: JsonObject;
  /** With `explain`: the steps of admission that make this value differ from what is sent, in the order in which they run. */
  admittedBy?: Pick<Explanation, 'rule' | 'description'>[];
} & Difference;

export interface Conflict {
  manager: string;
  operation: string;
  subresource?: string;
  path: Path;
  field: string;
}

export type WarningCode =
  | 'admission'
  | 'apply-refused'
  | 'feature-gate'
  | 'malformed-value'
  | 'unknown-field'
  | 'unknown-release'
  | 'no-schema'
  | 'no-managed-fields'
  | 'manager-owns-nothing'
  | 'client-side-apply'
  | 'not-ours'
  | 'keep-mark'
  | 'invalid-managed-fields'
  | 'invalid-last-applied'
  | 'no-last-applied'
  | 'invalid-ignore-rule'
  | 'rounded-number';

export interface Warning {
  code: WarningCode;
  message: string;
}

/** A raw difference that is no drift, and the rule that says so. */
export interface Explanation {
  path: Path;
  field: string;
  rule: string;
  description: string;
  desired?: Json;
  live?: Json;
}

/** What `formatReport` needs to know of a drifted object, beside its changes. */
export interface ReportHints {
  /** The workload's controller will replace its Pods. */
  rollsOut?: boolean;
  /** No server has stored the "live" object, so it is taken for an earlier revision of the manifest. */
  liveIsManifest?: boolean;
  /** In a new object, the members that its manifest does not state, each as field names and list indexes. */
  defaulted?: (string | number)[][];
  /** With `revealSecrets`: the top-level maps whose values are base64. */
  base64?: string[];
}

export interface DriftReport {
  mode: Mode;
  resource: Resource;
  /** `changes.length > 0` */
  drifted: boolean;
  /** What would bring live to the manifest; in `ssa-merge`, as if forced. */
  changes: Change[];
  conflicts: Conflict[];
  ignored: Change[];
  warnings: Warning[];
  /** Present with `explain: true`. */
  explained?: Explanation[];
  hints?: ReportHints;
}

/** One object of a set that could not be handled. */
export interface SetError {
  side: 'desired' | 'live';
  /** The position in the array that was passed. */
  index: number;
  resource?: Resource;
  code: DriftErrorCode;
  message: string;
}

export interface DriftSet {
  /** Whether any report is drifted, or there is an error. */
  drifted: boolean;
  /**
   * One for each manifest without an error, in order. A missing object has one `add` at the root. Then comes one, with
   * a `remove` at the root, for each orphan in `strict`, and in any mode for each orphan that is in `lastApplied`.
   */
  reports: DriftReport[];
  /** Manifests without a live object. */
  missing: Resource[];
  /** Live objects without a manifest, less those that a controller owns or that need none. */
  orphans: Resource[];
  errors: SetError[];
}

export interface PlanOptions extends DiffOptions {
  fieldManager: string;
  /** What to do with a live object that is not ours. `fail` unless given. */
  ifExists?: 'fail' | 'attach' | 'patch';
  /** From the caller's state: the object with this uid is ours. */
  uid?: string;
  /** Take conflicting fields. `strict` and `owned` do, unless patching. */
  force?: boolean;
  /** Delete and create where a change is immutable. */
  replace?: boolean;
  /** Let `replace` and `prune` delete what holds data, such as a claim, a Namespace or a CRD. */
  allowDataLoss?: boolean;
  /** `planAll` only: remove our own live objects that have no manifest. */
  prune?: boolean;
  /** `planAll` only: the options of one object, which override those of the set. */
  each?(this: void, resource: Resource): ObjectPlanOptions | undefined;
  /** `planAll` only: `prune` also reaches what the object with this uid controls. */
  owner?: string;
}

/** What `each` can say of one object. */
export type ObjectPlanOptions = Pick<
  PlanOptions,
  'uid' | 'ifExists' | 'replace' | 'force' | 'allowDataLoss' | 'takeOver'
>;

export interface PlanRequest {
  method: string;
  /** With the query, to be appended to the server's URL. */
  path: string;
  contentType: string;
  /** The JSON text to send. */
  body: string;
  /** Before the next request, poll the path without its query until it is 404, is found, or is `Established`. */
  waitFor?: 'gone' | 'exists' | 'established';
  /** For a dry run: go on only if the response has this status. */
  expect?: number;
  /** For a dry run: if it succeeds instead, send these in place of the plan's other requests. */
  otherwise?: PlanRequest[];
}

export type BlockedReason =
  'exists' | 'conflict' | 'immutable' | 'protected' | 'terminating' | 'invalid' | 'no-schema';

/** `predicted` is the stored object after the requests, typed as the manifest is. */
export type Plan<T = KubernetesObject> = { report: DriftReport } & (
  | { action: 'noop'; predicted?: undefined }
  | { action: 'blocked'; reason: BlockedReason; message: string; predicted?: undefined }
  | { action: 'unknown'; mayReplace: boolean; predicted: Stored<T> | null }
  | {
      action: 'create' | 'update' | 'adopt' | 'replace' | 'release';
      predicted: Stored<T>;
      requests: PlanRequest[];
    }
  | { action: 'delete'; predicted: null; requests: PlanRequest[] }
);

export interface PlanSet {
  /** In the order in which to send them. */
  plans: Plan[];
  errors: SetError[];
}

export interface SchemaOptions {
  /** CustomResourceDefinitions, or `List`s of them. */
  crds?: readonly KubernetesObject[];
  /** A cluster's `/openapi/v3/...` documents: one, an array, or an object of them by path. */
  openapi?: object;
  /** Such as `1.34` or `v1.34.3-eks`. */
  kubernetesVersion?: string;
}

/** What stands in a report for a secret value. */
export const MASKED = '(sensitive)';
