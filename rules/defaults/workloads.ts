import {
  clause,
  builtInRule,
  isObject,
  isUnknown,
  withMember,
  type JsonObject,
} from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

const ROLLING = 'RollingUpdate';

const isRolling = (strategy: JsonObject): boolean => (strategy.type || ROLLING) === ROLLING;

export const workloadDefaults = builtInRule({
  id: 'workload-defaults',
  description: 'Workloads default to one replica, a revision history of ten, and the RollingUpdate strategy.',
  source: 'pkg/apis/apps/v1/defaults.go',
  clauses: [
    {
      on: type('apps.DeploymentSpec'),
      defaults: { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
    },
    { on: type('apps.DaemonSetSpec'), defaults: { revisionHistoryLimit: 10 } },
    { on: type(['apps.ReplicaSetSpec', 'core.ReplicationControllerSpec']), defaults: { replicas: 1 } },
    clause({
      on: type('apps.DeploymentStrategy'),
      defaults: { type: ROLLING, rollingUpdate: (strategy) => (isRolling(strategy) ? {} : undefined) },
    }),
    { on: type('apps.RollingUpdateDeployment'), defaults: { maxSurge: '25%', maxUnavailable: '25%' } },
    { on: type('apps.RollingUpdateDaemonSet'), defaults: { maxSurge: 0 } },
    clause({
      on: type('apps.DaemonSetUpdateStrategy'),
      defaults: {
        type: ROLLING,
        rollingUpdate: (strategy) => (isRolling(strategy) ? { maxUnavailable: 1 } : undefined),
      },
      // With `type: OnDelete`, the fields of `rollingUpdate` are not defaulted, and so are stored as zeros.
      rewrite: (strategy) =>
        isObject(strategy.rollingUpdate) && strategy.rollingUpdate.maxUnavailable === undefined
          ? withMember(
              strategy,
              ['rollingUpdate', 'maxUnavailable'],
              isUnknown(strategy.type) ? strategy.type : Number(isRolling(strategy)),
            )
          : strategy,
    }),
  ],
});
