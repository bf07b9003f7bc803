import type { ServiceSpec } from 'kubernetes-types/core/v1.js';
import { builtInRule } from '../../src/rule-api/index.js';
import { hasClusterIP, hasHealthCheck, isBalanced } from '../shared/services.js';
import { kind } from '../shared/targets.js';

export const fixedService = builtInRule<ServiceSpec>({
  id: 'fixed-service',
  description:
    "A Service's first clusterIP and IP family, loadBalancerClass and healthCheckNodePort are immutable while its type uses them.",
  source: 'pkg/apis/core/validation/validation.go, ValidateServiceUpdate',
  on: kind('Service', '.spec'),
  immutable({ path: [field], op, before = {}, after = {} }) {
    const throughout = (applies: (spec: ServiceSpec) => boolean): boolean =>
      applies(before) && applies(after);
    const firstChanges = (list: 'clusterIPs' | 'ipFamilies'): boolean =>
      before[list] !== undefined && before[list][0] !== after[list]?.[0];
    switch (field) {
      case 'clusterIP':
        return throughout(hasClusterIP) && (op !== 'add' || after.clusterIP === 'None');
      case 'clusterIPs':
        return throughout(hasClusterIP) && firstChanges(field);
      case 'ipFamilies':
        return throughout(hasClusterIP) && after.clusterIP !== 'None' && firstChanges(field);
      case 'loadBalancerClass':
        return throughout(isBalanced);
      case 'healthCheckNodePort':
        return throughout(hasHealthCheck) && op !== 'add';
      default:
        return field === undefined;
    }
  },
});
