import { builtInRule, fieldOf } from '../../src/rule-api/index.js';
import { annotation, kind } from '../shared/targets.js';

export const AUTOSCALER_STATUS = ['conditions', 'current-metrics'].map((name) =>
  annotation(`autoscaling.alpha.kubernetes.io/${name}`),
);

export const autoscalerStatus = builtInRule({
  id: 'autoscaler-status',
  description: "Version 1 shows part of an autoscaler's status in annotations, which a write leaves alone.",
  source: 'pkg/apis/autoscaling/v1/conversion.go',
  on: kind('autoscaling/HorizontalPodAutoscaler', ...AUTOSCALER_STATUS.map((path) => fieldOf(...path))),
  keep: 'readOnly',
});
