import type { Affinity, PodSpec, Toleration } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  isEmpty,
  omit,
  sameJson,
  type JsonObject,
  type Transition,
} from '../../src/rule-api/index.js';
import { APP_ARMOR } from '../admission/app-armor.js';
import { kind } from '../shared/targets.js';

/** Whether `nodeAffinity` is the only part of `affinity` that differs. Either side may lack `affinity` altogether. */
export function isNodeAffinityOnly(before: PodSpec, after: PodSpec): boolean {
  return sameJson(omit(before.affinity ?? {}, 'nodeAffinity'), omit(after.affinity ?? {}, 'nodeAffinity'));
}

/**
 * Whether required node affinity is only narrowed: requirements may be appended to each existing term. If there were no
 * terms, any may be set.
 */
function narrows(before: Affinity | undefined, after: Affinity | undefined): boolean {
  const [was = [], is = []] = [before, after].map(
    (side) => side?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [],
  );
  const extended = (old: unknown[] = [], next: unknown[] = []): boolean =>
    sameJson(old, next.slice(0, old.length));
  return (
    was.length === 0 ||
    (was.length === is.length &&
      was.every(
        (term, at) =>
          extended(term.matchExpressions, is[at]!.matchExpressions) &&
          extended(term.matchFields, is[at]!.matchFields),
      ))
  );
}

/** All of a toleration but `tolerationSeconds`, which an update may change. */
function fixedPartOf({ key, value, operator, effect }: Toleration): string {
  return JSON.stringify([key, value, operator, effect]);
}

/** Keyed by the transition, so that an entry serves all the changes of one diff and lasts no longer. */
const newTolerations = new WeakMap<Transition<PodSpec>, Set<string>>();

function keepsTolerations(change: Transition<PodSpec>, old: readonly Toleration[]): boolean {
  let kept = newTolerations.get(change);
  if (!kept) newTolerations.set(change, (kept = new Set(change.after!.tolerations?.map(fixedPartOf))));
  return old.every((toleration) => kept.has(fixedPartOf(toleration)));
}

function isAllowed(change: Transition<PodSpec>, before: PodSpec, after: PodSpec): boolean {
  const { path, op } = change;
  const isGated = !isEmpty(before.schedulingGates);
  switch (path[0]) {
    case 'containers':
    case 'initContainers':
      return path[2] === 'image';
    case 'activeDeadlineSeconds':
      return (
        op !== 'remove' && (op === 'add' || after.activeDeadlineSeconds! <= before.activeDeadlineSeconds!)
      );
    case 'tolerations': {
      const changed = typeof path[1] === 'number' ? [before.tolerations![path[1]]!] : before.tolerations!;
      const isNew = op === 'add' && path.length < 3;
      return isNew || keepsTolerations(change, changed);
    }
    case 'schedulingGates':
      return op === 'remove' || op === 'move';
    case 'nodeSelector':
      return isGated && op === 'add';
    case 'affinity':
      return (
        isGated &&
        (path[1] === 'nodeAffinity' || isNodeAffinityOnly(before, after)) &&
        narrows(before.affinity, after.affinity)
      );
    default:
      return false;
  }
}

function profilesOf(annotations: JsonObject = {}): JsonObject {
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => key.startsWith(APP_ARMOR)));
}

export const fixedPod = builtInRule({
  id: 'fixed-pod',
  description:
    "A Pod's spec is immutable, except for images, a shorter deadline, added tolerations and, while it is gated, node selection.",
  source: 'pkg/apis/core/validation/validation.go, ValidatePodUpdate',
  clauses: [
    clause<PodSpec>({
      on: kind('Pod', '.spec'),
      immutable: (change) =>
        change.op === 'unknown'
          ? change.path[2] !== 'image'
          : !isAllowed(change, change.before!, change.after!),
    }),
    clause({
      on: kind('Pod', '.metadata.annotations'),
      immutable: ({ path: [key], before, after }) =>
        typeof key === 'string'
          ? key.startsWith(APP_ARMOR)
          : !sameJson(profilesOf(before), profilesOf(after)),
    }),
  ],
});
