import { droppedFields, statesAllOf } from '../managed-fields/dropped.js';
import { entriesOf, isApplyBy, type Entry } from '../managed-fields/entries.js';
import {
  appliedFields,
  commonPaths,
  FEW_MANAGERS,
  fieldsAt,
  uniteFields,
  type FieldSet,
} from '../managed-fields/field-set.js';
import { LAST_APPLIED, lastAppliedText } from '../managed-fields/last-applied.js';
import { reconciled, withoutRemovedVersions } from '../managed-fields/reconcile.js';
import { intactFields } from '../managed-fields/touched.js';
import { fieldsIn, prunableFields } from '../managed-fields/versions.js';
import { blankKeys, finderOf, itemId } from '../model/keys.js';
import type { DiffOptions } from '../types.js';
import { DriftError } from '../values/errors.js';
import { dig, omit, type JsonObject } from '../values/json.js';
import { isPlainJson } from '../values/limits.js';
import type { WriteContext } from './context.js';
import { annotatedManifest, givenManifest, warnOfUnreadableRecord } from './last-manifest.js';
import type { Pruning } from './prune.js';
import { walk, type Visitor } from './walk.js';

/** The live `managedFields`, for modes that do not need them. Malformed ones give a warning instead of an error. */
export function optionalEntries(context: WriteContext): Entry[] | undefined {
  return tolerating(context, () => entriesOf(context.live));
}

export function tolerating<T>(context: WriteContext, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DriftError) || error.code !== 'invalid-managed-fields') throw error;
    context.warn('invalid-managed-fields', `Who wrote each field is not known. ${error.message}`);
    return undefined;
  }
}

function warnOwnsNothing(context: WriteContext, manager: string, entries: Entry[]): void {
  const names = [
    ...new Set(entries.map((entry) => `${JSON.stringify(entry.manager)} (${entry.operation})`)),
  ].join(', ');
  const updates = entries.some((entry) => entry.manager === manager && !entry.subresource);
  const problem = `The field manager ${JSON.stringify(manager)} ${updates ? 'has applied' : 'owns'} nothing in this object`;
  context.warn(
    'manager-owns-nothing',
    `${problem}, so no dropped field is removed. Its managers are ${names}.`,
  );
}

function pruningOf(
  context: WriteContext,
  by: Pruning['by'],
  owned: FieldSet,
  others: () => Entry[],
): Pruning | undefined {
  const { model, kind } = context;
  const dropped = droppedFields(kind.root, owned, context.desired, context);
  if (!dropped) return undefined;
  const entries = others();
  // With many managers, walking the dropped fields once for each would take quadratic time.
  const within = entries.length > FEW_MANAGERS ? undefined : dropped;
  return {
    by,
    dropped,
    others: entries.map((entry) => fieldsIn(kind, reconciled(model, kind, entry, within))),
  };
}

/** What the server prunes in an apply by `manager`. */
export function applyPruning(context: WriteContext, manager: string, shown: Entry[]): Pruning | undefined {
  const entries = withoutRemovedVersions(context.model, context.kind, shown);
  const ours = entries.find((entry) => isApplyBy(entry, manager));
  if (ours)
    return pruningOf(context, 'apply', prunableFields(context.kind, ours, entries, context.desired), () =>
      entries.filter((entry) => entry !== ours),
    );
  const obsolete = shown.find((entry) => isApplyBy(entry, manager));
  if (obsolete) {
    const problem = `The field manager ${JSON.stringify(manager)} last applied ${obsolete.apiVersion}, which the server no longer serves`;
    context.warn(
      'manager-owns-nothing',
      `${problem}, so it forgets that entry and removes no dropped field.`,
    );
  } else if (shown.length) warnOwnsNothing(context, manager, shown);
  return undefined;
}

/** Works out what to prune. A diff calls it only if its merge has found a live value that could be pruned. */
export type Pruner = () => Pruning | undefined;

/**
 * How the mode `owned` prunes. It learns which fields were ours from the first of these that is available: the option
 * `lastApplied`, our entries in `managedFields`, or the last-applied annotation. Without any, this is undefined.
 */
export function ownedPruner(
  context: WriteContext,
  live: JsonObject,
  { lastApplied, fieldManager }: DiffOptions,
): Pruner | undefined {
  if (lastApplied) {
    const recorded = givenManifest(context, lastApplied, live);
    return () => recordedPruning(context, recorded, fieldManager);
  }
  const entries = fieldManager === undefined ? undefined : optionalEntries(context);
  const isOurs = (entry: Entry): boolean => entry.manager === fieldManager && !entry.subresource;
  if (entries?.some(isOurs)) return () => tolerating(context, () => entriesPruning(context, entries, isOurs));

  const text = lastAppliedText(live);
  if (text !== undefined) {
    context.trace.recordText = text;
    // Text that is plainly no manifest gets its warning even where there is nothing to prune.
    if (!text.startsWith('{"') || !text.trimEnd().endsWith('}')) annotatedManifest(context, live);
    return () => {
      const recorded = annotatedManifest(context, live);
      return recorded && recordedPruning(context, recorded, fieldManager, true);
    };
  }
  if (fieldManager === undefined) return undefined;
  if (entries?.length) warnOwnsNothing(context, fieldManager, entries);
  else if (!dig(live, 'metadata', 'managedFields')) {
    const remedy = 'Fetch it with --show-managed-fields, or pass lastApplied.';
    context.warn(
      'no-managed-fields',
      `The live object shows no managedFields, so no dropped field is removed. ${remedy}`,
    );
  }
  return undefined;
}

function entriesPruning(
  context: WriteContext,
  entries: Entry[],
  isOurs: (entry: Entry) => boolean,
): Pruning | undefined {
  let owned: FieldSet | undefined;
  for (const entry of entries.filter(isOurs)) {
    if (owned) context.requirePlain(owned);
    owned = uniteFields(owned, prunableFields(context.kind, entry, entries, context.desired));
  }
  return pruningOf(context, 'entries', owned!, () => entries.filter((entry) => !isOurs(entry)));
}

/**
 * A recorded item stands for the live item that has the defaults of its blank keys. But an apply that restates the
 * blank adds a second item, so an item is left as it is if the other side of the walk has it too.
 */
const WITHOUT_BLANK_KEYS: Visitor = {
  enters: (_node, value) => typeof value === 'object',
  visit(node, value, restated) {
    if (!node.keys || !Array.isArray(value)) return value;
    const restatedItem = finderOf(node, restated);
    return value.map((item) => {
      const blanks = blankKeys(node, item);
      const isLeft = blanks.length === 0 || restatedItem(itemId(node, item)) !== undefined;
      return isLeft ? item : omit(item as JsonObject, ...blanks);
    });
  },
};

function recordedPruning(
  context: WriteContext,
  recorded: JsonObject,
  fieldManager: string | undefined,
  wasKubectl = false,
): Pruning | undefined {
  const { root, id } = context.kind;
  const { prunable } = context.model.knowledge;
  if (statesAllOf(root, recorded, context.desired)) return undefined;
  if (!isPlainJson(recorded)) return void warnOfUnreadableRecord(context);
  // kubectl matches an item by one key alone, and so never adds a second one.
  const applied = wasKubectl ? undefined : context.desired;
  const written = walk(root, prunable(recorded, id), applied, WITHOUT_BLANK_KEYS, context);
  const owned = appliedFields(root, written, false);
  const dropped = owned && droppedFields(root, owned, prunable(context.desired, id), context);
  if (!dropped) return undefined;
  const entries = optionalEntries(context) ?? [];
  const writers = tolerating(context, () => writersOf(context, entries, recorded, fieldManager)) ?? [];
  const others = entries.filter((entry) => entry.subresource || !writers.includes(entry.manager));
  return { by: 'record', dropped, others: others.map((entry) => fieldsIn(context.kind, entry)) };
}

/**
 * The managers that wrote a last-applied manifest: `fieldManager`, and whoever owns the annotation. If neither is
 * known, it picks the manager that owns the most fields which still have the manifest's value.
 */
export function writersOf(
  context: WriteContext,
  entries: Entry[],
  recorded: JsonObject,
  fieldManager: string | undefined,
): string[] {
  const named = entries.filter(
    (entry) => entry.manager === fieldManager || fieldsAt(entry.fieldsV1, LAST_APPLIED),
  );
  if (named.length || fieldManager !== undefined || entries.length === 0)
    return named.map((entry) => entry.manager);
  context.requirePlain(context.live);
  const intact = intactFields(context.kind.root, recorded, context.live!);
  if (!intact) return [];
  const shares = entries.map((entry) => [...commonPaths(entry.fieldsV1, intact)].length);
  const most = shares.reduce((a, b) => Math.max(a, b), 1);
  return entries
    .filter((_, index) => shares[index] === most)
    .slice(0, 1)
    .map((entry) => entry.manager);
}
