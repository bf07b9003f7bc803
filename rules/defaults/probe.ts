import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const probeDefaults = builtInRule({
  id: 'probe-defaults',
  description:
    'A probe gets a default timeout, period and thresholds, and an httpGet action gets a default path and scheme.',
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Probe',
  clauses: [
    {
      on: type('core.Probe'),
      defaults: { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
    },
    { on: type('core.HTTPGetAction'), defaults: { path: '/', scheme: 'HTTP' } },
    { on: type('core.GRPCAction'), defaults: { service: '' } },
  ],
});
