import { trailOf, type Finding } from '../compare/place.js';
import type { Pair } from '../input/pair.js';
import { entriesOf } from '../managed-fields/entries.js';
import { Blame } from '../report/blame.js';
import type { DiffResult } from '../report/diff.js';
import { isImmutable } from '../report/immutability.js';
import type { Hazard } from '../rule-api/plan-knowledge.js';
import type { DriftReport, Plan, PlanRequest } from '../types.js';
import { dig, withMember, type JsonObject } from '../values/json.js';
import { withoutPaths } from '../values/positions.js';
import { holdsUnknown } from '../values/unknown.js';
import type { WriteContext } from '../write/context.js';
import { isGatedOff } from '../write/defaults.js';
import { blocked, blockedByHazard, blockIfNoUid, listSome } from './blocked.js';
import { planDiff, predictRequest, type PlanContext } from './context.js';
import { planCreate } from './create.js';
import { writerName } from './ownership.js';
import { asDryRun, deleteRequest, patchRequest, postRequest } from './requests.js';

/** Why the server refuses an update, though it would accept a new object. */
export interface Immutability {
  /** A sentence that names the fields. */
  readonly problem: string;
  /**
   * Whether the update only removes fields that have no manager. Admission would add them to a new object too, so every
   * plan would replace it again.
   */
  readonly isInjected?: boolean;
}

/** An update that the server is expected to refuse. */
export interface RefusedUpdate {
  /** A sentence that gives the reason. */
  readonly problem: string;
  /** What the update would store if it were accepted. */
  readonly predicted: JsonObject;
  /** The requests that move `managedFields` entries. The update depends on them, so they come before its dry run. */
  readonly preparation: PlanRequest[];
  /**
   * The request that makes the change, without its JSON Patch tests. A failed test gives 422, just as a refusal does.
   */
  readonly trial: PlanRequest;
  readonly requests: PlanRequest[];
}

/** Whether the server drops the field because its feature gate is off, and so never sees the change. */
function isDroppedByGate({ place }: Finding, blame: Blame, context: WriteContext, manager: string): boolean {
  const { node, live } = place;
  if (!node.gate || (live !== undefined && live !== node.gate.otherwise)) return false;
  // Without `kubernetesVersion` the release is a guess. But if we manage a field that the live object lacks, we have
  // sent it before and the server dropped it.
  return (
    isGatedOff(node, context) ||
    (!context.model.versioned && blame.at(place).some(({ name }) => name === manager))
  );
}

/** Explains why a diff's changes cannot be made in place, or returns undefined if they can. */
export function immutableChanges(
  { mode, options }: PlanContext,
  { kind, live }: Pair,
  diff: DiffResult,
): Immutability | undefined {
  const fields = diff.report.changes.filter(({ immutable }) => immutable).map(({ field }) => field);
  if (fields.length === 0) return undefined;
  const { context } = diff.write;
  const blame = new Blame(kind, entriesOf(live) ?? []);
  const findings = diff.partition.changes.filter(
    (finding) =>
      isImmutable(finding, trailOf(finding.place)[0]!, context) &&
      !isDroppedByGate(finding, blame, context, writerName(options)),
  );
  if (findings.length === 0) return undefined;
  const isInjected =
    mode === 'strict' && findings.every(({ op, place }) => op === 'remove' && blame.at(place).length === 0);
  return { problem: `${listSome(fields)} cannot change.`, isInjected };
}

/** Blocks the plan of an immutable change, unless the object may be replaced for it. */
export function blockIfNotReplaceable(
  { engine, options }: PlanContext,
  { kind, desired, live }: Pair,
  report: DriftReport,
  { problem, isInjected }: Immutability,
  isForeign: boolean,
): Plan | undefined {
  const immutable = (remedy: string): Plan => blocked(report, 'immutable', problem, remedy);
  if (isInjected) {
    const cause = entriesOf(live)?.length
      ? 'No manager owns that, so admission added it and would add it to a new object too.'
      : 'The object shows no managedFields, so admission may have added that.';
    return immutable(
      `${cause} State it or ignore it, pass lastApplied with lastStored, or use the mode 'owned'.`,
    );
  }
  if (options.ifExists === 'patch') return immutable('A patch never replaces, so leave that out of it.');
  if (!options.replace) {
    const loss = engine.model.knowledge.plans.dataLoss(kind.id, live!, desired);
    if (!loss) return immutable('Pass replace: true to delete and create it.');
    return immutable(`Replacing it would ${loss.effect}. ${loss.safeWay ?? 'State the live value.'}`);
  }
  return isForeign
    ? immutable('Only an object that is ours is replaced: attach it first, or pass its uid.')
    : undefined;
}

/**
 * Gives the manifest the live count, if that is ignored and no manifest wrote it. Otherwise an autoscaled workload would
 * come back with one replica, whatever its load. A write through `scale` leaves no manager on a count that had none.
 */
function withIgnoredScale(context: PlanContext, pair: Pair): Pair {
  const field = pair.kind.replicasPath ?? context.engine.model.knowledge.plans.replicasField;
  const path = field.split('.').slice(1);
  const count = dig(pair.live, ...path);
  if (typeof count !== 'number') return pair;
  const change = planDiff({ ...context, mode: 'strict' }, pair).report.ignored.find(
    (one) => one.field === field,
  );
  const isScaled = change?.managers.every(({ subresource }) => subresource === 'scale');
  return isScaled ? { ...pair, desired: withMember(pair.desired, path, count) } : pair;
}

/** Deletes the object and creates it again. `stated` holds the manifest as the caller gave it. */
export function planReplace(
  context: PlanContext,
  stated: Pair,
  report: DriftReport,
  update: RefusedUpdate,
): Plan {
  const pair = withIgnoredScale(context, stated);
  const { options } = context;
  const knowledge = context.engine.model.knowledge.plans;
  const { kind, desired } = pair;
  const live = pair.live!;
  const { problem } = update;
  const [mark] = knowledge.keepMarks(live);
  if (mark) {
    const remedy = 'Remove that from the live object first, or state the live value.';
    return blocked(
      report,
      'protected',
      `${problem} It must be replaced, which ${mark.description} forbids.`,
      remedy,
    );
  }
  // An unknown in an ignored field did not matter to the update, but the new object needs its value.
  if (holdsUnknown(desired)) {
    const predicted = predictRequest(context, { ...pair, live: undefined }, 'ssa-merge').object;
    return { action: 'unknown', mayReplace: true, predicted, report };
  }
  const create = blockIfNoUid(pair, report) ?? planCreate(context, pair, report);
  if (create.action !== 'create') return create;

  const orphaning = knowledge.orphaning.get(kind.id);
  const mismatch = orphaning?.cannotAdopt(live, create.predicted);
  if (mismatch)
    return blocked(
      report,
      'immutable',
      `${problem} It must be replaced, but ${mismatch.problem}`,
      mismatch.remedy,
    );
  const reserved = new Set(knowledge.reservations(kind.id, live).map(({ id }) => id));
  const wanted = knowledge.reservations(kind.id, desired);
  const hazard =
    knowledge.dataLoss(kind.id, live, desired) ??
    knowledge.lostByRecreating(kind.id, update.predicted, create.predicted) ??
    orphaning?.hazard(update.predicted, create.predicted) ??
    uncheckedHazard(wanted.flatMap(({ id, unchecked }) => (reserved.has(id) ? [] : (unchecked ?? []))));
  if (hazard && !options.allowDataLoss) return blockedByHazard(report, `${problem} Replacing it`, hazard);

  // The live object still holds these values, such as node ports, so a dry-run create with them would be refused.
  const held = wanted.filter(({ id }) => reserved.has(id)).map(({ path }) => path);
  const successor = { ...pair, desired: withoutPaths(desired, held) };
  const patch = knowledge.trialPatch(kind.id, live, create.predicted);
  const trial = patch ? patchRequest(pair, options.fieldManager, patch) : update.trial;
  const requests: PlanRequest[] = [
    ...update.preparation,
    // A webhook or a feature gate may turn the update into one that the server accepts.
    { ...asDryRun(trial), expect: 422, otherwise: update.requests },
    // The server reports that the name is taken (409) only after it has validated and admitted the new object.
    { ...asDryRun(postRequest(successor, options.fieldManager)), expect: 409 },
    { ...deleteRequest(pair, orphaning ? 'Orphan' : 'Background'), waitFor: 'gone' },
    ...create.requests,
  ];
  return { action: 'replace', predicted: create.predicted, requests, report };
}

function uncheckedHazard(values: string[]): Hazard | undefined {
  if (values.length === 0) return undefined;
  return {
    effect: `lose it if ${listSome([...new Set(values)])} is taken or out of range, which no dry run checks`,
    safeWay: 'To be safe, leave that for the server to allocate.',
  };
}
