import type { Admitter } from '../model/bindings.js';
import type { RuleContext } from '../rule-api/context.js';
import { dig, isObject, type JsonObject } from '../values/json.js';
import { isPlain } from '../values/limits.js';
import { Chain, stepsOf, type Admission, type Step } from './admission-chain.js';
import { likeliestOrder, type Outcome } from './admission-order.js';
import type { WriteContext } from './context.js';
import type { Pruning } from './prune.js';
import { type Request } from './received.js';
import type { WriteRefusal } from './refusal.js';
import type { Pruner } from './what-to-prune.js';

export type { Admission };

/**
 * Drops the refusals of `null` fields that admission has since filled in. The server validates a custom resource only
 * after mutating admission.
 */
function forgetMendedNulls({ log: { refusals } }: WriteContext, object: JsonObject): void {
  const stays = ({ path, message }: WriteRefusal): boolean =>
    message !== 'is null' || dig(object, ...path.map(String)) === undefined;
  refusals.splice(0, refusals.length, ...refusals.filter(stays));
}

/**
 * Requires plain JSON, because immer would let an `admit` function change a class instance in place. `managedFields` is
 * skipped: it is often half of the object, and no step edits it.
 */
function requirePlainContent(context: WriteContext, object: JsonObject): void {
  const { metadata } = object;
  if (!isPlain(object) || (isObject(metadata) && !isPlain(metadata))) context.restartUnlessPlain();
  context.requirePlain(
    isObject(metadata) ? { ...object, metadata: { ...metadata, managedFields: null } } : object,
  );
}

export const NO_ADMISSIONS: readonly Admission[] = [];

/** The `admit` clauses that apply to the context's kind. */
export function admittersOf({ model, kind }: WriteContext): readonly Admitter[] {
  return model.cluster ? kind.admitters : kind.admittersWithoutCluster;
}

/** Whether any step of admission would run on a create of the context's object. */
export function admitsCreate(context: WriteContext): boolean {
  return admittersOf(context).some(
    (admitter) => stepsOf(admitter, { ...context.forRules, operation: 'CREATE' }, context).length > 0,
  );
}

/**
 * Runs mutating admission. First each `admit` clause runs in turn. If one mutates the object, the server's plugins and
 * the steps that asked for reinvocation run again. Last, `replay` repeats what admission did to the previous write. See
 * `reinvoker` in k8s.io/apiserver's `pkg/admission/reinvocation.go`.
 */
export function admit(
  context: WriteContext,
  { before: live, after: submitted }: { before: JsonObject | undefined; after: JsonObject },
  { sent, pruning }: { sent: JsonObject; pruning: Pruning | Pruner | undefined },
  operation: RuleContext['operation'],
  replay: ((object: JsonObject) => JsonObject) | undefined,
): readonly Admission[] {
  const admitters = admittersOf(context);
  if (admitters.length === 0 && !replay) return NO_ADMISSIONS;
  const forRules =
    operation === context.forRules.operation ? context.forRules : { ...context.forRules, operation };
  const steps: Step[] = [];
  for (const admitter of admitters) steps.push(...stepsOf(admitter, forRules, context));
  if (steps.length) requirePlainContent(context, submitted);
  const { warnings, refusals } = context.log;
  const [warned, refused] = [warnings.length, refusals.length];
  const request: Request = {
    sent,
    isWhole: !live || !context.settings.applying,
    pruning: !context.trace.hasDropped ? undefined : typeof pruning === 'function' ? pruning() : pruning,
  };
  let chain!: Chain;
  const run = (order: readonly Step[]): Outcome<Step> => {
    // Only the last run counts.
    if (chain) [warnings.length, refusals.length] = [warned, refused];
    chain = new Chain(context, forRules, submitted, live, request);
    chain.run(order, admitters);
    return { object: chain.object, active: chain.activePolicies, denials: refusals.length - refused };
  };
  const first = run(steps);
  if (first.denials > 0 || (live && first.active.length > 0)) {
    const policies = steps.filter(({ isPolicy }) => isPolicy);
    const runWith = (order: readonly Step[]): Outcome<Step> =>
      run(steps.map((step) => order[policies.indexOf(step)] ?? step));
    const order = likeliestOrder(context.kind.root, live, policies, first, runWith);
    if (order) runWith(order);
  }
  if (replay) chain.replay(replay);
  if (chain.admissions.length) forgetMendedNulls(context, chain.object);
  return chain.admissions;
}
