import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const cronJobDefaults = builtInRule({
  id: 'cron-job-defaults',
  description:
    'By default a CronJob allows concurrent runs, is not suspended, and keeps three successful Jobs and one failed Job.',
  source: 'pkg/apis/batch/v1/defaults.go, SetDefaults_CronJob',
  clauses: [
    {
      on: type('batch.CronJobSpec'),
      defaults: {
        concurrencyPolicy: 'Allow',
        suspend: false,
        successfulJobsHistoryLimit: 3,
        failedJobsHistoryLimit: 1,
      },
    },
    {
      on: type('batch.CronJobSpec', '.jobTemplate.spec.podFailurePolicy.rules[*].onPodConditions[*]'),
      // Older releases fill this in only for a Job, and refuse a CronJob without it.
      defaults: { status: (_, { since }) => (since('1.34') ? 'True' : undefined) },
    },
  ],
});
