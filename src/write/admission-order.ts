import { counterparts, sameItem } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { sameJson } from '../values/equal.js';
import { isObject, member, type JsonObject, type Maybe } from '../values/json.js';

/** What admission makes of the object when its steps run in some order. */
export interface Outcome<Step> {
  readonly object: JsonObject;
  /** The steps that changed the object, of those whose order is not fixed. */
  readonly active: readonly Step[];
  readonly denials: number;
}

/** The search tries about the square of this many orders. */
const MAX_STEPS = 8;
/** A write is taken to be denied only if no order that is tried accepts it. */
const COST_OF_DENIAL = 1e9;

/** Roughly in how many places two stored values differ. */
function distance(node: Node, a: Maybe, b: Maybe): number {
  if (a === b || node.unowned) return 0;
  let sum = 0;
  if (Array.isArray(a) && Array.isArray(b)) {
    const counterpart = counterparts(node, b);
    a.forEach((item, index) => {
      const isMoved = node.keys && !sameItem(node, item, b[index] ?? null);
      sum += distance(node.item, item, counterpart(item, index)) + (isMoved ? 1 : 0);
    });
    return sum + Math.max(0, b.length - a.length);
  }
  if (!isObject(a) || !isObject(b)) return 1;
  for (const key in { ...a, ...b }) sum += distance(node.member(key), member(a, key), member(b, key));
  return sum;
}

/**
 * The server runs policies in the order of a Go map, which changes whenever it reloads them. See `calculatePolicyData`
 * in k8s.io/apiserver's `pkg/admission/plugin/policy/generic/policy_source.go`. Only the live object shows what that
 * order is, so this looks for the one whose outcome is nearest to it. `first` is the outcome of `steps` as they are.
 */
export function likeliestOrder<Step>(
  root: Node,
  live: JsonObject | undefined,
  steps: readonly Step[],
  first: Outcome<Step>,
  run: (order: readonly Step[]) => Outcome<Step>,
): readonly Step[] | undefined {
  const costOf = ({ object, denials }: Outcome<Step>): number =>
    denials * COST_OF_DENIAL + (live ? distance(root, object, live) : 0);
  let least = costOf(first);
  if (least === 0 || steps.length < 2) return undefined;
  // Reversing swaps every pair, so it shows whether the order matters at all.
  const reversed = run(steps.toReversed());
  if (reversed.denials === first.denials && sameJson(reversed.object, first.object)) return steps;

  let best = steps;
  const tryOrder = (order: readonly Step[], outcome = run(order)): void => {
    const cost = costOf(outcome);
    if (cost < least) [best, least] = [order, cost];
  };
  tryOrder(steps.toReversed(), reversed);
  const active = steps.filter((step) => first.active.includes(step) || reversed.active.includes(step));
  for (let before = Infinity; active.length <= MAX_STEPS && least < before;) {
    before = least;
    for (const step of active)
      for (const other of active)
        if (least > 0 && step !== other)
          tryOrder(best.filter((one) => one !== step).toSpliced(best.indexOf(other), 0, step));
  }
  return best;
}
