// pkg/controller/statefulset/stateful_set_utils.go makes a StatefulSet or its Pods the owners of its claims.
import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import { dig, isEmpty, isObject, type JsonObject, type Maybe } from '../../src/rule-api/index.js';
import type { Hazard, Orphaning } from '../../src/rule-api/plan-knowledge.js';
import { selects } from '../checks/selectors.js';

function deletesClaims(set: JsonObject, when: 'whenDeleted' | 'whenScaled'): boolean {
  return (
    dig(set, 'spec', 'persistentVolumeClaimRetentionPolicy', when) === 'Delete' &&
    !isEmpty(dig(set, 'spec', 'volumeClaimTemplates'))
  );
}

export function claimsDeletedWithSet(set: JsonObject): Hazard | undefined {
  if (!deletesClaims(set, 'whenDeleted')) return undefined;
  return {
    effect: 'delete its claims, because persistentVolumeClaimRetentionPolicy.whenDeleted is Delete',
    safeWay: 'To keep them, first apply it with whenDeleted: Retain.',
  };
}

const replicasOf = (set: JsonObject): Maybe => dig(set, 'spec', 'replicas') ?? 1;
const firstOrdinalOf = (set: JsonObject): number => Number(dig(set, 'spec', 'ordinals', 'start') ?? 0);

export const statefulSetOrphaning: Orphaning = {
  cannotAdopt(live, created) {
    const hasPods = replicasOf(live) !== 0 || Boolean(dig(live, 'status', 'replicas'));
    const podLabels = dig(live, 'spec', 'template', 'metadata', 'labels');
    const selector = dig(created, 'spec', 'selector') as LabelSelector | undefined;
    if (
      !hasPods ||
      (selector && isObject(podLabels) && selects(selector, podLabels as Record<string, string>))
    )
      return undefined;
    return {
      problem: 'its new selector does not match its Pods, which would keep their names from the new set.',
      remedy:
        'First add the new labels to its Pod template and let that roll out. Or delete it with kubectl delete --cascade=orphan, delete its Pods, and plan again.',
    };
  },

  hazard(updated, created) {
    const [before, after] = [replicasOf(updated), replicasOf(created)];
    if (typeof before !== 'number' || typeof after !== 'number' || before === 0) return undefined;
    const [oldStart, newStart] = [firstOrdinalOf(updated), firstOrdinalOf(created)];
    const keepsEachPod = newStart <= oldStart && newStart + after >= oldStart + before;
    if (keepsEachPod || !deletesClaims(created, 'whenScaled')) return undefined;
    const [change, toState] =
      newStart === oldStart
        ? [`scale it from ${before} to ${after}`, `replicas: ${before}`]
        : [`number its Pods from ${newStart} and not ${oldStart}`, `ordinals.start: ${oldStart}`];
    return {
      effect: `${change}, which deletes claims because persistentVolumeClaimRetentionPolicy.whenScaled is Delete`,
      safeWay: `To keep them, state ${toState}.`,
    };
  },
};
