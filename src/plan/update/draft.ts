import type { Pair } from '../../input/pair.js';
import { ENTRIES, entriesOf, isApplyBy } from '../../managed-fields/entries.js';
import { withTransfer, type Transfer } from '../../managed-fields/take-over.js';
import type { Model } from '../../model/model.js';
import type { DiffResult } from '../../report/diff.js';
import type { Conflict, PlanRequest } from '../../types.js';
import { DriftError } from '../../values/errors.js';
import { withMember, type JsonObject } from '../../values/json.js';
import { UNKNOWN } from '../../values/unknown.js';
import { entriesForApply } from '../../write/apply-entries.js';
import { WriteContext } from '../../write/context.js';
import { DIFF } from '../../write/settings.js';
import { diffRequest, type PlanContext } from '../context.js';
import { hasWritten, takeStatedFields, writerName } from '../ownership.js';
import { applyRequest, guardOf, patchRequest } from '../requests.js';
import { guarded, transferPatch, type JsonPatch } from './json-patch.js';
import { withEntryList, writesFor, type Writes } from './writes.js';

/** A change to a live object. Both pairs are plain JSON, and have the `managedFields` that `transfer` leaves. */
export interface Update {
  readonly action: 'update' | 'adopt' | 'release';
  /** The pair with the manifest that is sent, which leaves the ignored fields unchanged. */
  readonly pair: Pair;
  /** The pair with the manifest as the caller gave it. */
  readonly stated: Pair;
  readonly diff: DiffResult;
  /** Whether the manifest contains values copied from the live object, which must still be current when it is sent. */
  readonly restates: boolean;
  /** The `managedFields` entries that `takeOver` transfers. */
  readonly transfer?: Transfer;
  readonly isForeign?: boolean;
  /** Whether `null`s were taken out of the manifest. Only a JSON Patch can then remove what others wrote there. */
  readonly hasDroppedValues?: boolean;
}

/** The writes of an update and how to send them, whether or not the server would accept them. */
export interface Draft {
  /** The pair with the manifest that is sent, and with the `managedFields` that `transfer` leaves. */
  readonly pair: Pair;
  readonly manager: string;
  /** The `managedFields` entries that `takeOver` and `attach` transfer. */
  readonly transfer: Transfer | undefined;
  readonly writes: Writes;
  readonly predicted: JsonObject;
  readonly force: boolean;
  /** Whether any change to the object since it was read must fail the plan. */
  readonly needsSameVersion: boolean;
}

/** Whether the live object was fetched without `managedFields`: it has none, although its content implies some. */
function hasHiddenEntries(model: Model, pair: Pair): boolean {
  if (entriesOf(pair.live)) return false;
  try {
    entriesForApply(new WriteContext(model, pair, DIFF.strict, true), pair.live!);
    return false;
  } catch (error) {
    if (error instanceof DriftError && error.code === 'missing-managed-fields') return true;
    throw error;
  }
}

/**
 * The `managedFields` entries to transfer before the write. On our first write, `attach` adds its own transfer to that
 * of `takeOver`.
 */
function transferFor(
  { engine, options }: PlanContext,
  pair: Pair,
  takenOver: Transfer | undefined,
): [Pair, Transfer | undefined] {
  const isFirstWrite = takenOver ? !takenOver.replaced : !hasWritten(pair.live!, options.fieldManager);
  const attached =
    options.ifExists === 'attach' &&
    isFirstWrite &&
    takeStatedFields(engine.model, pair, options.fieldManager);
  if (!attached) return [pair, takenOver];
  const both = takenOver && {
    ...takenOver,
    left: new Map([...takenOver.left, ...attached.left]),
    ours: attached.ours,
  };
  return [withTransfer(pair, attached), both ?? attached];
}

/**
 * A transfer changes the resourceVersion even if the apply changes nothing, and the apply may update the time of our
 * `managedFields` entry. So both become unknown.
 */
function afterTransfer(predicted: JsonObject, manager: string): JsonObject {
  const entries = entriesOf(predicted)?.map((entry) =>
    isApplyBy(entry, manager) ? { ...entry, time: UNKNOWN } : entry,
  );
  return withMember(withMember(predicted, ENTRIES, entries), ['metadata', 'resourceVersion'], UNKNOWN);
}

/**
 * Works out the writes, and adds the conflicts and extra removals that it finds to the diff's report. It returns
 * undefined if conflicts prevent the update.
 */
export function draftUpdate(context: PlanContext, update: Update): Draft | undefined {
  const { engine, mode, options } = context;
  const { diff } = update;
  const { report } = diff;
  const manager = writerName(options);
  const isHidden = hasHiddenEntries(engine.model, update.pair);
  const listed = { ...update.pair, live: withEntryList(update.pair.live!) };
  const enforces = mode !== 'ssa-merge' && options.ifExists !== 'patch';
  const mayPatch =
    enforces && (mode === 'strict' || diff.write.context.trace.hasDropped || !!update.hasDroppedValues);
  const force = options.force ?? enforces;

  // Without `managedFields`, only the server can tell which managers an apply conflicts with.
  const checksConflicts = !force && (!isHidden || mayPatch);
  if (checksConflicts && (mode !== 'ssa-merge' || report.ignored.length))
    report.conflicts = diffRequest(context, listed, 'ssa-merge').report.conflicts;
  // The JSON Patches of `strict` and `owned` leave an Update entry in our own name.
  const isOthers = (conflict: Conflict): boolean =>
    !enforces || conflict.manager !== manager || conflict.subresource !== undefined;
  if (checksConflicts && report.conflicts.some(isOthers)) return undefined;

  const [pair, transfer] = transferFor(context, listed, update.transfer);
  const writes = writesFor(context, pair, diff, { mayPatch, mayRepair: enforces && mode === 'owned' });
  if (writes.removals.length) {
    report.changes = [...report.changes, ...writes.removals];
    report.drifted = true;
    const conflicts = writes.removals
      .flatMap(({ path, field, managers }) =>
        managers.map(({ name, operation }) => ({ manager: name, operation, path, field })),
      )
      .filter(isOthers);
    if (!force && conflicts.length) {
      report.conflicts = conflicts;
      return undefined;
    }
  }

  const stored = isHidden ? withMember(writes.object, ENTRIES, undefined) : writes.object;
  // The apply is forced to override our own Update entry, so the server will not detect conflicts that have arisen
  // since the object was read. The resourceVersion must guard against those.
  const forcesOurOwn = checksConflicts && (writes.patch !== undefined || report.conflicts.length > 0);
  return {
    pair,
    manager,
    transfer,
    writes,
    predicted: transfer ? afterTransfer(stored, manager) : stored,
    force: force || forcesOurOwn,
    needsSameVersion: update.restates || forcesOurOwn || writes.patch?.isTestable === false,
  };
}

/** Builds the request that transfers `managedFields` entries, if any, and the requests that change the object. */
export function requestsFor(draft: Draft): { preparation: PlanRequest[]; requests: PlanRequest[] } {
  const { pair, manager, transfer, writes } = draft;
  // The uid stops an apply from recreating a deleted object, or from writing to a new object of the same name.
  const uid = guardOf(pair.live, 'uid');
  // Only the first request can carry the resourceVersion, since each write changes it.
  const versions = [draft.needsSameVersion ? guardOf(pair.live, 'resourceVersion') : undefined];
  const guards = (): { uid?: string; resourceVersion?: string } => ({ uid, resourceVersion: versions.pop() });
  const send = (patch: JsonPatch): PlanRequest => patchRequest(pair, manager, guarded(patch, guards()));

  const preparation = transfer ? [send(transferPatch(transfer))] : [];
  const requests = writes.patch ? [send(writes.patch)] : [];
  for (let sent = 0; sent < writes.applies; sent++)
    requests.push(applyRequest(pair, manager, draft.force, guards()));
  return { preparation, requests };
}

/**
 * The request that makes the change, for use as a dry run. It has no JSON Patch tests, since a failed test gives 422,
 * just as a refusal does.
 */
export function trialRequest({ pair, manager, writes, force }: Draft): PlanRequest {
  return writes.patch
    ? patchRequest(pair, manager, writes.patch.operations)
    : applyRequest(pair, manager, force, { uid: guardOf(pair.live, 'uid') });
}
