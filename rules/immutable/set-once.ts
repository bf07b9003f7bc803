import { clause, builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const setOnce = builtInRule({
  id: 'set-once',
  description:
    "A Node's pod CIDRs and providerID, a volume's node affinity, a CSINode's drivers and a ServiceCIDR's ranges are immutable once set.",
  source: 'pkg/apis/core/validation/validation.go, ValidateNodeUpdate',
  clauses: [
    {
      on: [
        ...kind('Node', '.spec.podCIDR', '.spec.podCIDRs', '.spec.providerID'),
        ...kind('PersistentVolume', '.spec.nodeAffinity'),
      ],
      immutable: ({ before }) => before !== undefined,
    },
    {
      on: kind('storage.k8s.io/CSINode', '.spec.drivers[*]'),
      immutable: ({ before, after, path, since }) =>
        before !== undefined && after !== undefined && !(path[0] === 'allocatable' && since('1.35')),
    },
    clause<string[]>({
      on: kind('networking.k8s.io/ServiceCIDR', '.spec.cidrs'),
      immutable: ({ before = [], after = [] }) => before.some((range, index) => range !== after[index]),
    }),
  ],
});
