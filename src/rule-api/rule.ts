import type { KindSchema, Schema } from '../schema/model.js';
import type { Json, JsonObject, Scalar } from '../values/json.js';
import type { ClusterAdmission, Recipe } from './admission.js';
import type { CheckContext, IgnoreContext, PrepareContext, RuleContext, Transition } from './context.js';

/** The values that a rule applies to. `path` selects a field below them, in the syntax of a change's `field`. */
export type Target = { path?: string } & (
  | {
      /** A bundled type wherever it appears: `core/v1.Container`, or `core.Container` for every version. */
      type: string;
    }
  | {
      /** Whole objects of this kind, or of any with `*`. */
      kind: string;
      /** Any group unless given. The core group is `''`. */
      group?: string;
      /** Narrows the target by what is known of the kind. */
      if?: (kind: KindSchema) => boolean;
    }
  | {
      /** Every value of a custom schema that passes the test. */
      where: (schema: Schema) => boolean;
    }
);

/** Handles a scalar that can be written in several equivalent ways, such as a quantity. */
export interface Codec {
  /** What a well-formed value is, for messages: `a quantity such as 500m`. */
  readonly expects: string;
  accepts(value: Scalar): boolean;
  /** Gives equal results for accepted values that mean the same. */
  meaning(value: Scalar): string | number;
  /** The canonical form in which the server stores an accepted value. Without this, the value is stored as written. */
  stored?(value: Scalar): Scalar;
}

/**
 * Why a write leaves the live value in place:
 * - `unstated`: the server carries it over when a write leaves it out, as it does a Service's `clusterIP`.
 * - `created`: Kubernetes sets it once, and refuses a replace that leaves it out, as with a Job's selector.
 * - `restored`: a replace drops it, but Kubernetes wrote it, so it is not drift while the manifest leaves it out.
 * - `bookkeeping`: as `restored`, and it is not drift even where the manifest states another value.
 * - `always`: a create sets it, and the server ignores any update to it.
 * - `readOnly`: both `always` and `bookkeeping`. It is no part of a manifest's content.
 * - `unowned`: it is the server's alone, as `status` is. No manager owns it, and no diff compares it.
 */
export type KeepReason =
  'unstated' | 'created' | 'restored' | 'bookkeeping' | 'always' | 'readOnly' | 'unowned';

/** A value that Kubernetes writes itself. */
export interface Keep<T = Json> {
  reason: KeepReason;
  /**
   * Whether Kubernetes, rather than a user, set this live value. Without it, every live value at the target is kept.
   */
  if?(live: T, context: RuleContext): boolean;
  /**
   * What a new object gets here. A constant is used where the manifest has no value and `if` accepts it. A function
   * gets the manifest's value, and returns the one that is stored. Where the target is a list's items, the
   * function gets the list and returns an item to append, and a constant is appended unless `if` accepts some item.
   */
  initial?: Json | ((desired: never, context: RuleContext) => unknown);
  /**
   * Whether the server sets it before webhooks and policies run, as its admission plugins do. Otherwise they do not see
   * it, unless the request has it.
   */
  beforeWebhooks?: boolean;
}

/** How the two sides are compared. Only a codec's `stored` changes a prediction. */
export interface Comparison<T = Json> {
  codec?: Codec;
  /** The order of the list's items is not drift. */
  unordered?: boolean;
  /** Both sides are compared as this bundled type, with its defaults and list keys. */
  asType?: string;
  /** Both sides are compared in the form that this returns. `undefined` counts as absent. */
  normalize?(value: T): Json | undefined;
  /** The name of a sibling field that is an alias of this one, as `stringData` is of a Secret's `data`. */
  alias?: string;
  /** Describes a likely mistake behind a changed value, for a warning. The text follows the field's name. */
  hint?(desired: T, live: T): string | undefined;
  /** Says why a changed value looks rewritten by admission, for a warning. The text follows the word "since". */
  rewritten?(this: void, desired: T, live: T): string | undefined;
}

/** The feature gate without which the server drops a field. */
export interface Gate {
  name: string;
  /** The first release that has the gate on by default. */
  since?: string;
  /** A later release that has it off again. */
  offAgain?: string;
  /** A still later release from which it is on again. */
  onAgain?: string;
  /** What the server stores instead while the gate is off. */
  otherwise?: Scalar;
}

export type RefusalCode =
  | 'unknown-field'
  | 'wrong-type'
  | 'required'
  | 'not-in-enum'
  | 'invalid-quantity'
  | 'invalid-name'
  | 'invalid-value'
  | 'duplicate'
  | 'immutable'
  | 'not-checked';

/** One reason why the server refuses a value. */
export interface Refusal {
  /**
   * Text that follows the field's name, such as `must be positive`, or a whole sentence. It must not quote the value.
   */
  message: string;
  /** The path from the checked value to the invalid one, as field names and list indexes. */
  at?: readonly (string | number)[];
  /** `invalid-value` unless given. `not-checked` refuses nothing: it names a check that could not run. */
  code?: RefusalCode;
}

/** A string is the message of a refusal. `undefined`, `false` and an empty array accept the value. */
export type CheckResult = string | Refusal | readonly CheckResult[] | undefined | false;

/** A target and the effects that apply to it. The effects are listed in the order in which a write runs them. */
export interface Clause<T = JsonObject> {
  on: Target | readonly Target[];
  /** Values that Kubernetes wrote into the live object, and that a write leaves in place. */
  keep?: KeepReason | Keep<T>;
  /**
   * Defaults for unset fields, in both the manifest and the live object. A function receives the object before
   * defaulting.
   */
  defaults?: Record<string, Json | ((object: T, context: RuleContext) => unknown)>;
  /** What the server does to the value on every write and read. It is idempotent, and returns a copy or its argument. */
  rewrite?(value: T, context: RuleContext): T;
  gate?: Gate;
  /**
   * What mutating admission does to a write, as an immer recipe. It never runs on the live object, and its result is
   * defaulted again.
   */
  admit?: Recipe<T> | ClusterAdmission<T>;
  /** What the server does to a whole object after admission, as its registry strategy does. It returns a copy or its argument. */
  prepare?(object: T, context: PrepareContext): T;
  /** Why the server refuses the value, if it does. */
  check?(value: T, context: CheckContext<T>): CheckResult;
  /**
   * Marks a value that the server decodes but does not validate, so no built-in `check` refuses it or anything inside
   * it. With the answer `'if-live-fails'`, that holds only if the live value is invalid already. `schemaOf` calls the
   * function without a `value`.
   */
  unchecked?: true | ((context: CheckContext<T>, value?: T) => boolean | 'if-live-fails');
  /**
   * Whether the server refuses an update that changes anything at or below the target, even though a create would
   * succeed.
   */
  immutable?: true | ((change: Transition<T>) => boolean);
  compare?: Comparison<T>;
  /** Reports mask the value, and all below it. */
  secret?: boolean;
  /**
   * Returns the fields whose changes are reported under `ignored`, as paths from the object's root, like an ignore
   * rule's.
   */
  ignore?(context: IgnoreContext): readonly string[];
}

export type Effect = Exclude<keyof Clause, 'on'>;

interface Described {
  /** Lower-case words joined by hyphens. */
  readonly id: string;
  /** One sentence, which `explain` shows. */
  readonly description: string;
  /** The source file or function that the rule models, such as `pkg/apis/apps/v1/defaults.go`. */
  readonly source?: string;
}

export interface Rule extends Described {
  readonly clauses: readonly Clause<Json>[];
}

/** A rule with one clause, or with several. */
export type RuleDefinition<T = JsonObject> = Described & (Clause<T> | { clauses: readonly Clause<Json>[] });
