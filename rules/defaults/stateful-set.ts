import type { StatefulSetUpdateStrategy } from 'kubernetes-types/apps/v1.js';
import { clause, builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';
import { gatedDefault } from './gated-default.js';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };

export const statefulSetDefaults = builtInRule({
  id: 'stateful-set-defaults',
  description:
    'A StatefulSet gets default policies and a default update strategy. Each claim template gets a kind and the status Pending.',
  source: 'pkg/apis/apps/v1/defaults.go, SetDefaults_StatefulSet',
  clauses: [
    {
      on: type('apps.StatefulSetSpec'),
      defaults: {
        replicas: 1,
        revisionHistoryLimit: 10,
        podManagementPolicy: 'OrderedReady',
        persistentVolumeClaimRetentionPolicy: {},
      },
    },
    {
      on: type('apps.StatefulSetPersistentVolumeClaimRetentionPolicy'),
      defaults: { whenDeleted: 'Retain', whenScaled: 'Retain' },
    },
    clause<StatefulSetUpdateStrategy>({
      on: type('apps.StatefulSetUpdateStrategy'),
      // `rollingUpdate` is defaulted only if `type` is unset too.
      defaults: { type: 'RollingUpdate', rollingUpdate: (strategy) => (strategy.type ? undefined : {}) },
    }),
    clause({
      on: type('apps.RollingUpdateStatefulSetStrategy'),
      defaults: {
        partition: 0,
        maxUnavailable: gatedDefault(
          1,
          ['spec', 'updateStrategy', 'rollingUpdate', 'maxUnavailable'],
          (since) => since('1.37') || (since('1.35.0') && !since('1.35.4')),
        ),
      },
    }),
    { on: type('apps.StatefulSetSpec', '.volumeClaimTemplates[*]'), defaults: CLAIM },
    ...Object.entries(CLAIM).map(([field, value]) =>
      clause({ on: type('apps.StatefulSetSpec', `.volumeClaimTemplates[*].${field}`), rewrite: () => value }),
    ),
    { on: type('apps.StatefulSetSpec', '.volumeClaimTemplates[*].status'), defaults: { phase: 'Pending' } },
  ],
});
