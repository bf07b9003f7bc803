import type { NetworkPolicySpec } from 'kubernetes-types/networking/v1.js';
import { clause, builtInRule, isEmpty } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const networkPolicyDefaults = builtInRule({
  id: 'network-policy-defaults',
  description:
    "A NetworkPolicy's policyTypes default to Ingress, plus Egress if it has egress rules. A port's protocol defaults to TCP.",
  source: 'pkg/apis/networking/v1/defaults.go',
  clauses: [
    clause<NetworkPolicySpec>({
      on: type('networking.NetworkPolicySpec'),
      defaults: { policyTypes: ({ egress }) => (isEmpty(egress) ? ['Ingress'] : ['Ingress', 'Egress']) },
    }),
    { on: type('networking.NetworkPolicyPort'), defaults: { protocol: 'TCP' } },
  ],
});
