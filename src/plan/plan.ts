import { DEFAULT_NAMESPACE, hasUnknownIdentity, pairOf, withIdentity, type Pair } from '../input/pair.js';
import { toPlainPair } from '../input/plain-pair.js';
import { appliedFields } from '../managed-fields/field-set.js';
import { afterTakeOver, takeOver, withTransfer, type Transfer } from '../managed-fields/take-over.js';
import { predictWrite } from '../predict/predict.js';
import type { DiffResult } from '../report/diff.js';
import { holdsImmutable } from '../report/immutability.js';
import { holdsBuiltText, wholeUnknowns, withWholeNames } from '../sets/built-from-unknown.js';
import type { Plan } from '../types.js';
import { DriftError } from '../values/errors.js';
import { dig } from '../values/json.js';
import { holdsUnknown, isUnknown } from '../values/unknown.js';
import { withAdmittedValues } from './admitted.js';
import { blocked, blockIfRefused, blockIfRounded } from './blocked.js';
import { diffOptions, planDiff, type PlanContext } from './context.js';
import { planCreate } from './create.js';
import { keepIgnoredFields } from './ignored/revise.js';
import { asPlanned, withoutDroppedValues, withoutServerFields, withPermanentFields } from './manifest.js';
import { hasWritten, isOurs, isTerminating, whyNotOurs, writerName } from './ownership.js';
import { planAbsence, planRemoval } from './remove.js';
import { planUpdate } from './update/update.js';

export function plan(context: PlanContext, desired: unknown, live: unknown): Plan {
  const { engine, options } = context;
  if (desired === undefined) {
    const remedy = 'Pass null if the object is no longer wanted.';
    throw new DriftError('invalid-object', 'The manifest is undefined', remedy);
  }
  if (desired === null && (live === undefined || live === null || isUnknown(live)))
    return planAbsence(context, isUnknown(live));
  const pair = pairOf(engine.model, withWholeNames(desired) ?? live, live, wholeUnknowns(options.namespace));
  if (pair.kind.namespaced) pair.resource.namespace ??= DEFAULT_NAMESPACE;
  if (desired === null) return planRemoval(context, pair);
  if (pair.live) requireName(pair);
  return planWrite(context, pair);
}

/**
 * A diff falls back to the live object's name, but a plan must not. Otherwise passing `{}`, or a Promise of a manifest,
 * by mistake would empty the object.
 */
function requireName({ desired }: Pair): void {
  const { metadata } = desired;
  if (dig(metadata, 'name') || dig(metadata, 'generateName') || isUnknown(metadata)) return;
  const remedy = 'State it. Pass null if the object is no longer wanted.';
  throw new DriftError('invalid-object', 'The manifest has no name', remedy, ['metadata', 'name']);
}

/** What a plan has found out about a pair before it decides to write. */
interface Comparison {
  readonly diff: DiffResult;
  /** Whether the live object is someone else's. */
  readonly isForeign: boolean;
  /** The `managedFields` entries that `takeOver` transfers. */
  readonly transfer: Transfer | undefined;
}

/** Plans the write of a manifest. The inputs are copied only if a write is needed, and not when they are in sync. */
export function planWrite(context: PlanContext, given: Pair, isAdmitted = false): Plan {
  const { engine, mode, options } = context;
  const { model } = engine;
  const pair = asPlanned(model, given, options);
  const { live } = pair;
  const diff = planDiff(context, withPermanentFields(model, pair, writerName(options)));
  const { report } = diff;
  if (live && isTerminating(live))
    return blocked(report, 'terminating', 'it is being deleted.', 'Plan again once it is gone.');

  const isPatch = options.ifExists === 'patch';
  const transfer =
    options.takeOver && !isPatch ? takeOver(model, pair, options.fieldManager, options.takeOver) : undefined;
  const isForeign =
    live !== undefined && !isPatch && !isOurs(transfer ? withTransfer(pair, transfer).live! : live, options);
  if (!report.drifted && !isForeign && !transfer) {
    // A refusal may be about a change that is ignored, and so is never sent.
    const isSent = mode === 'ssa-merge' && report.ignored.length === 0;
    return (isSent && blockIfRefused(report, diff.write.context.log.refusals)) || { action: 'noop', report };
  }

  const plain = toPlainPair(given);
  if (holdsBuiltText(plain.desired))
    return planWrite(context, { ...plain, desired: wholeUnknowns(plain.desired) });
  const planned = pair === given ? plain : asPlanned(model, plain, options);
  const admitted = isAdmitted ? undefined : withAdmittedValues(context, planned, diff);
  const inPlace = admitted && planWrite(context, admitted, true);
  // A new object is made from the manifest as it is.
  if (inPlace && inPlace.action !== 'replace') return inPlace;
  const result = planChange(context, planned, {
    diff,
    isForeign,
    transfer,
  });
  const waitFor = model.knowledge.plans.prerequisites.get(pair.kind.id)?.waitFor;
  if (!waitFor || !('requests' in result)) return result;
  // The wait goes on the last request of each branch, since any branch may be the one that is sent.
  const { requests } = result;
  for (const branch of [requests, ...requests.map(({ otherwise }) => otherwise)])
    if (branch) branch.at(-1)!.waitFor = waitFor;
  return result;
}

/** The plan for an object that is missing, has drifted, or is not ours yet. */
function planChange(context: PlanContext, plain: Pair, comparison: Comparison): Plan {
  const { engine, mode, options } = context;
  const { kind, resource } = plain;
  const { diff } = comparison;
  const writable = {
    ...plain,
    desired: withIdentity(withoutServerFields(kind.root, plain.desired), resource),
  };
  // `strict` and `owned` enforce the manifest, so they treat a `null` in a custom resource as a PUT does.
  const dropsValues = kind.source !== 'bundled' && mode !== 'ssa-merge' && options.ifExists !== 'patch';
  const desired = dropsValues
    ? withoutDroppedValues(engine.model, writable, mode === 'strict')
    : writable.desired;
  const pair = { ...plain, desired };

  if (pair.liveUnknown || hasUnknownIdentity(resource) || isUnknown(kind.plural))
    return planUnknown(context, pair, diff);
  if (pair.live) return planExisting(context, pair, comparison, desired !== writable.desired);
  if (options.ifExists === 'patch') {
    const remedy = "Create it first, or use ifExists 'attach'.";
    return blocked(diff.report, 'invalid', "it does not exist, and ifExists 'patch' never creates.", remedy);
  }
  if (holdsUnknown(desired)) return planUnknown(context, pair, diff);
  return blockIfRounded(pair, diff.report) ?? planCreate(context, pair, diff.report);
}

function planExisting(
  context: PlanContext,
  found: Pair,
  { diff: first, isForeign, transfer }: Comparison,
  hasDroppedValues: boolean,
): Plan {
  const { options } = context;
  const live = found.live!;
  const stated = transfer ? withTransfer(found, transfer) : found;
  const { pair, restates, diff } = keepIgnoredFields(context, stated, first);
  const { report } = diff;
  if (isForeign) {
    const isAttaching = options.ifExists === 'attach';
    // A manifest that sets no fields leaves no `managedFields` entry, so every plan would try to adopt it again.
    const isSettled = (): boolean =>
      (isAttaching && !transfer && hasWritten(live, options.fieldManager)) ||
      !appliedFields(pair.kind.root, pair.desired, false);
    if (!report.drifted && isSettled()) return { action: 'noop', report };
    if (!isAttaching) {
      const remedy =
        "Pass its uid if it is yours. Otherwise pass takeOver or ifExists: 'attach' to make it so, or 'patch' to share it.";
      return blocked(report, 'exists', `it exists, and ${whyNotOurs(live, options)}.`, remedy);
    }
  } else if (!report.drifted && !transfer) return { action: 'noop', report };
  if (report.changes.some(({ op }) => op === 'unknown') || holdsUnknown(pair.desired))
    return planUnknown(context, pair, diff);

  const isFirstWrite = isForeign || (transfer && !isOurs(live, options));
  const action = isFirstWrite ? 'adopt' : 'update';
  return (
    blockIfRounded(pair, report) ??
    planUpdate(context, {
      action,
      pair,
      stated,
      diff,
      restates,
      transfer,
      isForeign,
      hasDroppedValues,
    })
  );
}

function planUnknown(context: PlanContext, pair: Pair, { report, partition }: DiffResult): Plan {
  const { engine, mode, options } = context;
  const mayBeRefused =
    report.changes.some(({ immutable }) => immutable) ||
    partition.changes.some(({ op, place }) => op === 'unknown' && holdsImmutable(place.node));
  const mayReplace =
    options.ifExists !== 'patch' &&
    (mayBeRefused || (pair.live !== undefined && hasUnknownIdentity(pair.resource)));
  const predicted = predictWrite(
    engine.model,
    ...afterTakeOver(engine.model, pair, mode, diffOptions(context, pair)),
  ).object;
  return { action: 'unknown', mayReplace, predicted, report };
}
