import { builtInRule, isObject } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const aggregatedRules = builtInRule({
  id: 'aggregated-rules',
  description: 'A controller writes the rules of a ClusterRole that has an aggregation rule.',
  source: 'pkg/controller/clusterroleaggregation/clusterroleaggregation_controller.go',
  on: kind('rbac.authorization.k8s.io/ClusterRole', '.rules'),
  keep: {
    reason: 'bookkeeping',
    if: (_, { desired, live = desired }) =>
      isObject(desired.aggregationRule) && isObject(live.aggregationRule),
  },
});
