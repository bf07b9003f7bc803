import type { Pod, Toleration } from 'kubernetes-types/core/v1.js';
import type { RuntimeClass } from 'kubernetes-types/node/v1.js';
import {
  clause,
  builtInRule,
  dig,
  isUnknown,
  sameJson,
  type AdmissionStep,
  type Cluster,
  type JsonObject,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { mustGuessAdmission, unlessWrittenByUser } from '../shared/authorship.js';
import { isCreate, keptFromPlugin, pluginStep } from '../shared/cluster.js';
import { kind } from '../shared/targets.js';

const RUNTIME_CLASS = 'node.k8s.io/RuntimeClass';

function classOf({ cluster, desired }: RuleContext): JsonObject | undefined {
  return cluster?.get(RUNTIME_CLASS, dig(desired, 'spec', 'runtimeClassName') as string);
}

/** When the RuntimeClass is not available, values in these fields that no user wrote are assumed to come from it. */
const isGuessing = (context: RuleContext): boolean =>
  Boolean(dig(context.desired, 'spec', 'runtimeClassName')) &&
  mustGuessAdmission(context) &&
  !classOf(context);

/** Whether one toleration tolerates all that another does. See `isSuperset` in `pkg/util/tolerations/tolerations.go`. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  const anyValue = wide.operator === 'Exists';
  const seconds = wide.effect === 'NoExecute' ? (wide.tolerationSeconds ?? Infinity) : Infinity;
  return (
    (wide.key === narrow.key || (!wide.key && anyValue)) &&
    (!wide.effect || wide.effect === narrow.effect) &&
    (narrow.tolerationSeconds ?? Infinity) <= seconds &&
    (anyValue || (narrow.operator === 'Equal' && wide.value === narrow.value))
  );
}

/** Removes each toleration that another one covers. If several are equal, the first is kept. */
function withoutCovered(all: Toleration[]): Toleration[] {
  const kept: Toleration[] = [];
  all.forEach((toleration, index) => {
    const isRepeat = kept.some((earlier) => sameJson(earlier, toleration) || covers(earlier, toleration));
    const isCoveredLater = all.some(
      (later, at) => at > index && !sameJson(later, toleration) && covers(later, toleration),
    );
    if (!isRepeat && !isCoveredLater) kept.push({ ...toleration });
  });
  return kept;
}

function stepsFor(_cluster: Cluster, context: RuleContext): AdmissionStep<Pod>[] {
  const found = isCreate(context) ? classOf(context) : undefined;
  if (!found) return [];
  const { overhead, scheduling } = found as unknown as RuntimeClass;
  return [
    pluginStep(found, 'gives the Pod its overhead and scheduling', ({ spec }, pod) => {
      const { nodeSelector, tolerations = [] } = pod.spec!;
      if (overhead?.podFixed) spec!.overhead ??= { ...overhead.podFixed };
      if (scheduling?.nodeSelector) spec!.nodeSelector = { ...scheduling.nodeSelector, ...nodeSelector };
      if (scheduling && !isUnknown(tolerations) && !tolerations.some(isUnknown))
        spec!.tolerations = withoutCovered([...tolerations, ...(scheduling.tolerations ?? [])]);
    }),
  ];
}

export const runtimeClass = builtInRule({
  id: 'runtime-class',
  description: 'A Pod gets the overhead, node selector and tolerations of its runtime class.',
  source: 'plugin/pkg/admission/runtimeclass/admission.go',
  clauses: [
    ...keptFromPlugin(
      unlessWrittenByUser(
        'Pod',
        'created',
        [
          ['spec', 'overhead'],
          ['spec', 'nodeSelector'],
          ['spec', 'tolerations', '*'],
        ],
        isGuessing,
      ),
    ),
    clause<Pod>({
      on: kind('Pod'),
      admit: { reads: [RUNTIME_CLASS], isPlugin: true, fromCluster: stepsFor },
    }),
  ],
});
