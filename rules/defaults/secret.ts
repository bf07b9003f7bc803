import { builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const secretDefaults = builtInRule({
  id: 'secret-defaults',
  description: "A Secret's type defaults to Opaque.",
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Secret',
  on: kind('Secret'),
  defaults: { type: 'Opaque' },
});
