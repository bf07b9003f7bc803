import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const podSpecDefaults = builtInRule({
  id: 'pod-spec-defaults',
  description:
    'A pod spec gets a default DNS policy, restart policy, scheduler, security context and termination grace period.',
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_PodSpec',
  on: type('core.PodSpec'),
  defaults: {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  },
});
