import { builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const frozenData = builtInRule({
  id: 'frozen-data',
  description: 'If a ConfigMap or Secret has immutable: true, neither its data nor that field can change.',
  source: 'pkg/apis/core/validation/validation.go, ValidateConfigMapUpdate',
  on: [...kind(['ConfigMap', 'Secret'], '.data', '.immutable'), ...kind('ConfigMap', '.binaryData')],
  immutable: ({ live }) => live.immutable === true,
});
