import type { Pod } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  dig,
  edit,
  isUnknown,
  UNKNOWN,
  type AdmissionStep,
  type Cluster,
  type JsonObject,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { mustGuessAdmission, unlessWrittenByUser } from '../shared/authorship.js';
import { isCreate, keptFromPlugin, pluginStep } from '../shared/cluster.js';
import { kind } from '../shared/targets.js';

const PRIORITY_CLASS = 'scheduling.k8s.io/PriorityClass';
const PREEMPT = 'PreemptLowerPriority';

/** Every cluster has these two classes. */
const SYSTEM_CLASSES = new Map([
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
]);

/**
 * When the cluster's PriorityClasses are not available, a class name that no user wrote is assumed to be the global
 * default. This never applies to the two system classes.
 */
function isGuessing(context: RuleContext): boolean {
  const name = dig(context.live, 'spec', 'priorityClassName') as string;
  return mustGuessAdmission(context) && !context.cluster?.knows(PRIORITY_CLASS) && !SYSTEM_CLASSES.has(name);
}

/** The named class, or else the default class with the lowest value. */
function classFor(cluster: Cluster, name: string | undefined): JsonObject | undefined {
  if (name && SYSTEM_CLASSES.has(name))
    return {
      kind: 'PriorityClass',
      metadata: { name },
      value: SYSTEM_CLASSES.get(name)!,
      preemptionPolicy: PREEMPT,
    };
  if (name) return cluster.get(PRIORITY_CLASS, name);
  const defaults = cluster.list(PRIORITY_CLASS).filter(({ globalDefault }) => globalDefault);
  return defaults.reduce((lowest, other) => (other.value! < lowest!.value! ? other : lowest), defaults[0]);
}

function stepsFor(cluster: Cluster, context: RuleContext): AdmissionStep<Pod>[] {
  if (!isCreate(context)) return [];
  const desired = (context.desired as Pod).spec;
  const found = classFor(cluster, desired?.priorityClassName);
  if (!found && (desired?.priorityClassName || !cluster.knows(PRIORITY_CLASS))) return [];
  const recipe = ({ spec }: Pod): void => {
    if (found) spec!.priorityClassName = dig(found, 'metadata', 'name') as string;
    spec!.priority = desired?.priority ?? (found?.value as number | undefined) ?? 0;
    spec!.preemptionPolicy =
      desired?.preemptionPolicy ?? (found?.preemptionPolicy as string | undefined) ?? PREEMPT;
  };
  const differs = (stated: unknown, given: unknown): boolean =>
    stated !== undefined && stated !== null && !isUnknown(stated) && stated !== given;
  // A policy that names another class must also remove what the first class gave, or the second round denies the Pod.
  if (
    found &&
    cluster.knows(PRIORITY_CLASS) &&
    (differs(desired?.priority, found.value) || differs(desired?.preemptionPolicy, found.preemptionPolicy))
  ) {
    const { description } = pluginStep(
      found,
      'denies it, because the Pod has another priority or preemptionPolicy',
      recipe,
    );
    return [{ description, admit: (pod, { refuse }) => (refuse(description), edit(pod, recipe)) }];
  }
  if (found) return [pluginStep(found, 'gives the Pod its priority', recipe)];
  const description = 'The cluster has no default PriorityClass, so the priority is 0.';
  return [{ description, admit: (pod) => edit(pod, recipe) }];
}

export const podPriority = builtInRule({
  id: 'pod-priority',
  description: "Admission gives a Pod the priority of its class, or of the cluster's default class.",
  source: 'plugin/pkg/admission/priority/admission.go',
  clauses: [
    {
      on: kind('Pod', '.spec.priority', '.spec.preemptionPolicy'),
      keep: { reason: 'unstated', initial: UNKNOWN, beforeWebhooks: true },
    },
    ...keptFromPlugin(unlessWrittenByUser('Pod', 'created', [['spec', 'priorityClassName']], isGuessing)),
    clause<Pod>({
      on: kind('Pod'),
      admit: { reads: [PRIORITY_CLASS], isPlugin: true, fromCluster: stepsFor },
    }),
  ],
});
