import type { Pair } from '../input/pair.js';
import type { View } from '../model/embedded.js';
import { stepOf } from '../model/keys.js';
import type { Kind, Model } from '../model/model.js';
import type { Node } from '../model/node.js';
import { hidesKeys, rootViewOf } from '../model/secret-paths.js';
import type { RuleContext } from '../rule-api/context.js';
import type { Refusal } from '../rule-api/rule.js';
import type { Warning, WarningCode } from '../types.js';
import { oneLine } from '../values/escape.js';
import { isObject, type Json, type JsonObject } from '../values/json.js';
import { isPlainJson, MAX_DEPTH, MAX_VALUES, NOT_PLAIN_JSON } from '../values/limits.js';
import type { ListItem } from '../values/path-pattern.js';
import { printPath, type Step } from '../values/path.js';
import { holdsUnknown } from '../values/unknown.js';
import type { WriteRefusal } from './refusal.js';
import { ruleContextOf } from './rule-context.js';
import type { WriteSettings } from './settings.js';

/** One step of a path: a field name, or a list item with its index. */
export type Position = string | ListItem;

/** Counters and flags that the merge and defaulting collect as they walk the object. */
class Trace {
  /** How many values of the manifest differ literally from the live ones, whether or not they are drift. */
  rawDifferences = 0;
  /**
   * The objects within the manifest that contain such a value. Conflicts with other managers can arise only in these.
   */
  differing: Set<Json> | undefined = undefined;
  /** The manifest's keyed lists that have more than one item. They are checked for duplicate keys later. */
  keyedLists: [Node, Json[]][] | undefined = undefined;
  /** Whether the manifest omits a field that our manager used to set. */
  hasDropped = false;
  /** Whether `owned` has no record of the last write, and so cannot tell which fields were dropped. */
  lacksRecord = false;
  /** Whether defaulting has changed anything. */
  altered = false;
  /** Whether the manifest omits a value that Kubernetes set on create, so that the server would refuse a PUT of it. */
  needsCreate = false;
  /** How many lists and objects have been entered. */
  visited = 0;
  /** How many values a custom schema's defaults have added. */
  defaulted = 0;
  /** Whether the merge should look for a live value that the manifest does not state: see `unstated.ts`. */
  seeksUnstated = false;
  /** Whether that search also counts the defaults that pruning could change. */
  seeksPrunable = false;
  /** The text of the last-applied annotation, if that is what says which fields were ours. */
  recordText: string | undefined = undefined;
  recordSearches = 0;
  /** Whether the merge found an unstated value. It is `unless-derived` if a rule may yet fill it in, after the merge. */
  unstated: boolean | 'unless-derived' = false;

  /** Records an unstated value, and ends the search. */
  noteUnstated(): void {
    this.seeksUnstated = this.seeksPrunable = false;
    this.unstated = true;
  }
}

/** The warnings and refusals that the steps of one write collect for the caller. */
class Log {
  readonly warnings: Warning[] = [];
  readonly refusals: WriteRefusal[] = [];
  rootView: View | undefined = undefined;
  /** Secret values from outside the pair, whose copies a report must mask. */
  secretValues: Json[] | undefined = undefined;
}

const MAX_WARNINGS = 100;

/** The inputs of one simulated write, and the current path of the walk. Rules see only `forRules`. */
export class WriteContext {
  readonly kind: Kind;
  readonly desired: JsonObject;
  readonly live: JsonObject | undefined;
  /** Whether the manifest contains an unknown value. If so, it has already been copied as plain JSON. */
  readonly holdsUnknown: boolean;
  /** Whether the value being merged was derived from the live one, so that identical subtrees can be skipped. */
  readonly skipsShared: boolean;
  readonly trace = new Trace();
  /** The path from the root to the value that is being defaulted or checked. */
  readonly path: Position[] = [];
  private ruleContext: RuleContext | undefined = undefined;

  constructor(
    readonly model: Model,
    readonly pair: Pair,
    readonly settings: WriteSettings,
    /** Whether both objects are copies made by `toPlainPair`. */
    readonly isPlainJson: boolean,
    readonly log = new Log(),
    origin?: WriteContext,
  ) {
    this.kind = pair.kind;
    this.desired = pair.desired;
    this.live = pair.live;
    this.skipsShared = origin !== undefined;
    this.holdsUnknown = origin?.holdsUnknown ?? (isPlainJson && holdsUnknown(pair.desired));
  }

  /** A context for another step of the same write. Its warnings and refusals go to the same log. */
  derive(settings: WriteSettings, live = this.live): WriteContext {
    const pair = live === this.live ? this.pair : { ...this.pair, live };
    return new WriteContext(this.model, pair, settings, this.isPlainJson, this.log, this);
  }

  /** A context for a side calculation that is not part of the write. Its warnings and refusals are discarded. */
  aside(settings = this.settings, desired = this.desired): WriteContext {
    const pair = desired === this.desired ? this.pair : { ...this.pair, desired };
    return new WriteContext(this.model, pair, settings, this.isPlainJson, undefined, this);
  }

  get forRules(): RuleContext {
    return (this.ruleContext ??= ruleContextOf(this));
  }

  /**
   * The schema nodes that describe the whole object: its kind's, plus one that marks the fields which had a secret
   * wrapper.
   */
  get rootView(): View {
    return (this.log.rootView ??= rootViewOf(this.kind, this.pair.secretFields));
  }

  /** Prints the current path, or one below it, like a change's `field`. Keys that are part of a secret are left out. */
  field(...below: Position[]): string {
    let view = this.rootView;
    let secret = false;
    const steps: Step[] = [];
    for (const position of [...this.path, ...below]) {
      if (secret && hidesKeys(view)) break;
      const list = view[0]!;
      view = view.map((node) =>
        typeof position === 'string' ? node.member(position) : node.itemFor(position.item, position.index),
      );
      secret ||= view.some((node) => node.secret);
      if (typeof position === 'string') steps.push(position);
      else if (!list.keys?.length || !isObject(position.item)) steps.push(position.index);
      else if (secret || list.keys.some((key) => view.some((node) => node.member(key).secret)))
        steps.push({ key: {} });
      else steps.push(stepOf(list, position.item, position.index));
    }
    return printPath(steps);
  }

  warn(code: WarningCode, text: string): void {
    const message = oneLine(text);
    const { warnings } = this.log;
    if (warnings.length < MAX_WARNINGS && !warnings.some((warning) => warning.message === message))
      warnings.push({ code, message });
  }

  /** Records that the server refuses the value at the current path, or at the relative path `at`. */
  refuse({ code = 'invalid-value', at = [], message }: Refusal, disputed = false): void {
    const below = at.map((step) => (typeof step === 'string' ? step : { item: null, index: step }));
    const path = [...indexesOf(this.path), ...at];
    this.log.refusals.push({
      code,
      path,
      field: this.field(...below),
      message,
      ...(disputed && { disputed }),
    });
  }

  /** Remembers a keyed list of an apply, to be checked for duplicate keys later if a write turns out to be needed. */
  noteKeyedList(list: Node, items: Json[]): void {
    if (items.length > 1 && this.settings.applying && !list.isUntyped)
      (this.trace.keyedLists ??= []).push([list, items]);
  }

  /**
   * Counts one list or object of the input. Beyond the depth or size limit the diff restarts on copies, and the copying
   * reports the cause, such as a cycle.
   */
  enter(depth: number): void {
    if (depth >= MAX_DEPTH || ++this.trace.visited > MAX_VALUES / 4) this.restartUnlessPlain();
  }

  /** Throws the restart signal, unless both objects have been copied as plain JSON already. */
  restartUnlessPlain(): void {
    if (!this.isPlainJson) throw NOT_PLAIN_JSON;
  }

  /**
   * Restarts unless a value is plain JSON. Call it before any code that walks the whole value without a depth limit.
   */
  requirePlain(value: unknown): void {
    if (!this.isPlainJson && !isPlainJson(value)) throw NOT_PLAIN_JSON;
  }
}

/** A walk's path as field names and list indexes. */
export function indexesOf(path: readonly Position[]): (string | number)[] {
  return path.map((position) => (typeof position === 'string' ? position : position.index));
}
