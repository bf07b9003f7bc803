import type { JobSpec } from 'kubernetes-types/batch/v1.js';
import { clause, builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

const isUnset = (value: unknown): boolean => value === undefined || value === null;

export const jobDefaults = builtInRule({
  id: 'job-defaults',
  description:
    "A Job, but not a CronJob's template, gets defaults for its parallelism, completions, backoff limit and policies.",
  source: 'pkg/apis/batch/v1/defaults.go, SetDefaults_Job',
  clauses: [
    clause<JobSpec>({
      on: kind('batch/Job', '.spec'),
      defaults: {
        parallelism: 1,
        completions: (spec) => (isUnset(spec.parallelism) ? 1 : undefined),
        backoffLimit: (spec) => (isUnset(spec.backoffLimitPerIndex) ? 6 : 2 ** 31 - 1),
        completionMode: 'NonIndexed',
        suspend: false,
        manualSelector: false,
        podReplacementPolicy: (spec) => (spec.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed'),
      },
    }),
    {
      on: kind('batch/Job', '.spec.podFailurePolicy.rules[*].onPodConditions[*]'),
      defaults: { status: 'True' },
    },
  ],
});
