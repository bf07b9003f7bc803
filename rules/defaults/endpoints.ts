import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const endpointDefaults = builtInRule({
  id: 'endpoint-defaults',
  description:
    "An endpoint port's protocol defaults to TCP. In an EndpointSlice, its name defaults to the empty string.",
  source: 'pkg/apis/core/v1/defaults.go and pkg/apis/discovery/v1/defaults.go',
  clauses: [
    { on: type('core.EndpointPort'), defaults: { protocol: 'TCP' } },
    { on: type('discovery.EndpointPort'), defaults: { protocol: 'TCP', name: '' } },
  ],
});
