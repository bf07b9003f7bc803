import type { Job } from 'kubernetes-types/batch/v1.js';
import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, dig, type Transition } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';
import { isNodeAffinityOnly } from './pod.js';

/**
 * Whether a Job is suspended in a state that lets part of its template change. Up to 1.35 it must never have started.
 * From 1.36 it must have no active Pod and, if it has started, the condition `Suspended`. See
 * `validationOptionsForJob` in pkg/registry/batch/job/strategy.go.
 */
function isWaiting({ live, since }: Transition<PodTemplateSpec>): boolean {
  const { spec, status } = live as Job;
  if (spec?.suspend !== true) return false;
  if (!since('1.36')) return !status?.startTime;
  const hasStopped = status?.conditions?.some(
    ({ type, status }) => type === 'Suspended' && status === 'True',
  );
  return !status?.active && (!status?.startTime || hasStopped === true);
}

function isAllowedWhileWaiting({ path, before, after, since }: Transition<PodTemplateSpec>): boolean {
  const [part, field, inside, below] = path;
  if (part === 'metadata') return since('1.36') || field === 'labels' || field === 'annotations';
  if (field === 'affinity')
    return inside === 'nodeAffinity' || isNodeAffinityOnly(before!.spec!, after!.spec!);
  if (field === 'containers' || field === 'initContainers') return below === 'resources' && since('1.36');
  return field === 'nodeSelector' || field === 'tolerations' || field === 'schedulingGates';
}

export const fixedJob = builtInRule({
  id: 'fixed-job',
  description:
    "A Job's template is immutable, except for scheduling while suspended. So is completions, unless indexed and equal to parallelism.",
  source: 'pkg/apis/batch/validation/validation.go, ValidateJobSpecUpdate',
  clauses: [
    clause<PodTemplateSpec>({
      on: kind('batch/Job', '.spec.template'),
      immutable: (change) => !(isWaiting(change) && isAllowedWhileWaiting(change)),
    }),
    {
      on: kind('batch/Job', '.spec.completions'),
      immutable: ({ after, next }) =>
        dig(next, 'spec', 'completionMode') !== 'Indexed' || after !== dig(next, 'spec', 'parallelism'),
    },
  ],
});
