import type { ServicePort, ServiceSpec } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, omit } from '../../src/rule-api/index.js';
import { familyPolicyOf, hasClusterIP, isBalanced, isReachedFromOutside } from '../shared/services.js';
import { type } from '../shared/targets.js';

export const serviceDefaults = builtInRule({
  id: 'service-defaults',
  description:
    'A Service gets a default type, session affinity and target ports, and the traffic policies that its type needs.',
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Service',
  clauses: [
    clause<ServiceSpec>({
      on: type('core.ServiceSpec'),
      defaults: {
        type: 'ClusterIP',
        sessionAffinity: 'None',
        sessionAffinityConfig: (spec) => (spec.sessionAffinity === 'ClientIP' ? {} : undefined),
        internalTrafficPolicy: (spec) => (hasClusterIP(spec) ? 'Cluster' : undefined),
        externalTrafficPolicy: (spec) => (isReachedFromOutside(spec) ? 'Cluster' : undefined),
        allocateLoadBalancerNodePorts: (spec) => (isBalanced(spec) ? true : undefined),
        // The server sets these two during IP allocation, so a prediction leaves them to the allocation rule.
        clusterIPs: (spec, { predicting }) => (!predicting && spec.clusterIP ? [spec.clusterIP] : undefined),
        ipFamilyPolicy: (spec, { predicting }) => (predicting ? undefined : familyPolicyOf(spec)),
      },
      rewrite(spec) {
        const affine =
          spec.sessionAffinity === 'None' && spec.sessionAffinityConfig
            ? omit(spec, 'sessionAffinityConfig')
            : spec;
        return !hasClusterIP(spec) && spec.internalTrafficPolicy
          ? omit(affine, 'internalTrafficPolicy')
          : affine;
      },
    }),
    { on: type('core.SessionAffinityConfig'), defaults: { clientIP: {} } },
    { on: type('core.ClientIPConfig'), defaults: { timeoutSeconds: 10800 } },
    clause<ServicePort>({
      on: type('core.ServicePort'),
      defaults: { protocol: 'TCP', targetPort: ({ port }) => port },
      rewrite: (port) => (port.targetPort === '' ? { ...port, targetPort: port.port } : port),
    }),
  ],
});
