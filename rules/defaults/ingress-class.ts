import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const ingressClassDefaults = builtInRule({
  id: 'ingress-class-defaults',
  description: "The scope of an IngressClass's parameters defaults to Cluster.",
  source: 'pkg/apis/networking/v1/defaults.go',
  on: type('networking.IngressClassParametersReference'),
  defaults: { scope: 'Cluster' },
});
