import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const priorityClassDefaults = builtInRule({
  id: 'priority-class-defaults',
  description: "A PriorityClass's preemptionPolicy defaults to PreemptLowerPriority.",
  source: 'pkg/apis/scheduling/v1/defaults.go',
  on: type('scheduling.PriorityClass'),
  defaults: { preemptionPolicy: 'PreemptLowerPriority' },
});
