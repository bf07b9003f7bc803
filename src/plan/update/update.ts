import type { Plan } from '../../types.js';
import { sameJson } from '../../values/equal.js';
import { holdsUnknown } from '../../values/unknown.js';
import { describeRefusal } from '../../write/refusal.js';
import { blockedByConflicts, blockIfNoUrl, blockIfRefused } from '../blocked.js';
import type { PlanContext } from '../context.js';
import { blockIfIgnoreRuleEnds, blockIfItemsUnclear } from '../ignored/blocked.js';
import { blockIfNotReplaceable, immutableChanges, planReplace, type Immutability } from '../replace.js';
import { draftUpdate, requestsFor, trialRequest, type Draft, type Update } from './draft.js';
import { remedyFor, requiredButRemoved, transitionRefusal } from './refusals.js';

/** Changes a live object in place or, where the server would refuse that, hands it to `planReplace`. */
export function planUpdate(context: PlanContext, update: Update): Plan {
  const { stated, diff, isForeign = false } = update;
  const { report } = diff;
  const immutable = immutableChanges(context, stated, diff);
  const obstacle =
    blockIfNoUrl(stated, report) ??
    blockIfItemsUnclear(diff) ??
    (immutable && blockIfNotReplaceable(context, stated, report, immutable, isForeign));
  if (obstacle) return obstacle;

  const draft = draftUpdate(context, update);
  if (!draft) return blockedByConflicts(report);
  const { writes, predicted } = draft;
  const replace = ({ problem }: Immutability): Plan => {
    const trial = trialRequest(draft);
    return planReplace(context, stated, report, { problem, predicted, trial, ...requestsFor(draft) });
  };
  if (immutable) return replace(immutable);
  const transition = writes.refusals.length ? transitionRefusal(context, stated, writes) : undefined;
  if (transition) {
    const refused = { problem: describeRefusal(transition) };
    return blockIfNotReplaceable(context, stated, report, refused, isForeign) ?? replace(refused);
  }
  const refusals = [...writes.refusals, ...requiredButRemoved(diff)];
  if (refusals.length) return blockIfRefused(report, refusals, remedyFor(context, stated, refusals))!;
  return planAccepted(context, update, draft);
}

/** The plan for writes that the server accepts. */
function planAccepted(context: PlanContext, { action, stated, diff, restates }: Update, draft: Draft): Plan {
  const { report } = diff;
  const { pair, writes, predicted, transfer } = draft;
  // The diff's refusals were for an apply of the unmodified manifest, which is not what the plan sends.
  report.warnings = report.warnings.filter(({ code }) => code !== 'apply-refused');
  if (holdsUnknown(writes.patch?.operations))
    return { action: 'unknown', mayReplace: false, predicted, report };
  // The server drops a field whose feature gate is off, so there may be nothing to write.
  const mayBeDropped = report.warnings.some(({ code }) => code === 'feature-gate');
  // Nor can a patch keep a change that a policy would let only a PUT make, which lacks the values that Kubernetes wrote.
  const mayBeUndone = context.mode === 'strict' && context.engine.model.cluster !== undefined;
  if (
    (mayBeDropped || (mayBeUndone && action === 'update')) &&
    !transfer &&
    sameJson(writes.object, pair.live)
  )
    return { action: 'noop', report };
  const obstacle = restates ? blockIfIgnoreRuleEnds(context, stated, predicted, report) : undefined;
  if (obstacle) return obstacle;
  const { preparation, requests } = requestsFor(draft);
  return { action, predicted, requests: [...preparation, ...requests], report };
}
