import { clause, builtInRule } from '../../src/rule-api/index.js';
import {
  CPU_METRIC,
  SCALE_DOWN,
  SCALE_UP,
  withDefaultBehavior,
  withConvertedAnnotations,
} from './autoscaler-annotations.js';
import { kind, type } from '../shared/targets.js';

const BEHAVIOR = 'autoscaling/v2.HorizontalPodAutoscalerBehavior';

export const autoscalerDefaults = builtInRule({
  id: 'autoscaler-defaults',
  description:
    'An autoscaler keeps one replica and aims for 80% CPU; any behavior is filled in for both directions.',
  source: 'pkg/apis/autoscaling/v2/defaults.go',
  clauses: [
    { on: type('autoscaling.HorizontalPodAutoscalerSpec'), defaults: { minReplicas: 1 } },
    { on: type('autoscaling/v2.HorizontalPodAutoscalerSpec'), defaults: { metrics: [CPU_METRIC] } },
    clause({ on: type('autoscaling/v1.HorizontalPodAutoscaler'), rewrite: withConvertedAnnotations }),
    clause({ on: kind('autoscaling/HorizontalPodAutoscaler'), rewrite: withDefaultBehavior }),
    { on: type(BEHAVIOR), defaults: { scaleUp: {}, scaleDown: {} } },
    { on: type(BEHAVIOR, '.scaleUp'), defaults: SCALE_UP },
    { on: type(BEHAVIOR, '.scaleDown'), defaults: SCALE_DOWN },
  ],
});
