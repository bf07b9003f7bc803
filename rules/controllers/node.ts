import type { Taint } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, dig, isEmpty, type RuleContext } from '../../src/rule-api/index.js';
import { unlessWrittenByUser } from '../shared/authorship.js';
import { kind, label } from '../shared/targets.js';

const NOT_READY = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' };
const CONDITION_TAINTS = [
  ...['not-ready', 'unreachable', 'unschedulable', 'network-unavailable'].map(
    (name) => `node.kubernetes.io/${name}`,
  ),
  ...['memory', 'disk', 'pid'].map((name) => `node.kubernetes.io/${name}-pressure`),
  ...['uninitialized', 'shutdown'].map((name) => `node.cloudprovider.kubernetes.io/${name}`),
];
const LABELS = ['os', 'arch'].map((name) => label(`beta.kubernetes.io/${name}`));

const RANGES = ['podCIDR', 'podCIDRs'].map((field) => ['spec', field]);

const isSet = (value: unknown): boolean => Boolean(value) && !isEmpty(value);

/**
 * Whether the node CIDR allocator set the Pod CIDRs, in which case it is their field manager. The server fills
 * `podCIDR` and `podCIDRs` from each other, so a value that a user applied survives pruning, and then has no manager.
 */
function isAllocated(_: unknown, context: RuleContext): boolean {
  if (RANGES.some((path) => isSet(dig(context.desired, ...path)) || context.writtenByUser(...path)))
    return false;
  const entries = dig(context.live, 'metadata', 'managedFields');
  return (
    !Array.isArray(entries) ||
    entries.length === 0 ||
    entries.some((entry) => RANGES.some(([, field]) => dig(entry, 'fieldsV1', 'f:spec', `f:${field}`)))
  );
}

export const node = builtInRule({
  id: 'node',
  description:
    "Kubernetes sets a Node's pod CIDRs, the taints for its conditions, and its beta OS and architecture labels.",
  source:
    'pkg/controller/nodelifecycle/node_lifecycle_controller.go and plugin/pkg/admission/nodetaint/admission.go',
  clauses: [
    { on: kind('Node', '.spec.podCIDR', '.spec.podCIDRs'), keep: { reason: 'created', if: isAllocated } },
    ...unlessWrittenByUser('Node', 'restored', LABELS),
    clause<Taint>({
      on: kind('Node', '.spec.taints[*]'),
      keep: {
        reason: 'restored',
        if: ({ key }) => CONDITION_TAINTS.includes(key),
        initial: (taints: Taint[]) =>
          taints.some(({ key, effect }) => key === NOT_READY.key && effect === NOT_READY.effect)
            ? undefined
            : { ...NOT_READY },
      },
    }),
  ],
});
