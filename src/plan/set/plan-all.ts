import { withOwnOptions } from '../../input/options.js';
import type { Pair } from '../../input/pair.js';
import type { EngineState } from '../../report/diff.js';
import { wholeUnknowns } from '../../sets/built-from-unknown.js';
import { setError } from '../../sets/members.js';
import { Pairing } from '../../sets/pairing.js';
import type { Mode, PlanOptions, PlanSet, SetError, SetOptions } from '../../types.js';
import { DriftError } from '../../values/errors.js';
import type { PlanContext } from '../context.js';
import { planWrite } from '../plan.js';
import { Deletions } from './deletions.js';
import { inSendingOrder } from './order.js';
import { Pruner } from './prune.js';
import { planProvided } from './provided.js';
import type { Step } from './step.js';

/**
 * Pruning is unsafe if a manifest has an unknown kind or is invalid. With a misspelt kind, the intended object would
 * look like an orphan. With a refused write, an old object could be pruned although its successor was never created.
 */
function allowsPruning({ pair, plan }: Step): boolean {
  return pair.kind.plural !== undefined && !(plan.action === 'blocked' && plan.reason === 'invalid');
}

/** The error for manifests that look like a failed lookup or a failed render, from which nothing may be pruned. */
function doubtAbout(
  desired: unknown,
  { missed, isEmptyRelease }: Pairing<PlanOptions>,
): SetError | undefined {
  const doubt = (problem: string, remedy: string): SetError =>
    setError(
      new DriftError('invalid-object', `${problem}, so nothing is pruned`, remedy),
      'desired',
      missed ?? 0,
    );
  if (missed !== undefined)
    return doubt('A manifest is undefined', 'Leave it out, or pass null for an empty document.');
  const asksToDestroy = Array.isArray(desired) && desired.length === 0;
  if (!isEmptyRelease || asksToDestroy) return undefined;
  return doubt('Every document is empty', 'Check what renders them. To remove the whole release, pass [].');
}

export function planAll(
  base: EngineState,
  desired: unknown,
  live: unknown,
  mode: Mode,
  options: SetOptions<PlanOptions>,
): PlanSet {
  const namespace = wholeUnknowns(options.namespace);
  const pairing = new Pairing<PlanOptions>(base.model, desired, live, { ...options, namespace });
  const { model, errors } = pairing;
  const engine = { ...base, model };
  const knowledge = model.knowledge.plans;
  const contextOf = ({ resource }: Pair, shared: PlanOptions): PlanContext => ({
    engine,
    mode,
    options: options.each ? withOwnOptions(shared, options.each({ ...resource }), mode) : shared,
  });

  const written: Step[] = [];
  pairing.forEach((pair, shared) => {
    const context = contextOf(pair, shared);
    written.push({ context, pair, plan: planWrite(context, pair) });
  });
  const writes = planProvided(knowledge, written);

  const doubt = options.prune ? doubtAbout(desired, pairing) : undefined;
  if (doubt) errors.push(doubt);
  const isPruning = options.prune && pairing.complete && !doubt && writes.every(allowsPruning);
  const pruner = new Pruner(writes, options);
  const removals: Step[] = [];
  for (const orphan of isPruning ? pairing.unpaired() : []) {
    const { pair, index } = orphan;
    try {
      if (!pruner.reaches(orphan)) continue;
      const context = contextOf(pair, orphan.options);
      // An object such as the default ServiceAccount is not an orphan, but fields that we patched are still released.
      if (context.options.ifExists !== 'patch' && pairing.needsNoManifest(pair)) continue;
      const plan = pruner.plan(context, pair);
      if (plan) removals.push({ context, pair, plan });
    } catch (error) {
      errors.push(setError(error, 'live', index, pair.resource));
    }
  }

  const deletions = new Deletions(knowledge, writes, removals, () => pairing.unpaired());
  const checked = (steps: Step[]): Step[] => steps.map((step) => deletions.check(step));
  return { plans: inSendingOrder(knowledge, checked(writes), checked(removals)), errors };
}
