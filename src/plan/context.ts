import type { Pair } from '../input/pair.js';
import { entriesOf } from '../managed-fields/entries.js';
import { fieldsAt } from '../managed-fields/field-set.js';
import { predictWrite, type Prediction } from '../predict/predict.js';
import { diffPair, type DiffResult, type EngineState } from '../report/diff.js';
import type { DiffOptions, IgnoreRule, Mode, PlanOptions } from '../types.js';
import { dig, extended, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { fieldOf, type Path, type Step } from '../values/path.js';
import { hasWritten, writerName } from './ownership.js';

/** The fixed inputs of one object's plan. */
export interface PlanContext {
  readonly engine: EngineState;
  readonly mode: Mode;
  readonly options: PlanOptions;
}

/**
 * The lists in `metadata` that affect an object's deletion. Each row also says how to get an item's id, and how to turn
 * that id into a path step.
 */
const GUARDS: [name: string, idOf: (item: Json) => Maybe, stepOf: (id: string) => Step][] = [
  ['finalizers', (finalizer) => finalizer, (value) => ({ value })],
  ['ownerReferences', (owner) => dig(owner, 'uid'), (uid) => ({ key: { uid } })],
];

/**
 * The paths that a `strict` plan leaves in place. Removing a finalizer skips a controller's clean-up, removing an owner
 * reference orphans the object, and removing a keep mark (such as `helm.sh/resource-policy`) lets the next plan delete
 * it. So a plan removes one of these only if we are its only field manager.
 */
function guardedPaths({ engine, options }: PlanContext, { desired, live }: Pair): Path[] {
  const isOnlyOurs = (path: Path): boolean => {
    const owners = entriesOf(live)?.filter((entry) => fieldsAt(entry.fieldsV1, path)) ?? [];
    return owners.length > 0 && owners.every(({ manager }) => manager === options.fieldManager);
  };
  const paths: Path[] = [];
  for (const [name, idOf, stepOf] of GUARDS) {
    const held = (live!.metadata as JsonObject | undefined)?.[name];
    if (!Array.isArray(held)) continue;
    const stated = dig(desired, 'metadata', name);
    if (Array.isArray(stated)) {
      const statedIds = new Set(stated.map(idOf));
      for (const id of held.map(idOf)) {
        if (typeof id !== 'string' || statedIds.has(id)) continue;
        const path = ['metadata', name, stepOf(id)];
        if (!isOnlyOurs(path)) paths.push(path);
      }
    } else if (!stated) paths.push(['metadata', name]);
  }
  for (const { path } of engine.model.knowledge.plans.keepMarks(live!))
    if (dig(desired, ...path) === undefined && !isOnlyOurs([...path])) paths.push([...path]);
  return paths;
}

/** The options for the diff on which a plan is based. */
export function diffOptions(context: PlanContext, pair: Pair): DiffOptions {
  const { mode, options } = context;
  const { live } = pair;
  if (options.ifExists === 'patch') {
    const patching = { ...options, fieldManager: writerName(options), takeOver: undefined };
    // Only our own history decides what a patch may remove. The last-applied annotation belongs to the object's owner.
    if (options.lastStored || (options.lastApplied && !entriesOf(live))) return patching;
    return { ...patching, lastApplied: live && hasWritten(live, patching.fieldManager) ? undefined : {} };
  }
  if (!live) return options;
  if (mode === 'owned' && options.ifExists === 'attach' && !options.lastApplied) {
    // Attaching must remove nothing, so it does not prune according to another tool's last-applied annotation.
    const isKnown = [options.fieldManager, ...(options.takeOver ?? [])].some((name) =>
      hasWritten(live, name),
    );
    return isKnown ? options : extended(options, { lastApplied: {} });
  }
  const guarded = mode === 'strict' ? guardedPaths(context, pair) : undefined;
  if (!guarded?.length) return options;
  const rules = guarded.map((path): IgnoreRule => ({ field: fieldOf(...path) }));
  return { ...options, ignore: [options.ignore ?? [], rules].flat() };
}

/** Runs the diff on which a plan is based. */
export function planDiff(context: PlanContext, pair: Pair, changed?: DiffOptions): DiffResult {
  const options = diffOptions(context, pair);
  return diffPair(context.engine, pair, context.mode, changed ? extended(options, changed) : options);
}

/**
 * The options for simulating one request of the plan. `takeOver` is cleared, because its `managedFields` entries have
 * been transferred by the time that the request is sent.
 */
function requestOptions({ options }: PlanContext): DiffOptions {
  return extended(options, { fieldManager: writerName(options), takeOver: undefined, explain: false });
}

/** Diffs one request. The mode `ssa-merge` models an apply, and `strict` models a JSON Patch. */
export function diffRequest(context: PlanContext, pair: Pair, mode: 'ssa-merge' | 'strict'): DiffResult {
  return diffPair(context.engine, pair, mode, requestOptions(context));
}

/** Predicts what one request would store, and any reasons why the server would refuse it. */
export function predictRequest(
  context: PlanContext,
  pair: Pair,
  mode: 'ssa-merge' | 'strict',
  checks: 'all' | 'changes' = 'all',
): Prediction {
  const { model } = context.engine;
  // The checks of built-in kinds excuse every fault that live already has, so unchanged values cannot fail them.
  const excusesUnchanged = pair.live !== undefined && pair.kind.source === 'bundled' && !model.hasOwnChecks;
  return predictWrite(model, pair, mode, requestOptions(context), excusesUnchanged ? 'changes' : checks);
}
