import { lastWriteOf } from '../input/last-write.js';
import { withIdentity, type Pair } from '../input/pair.js';
import { toPlainPair } from '../input/plain-pair.js';
import type { Entry } from '../managed-fields/entries.js';
import { KUBECTL } from '../managed-fields/last-applied.js';
import type { Model } from '../model/model.js';
import type { PrepareContext, RuleContext } from '../rule-api/context.js';
import type { DiffOptions, Mode } from '../types.js';
import { dig, extended, type Json, type JsonObject, type Writable } from '../values/json.js';
import { admit, admittersOf, NO_ADMISSIONS, type Admission } from './admit.js';
import { checkApply, entriesForApply } from './apply-entries.js';
import { runChecks } from './check.js';
import { sentByKubectl } from './client-side/apply.js';
import { WriteContext } from './context.js';
import { throughStorageVersion, unreadableEntry } from './custom-versions.js';
import { withInitialValues } from './initial-values.js';
import { replayOf } from './last-admission.js';
import type { Pruning } from './prune.js';
import { ruleContextOf } from './rule-context.js';
import { runRule } from './run-rule.js';
import { DIFF, forCreate, type WriteSettings } from './settings.js';
import { refuseRepeats } from './shape.js';
import { defaultLive, defaultManifest, isSameStored, mergeAndDefault, type Stages } from './stored-form.js';
import { applyPruning, ownedPruner, type Pruner } from './what-to-prune.js';

/** Which write to model. */
export interface WriteRequest {
  readonly mode: Mode;
  readonly options: DiffOptions;
  readonly settings: WriteSettings;
  /** Whether both objects are copies made by `toPlainPair`. A prediction needs that. */
  readonly isPlainJson: boolean;
  /** Whether the `check` rules run on the whole result, only on what the write changes, or not at all. */
  readonly checks: 'all' | 'changes' | 'none';
}

/** What a write does. Its warnings and refusals are in the context's log. */
export interface WriteResult extends Omit<Stages, 'before'> {
  readonly context: WriteContext;
  /** The manifest or, in `client-side`, the whole object that kubectl's patch makes. */
  readonly sent: JsonObject;
  /** The live object in stored form. A create has none. */
  readonly before: JsonObject | undefined;
  readonly operation: RuleContext['operation'];
  /** In `ssa-merge`, the entries of `managedFields` that the apply starts from. */
  readonly entries: Entry[] | undefined;

  /** The rules that changed the object during admission. */
  readonly admissions: readonly Admission[];
}

/**
 * Models one write as the API server runs it: merge, prune, default, admit, prepare, validate. This is the one model
 * behind diff, predict, plan and validate. See `pkg/endpoints/handlers/{create,update,patch}.go` in k8s.io/apiserver.
 */
export function simulateWrite(model: Model, pair: Pair, request: WriteRequest): WriteResult {
  const { mode, options, settings, checks } = request;
  let context = new WriteContext(
    model,
    options.lastStored ? extended(pair, { hasLastStored: true }) : pair,
    pair.live ? settings : forCreate(settings),
    request.isPlainJson,
  );
  if (pair.live && (settings.predicting || admitsOverHandWritten(context, pair.live)))
    context = context.derive(settings, withIdentity(defaultLive(context, pair.live), pair.resource));
  const { live, trace } = context;

  let entries: Entry[] | undefined;
  let pruning: Pruning | Pruner | undefined;
  if (live && mode === 'ssa-merge') {
    const manager = options.fieldManager ?? KUBECTL;
    entries = entriesForApply(context, live);
    checkApply(context, manager, entries);
    // A read adds the defaults of the storage version alone.
    const unreadable = unreadableEntry(
      context,
      entries,
      context.kind.storedAs ? pair.live! : live,
      context.desired,
    );
    if (unreadable) context.refuse(unreadable);
    pruning = applyPruning(context, manager, entries);
  } else if (live && mode === 'owned') {
    const pruner = ownedPruner(context, live, options);
    pruning = settings.predicting ? pruner?.() : pruner;
    trace.lacksRecord = !pruner && options.fieldManager === undefined && options.lastApplied === undefined;
    trace.seeksPrunable = typeof pruning === 'function';
    trace.seeksUnstated = trace.seeksPrunable || (trace.lacksRecord && !settings.predicting);
  }

  const sent = mode === 'client-side' ? sentByKubectl(context, options) : context.desired;
  const merging = mode === 'client-side' ? context.derive(context.settings) : context;
  const stages = live ? mergeAndDefault(merging, sent, live, pruning) : create(context, sent);
  const { before, merged } = stages;
  let { after } = stages;
  const isNew = !live || (mode === 'strict' && (trace.needsCreate || pair.isRecreated === true));
  const operation = isNew ? 'CREATE' : 'UPDATE';

  let admissions = NO_ADMISSIONS;
  // A diff reports a missing object as the client would send it, so admission does not run.
  if (live || settings.predicting) {
    const replay = options.lastStored ? rememberedAdmission(context, options) : undefined;
    admissions = admit(context, { before, after }, { sent, pruning }, operation, replay);
    after = admissions.at(-1)?.after ?? after;
    if (after !== before || isNew) after = prepare(context, after, before, operation, admissions.length > 0);
  }

  // In `owned`, an object that is in sync needs no write, so nothing can be refused.
  if (trace.keyedLists && (after !== before || settings.tracksOwnership))
    for (const [list, items] of trace.keyedLists) refuseRepeats(list, items, context);
  if (checks === 'all' || (checks === 'changes' && after !== before))
    runChecks(context, before, after, checks === 'changes');
  // Validation sees the object before it is stored, so `validate` stops short of this.
  if (context.kind.storedAs && !settings.strictFields && (settings.predicting || (live && after !== before)))
    after = throughStorageVersion(context, after);
  return { context, sent, before, merged, after, operation, entries, admissions };
}

/** The write of a `strict` diff without options. */
export function simulateReplace(model: Model, pair: Pair, isPlainJson: boolean): WriteResult {
  return simulateWrite(model, pair, {
    mode: 'strict',
    options: {},
    settings: DIFF.strict,
    isPlainJson,
    checks: 'none',
  });
}

/** A diff defaults live only where it differs, but admission reads the whole object. One without a uid may lack its defaults. */
function admitsOverHandWritten(context: WriteContext, live: JsonObject): boolean {
  const isAdmitted = context.pair.hasLastStored || admittersOf(context).length > 0;
  return isAdmitted && dig(live, 'metadata', 'uid') === undefined;
}

/** Simulates the previous write. Any difference between that result and `lastStored` is attributed to admission. */
function rememberedAdmission(
  context: WriteContext,
  { lastApplied, lastStored, fieldManager }: DiffOptions,
): ReturnType<typeof replayOf> {
  const { model, pair, isPlainJson } = context;
  const last = lastWriteOf(model, pair, lastApplied, lastStored!);

  return replayOf(
    context,
    simulateReplace(model, isPlainJson ? toPlainPair(last) : last, isPlainJson),
    fieldManager,
  );
}

function create(context: WriteContext, sent: JsonObject): Pick<WriteResult, keyof Stages> {
  const merged = withIdentity(defaultManifest(context, sent), context.pair.resource);
  return {
    before: undefined,
    merged,
    after: context.settings.predicting ? withInitialValues(context, merged) : merged,
  };
}

export function prepareContext(
  context: WriteContext,
  live = context.live,
  operation = context.forRules.operation,
  wasMutated = false,
): PrepareContext {
  const forRules = ruleContextOf(context) as Writable<PrepareContext>;
  forRules.live = live;
  forRules.operation = operation;
  forRules.same = (a, b) => isSameStored(context, a, b);
  forRules.wasMutated = wasMutated;
  return forRules;
}

/** The `prepare` rules, which stand for the kind's `PrepareForCreate` and `PrepareForUpdate`. */
function prepare(
  context: WriteContext,
  object: JsonObject,
  live: JsonObject | undefined,
  operation: RuleContext['operation'],
  wasMutated: boolean,
): JsonObject {
  let prepared: Json = object;
  let forRules: PrepareContext | undefined;
  for (const { rule, clause } of context.kind.root.preparers) {
    forRules ??= prepareContext(context, live, operation, wasMutated);
    prepared = runRule(context, rule, clause.prepare!, prepared, forRules) ?? prepared;
  }
  return prepared as JsonObject;
}
