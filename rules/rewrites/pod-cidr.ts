import type { NodeSpec } from 'kubernetes-types/core/v1.js';
import { builtInRule, isUnknown } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const podCidr = builtInRule<NodeSpec>({
  id: 'pod-cidr',
  description: "A Node's podCIDR and podCIDRs are copied to each other. If they disagree, podCIDR wins.",
  source: 'pkg/apis/core/v1/conversion.go, Convert_v1_NodeSpec_To_core_NodeSpec',
  on: type('core.NodeSpec'),
  rewrite(spec) {
    const { podCIDR, podCIDRs } = spec;
    if (podCIDR === podCIDRs?.[0] || isUnknown(podCIDRs)) return spec;
    return podCIDR ? { ...spec, podCIDRs: [podCIDR] } : { ...spec, podCIDR: podCIDRs![0] };
  },
});
