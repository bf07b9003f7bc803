import { trailOf, type Finding } from '../compare/place.js';
import type { Pair } from '../input/pair.js';
import type { DiffResult } from '../report/diff.js';
import { holdsImmutable, isImmutable } from '../report/immutability.js';
import { RuleTrials } from '../report/rule-trials.js';
import type { JsonObject } from '../values/json.js';
import { admitsCreate } from '../write/admit.js';
import { diffRequest, type PlanContext } from './context.js';
import { withIgnoredKept } from './ignored/keep.js';
import { withEntryList } from './update/writes.js';

/** The manifest with the live value at each immutable change of a diff, or at all of them. It claims no injected item. */
function withLiveValues(desired: JsonObject, diff: DiffResult, takesAll: boolean): JsonObject {
  const { findings, root, write } = diff;
  const trials = new RuleTrials(write.context);
  const isInStatedItem = ({ place }: Finding): boolean => {
    const trail = trailOf(place).slice(1);
    const item = trail.findLastIndex(({ step }) => typeof step === 'object');
    return trials.valueIn(desired, trail.slice(0, item + 1)) !== undefined;
  };
  const isTaken = (finding: Finding): boolean =>
    (takesAll || isImmutable(finding, root, write.context)) && isInStatedItem(finding);
  const partition = {
    changes: findings.filter((finding) => !isTaken(finding)),
    ignored: findings.filter(isTaken),
  };
  return withIgnoredKept({ desired, restates: false }, { ...diff, partition }).desired;
}

/**
 * Most admission of Pods and Jobs acts only on a create. If it rewrites a stated value that cannot change, the server
 * refuses every later apply of the manifest, and a new object would get the same value. So the manifest of an update
 * takes the admitted value. This returns undefined if there is no such value.
 */
export function withAdmittedValues(
  context: PlanContext,
  pair: Pair,
  { write }: DiffResult,
): Pair | undefined {
  const { mode, options } = context;
  if (!pair.live || !(options.lastStored || admitsCreate(write.context)) || !holdsImmutable(pair.kind.root))
    return undefined;
  const created = diffRequest(context, { ...pair, isRecreated: true }, 'strict').write;
  if (created.admissions.length === 0) return undefined;

  const admitted = { ...pair, live: withEntryList(created.after) };
  // `lastStored` does not show whether admission would act on an update too.
  const forgetful = { ...context, options: { ...options, lastStored: undefined } };
  // Where `strict` compares with a new object, an update must also reach that object's values that can change.
  const takesAll = mode === 'strict' && write.operation === 'CREATE' && !options.lastStored;
  const desired = withLiveValues(pair.desired, diffRequest(forgetful, admitted, 'ssa-merge'), takesAll);
  if (desired === pair.desired) return undefined;
  if (mode !== 'strict') return { ...pair, desired };
  // A default may follow from a value that was taken, as a request follows from its limit.
  const again = diffRequest(context, { ...admitted, desired, isRecreated: true }, 'strict');
  return { ...pair, desired: withLiveValues(desired, again, false) };
}
