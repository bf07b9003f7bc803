import { builtInRule } from '../../src/rule-api/index.js';
import { CONTAINER_TYPES, type } from '../shared/targets.js';

export const containerDefaults = builtInRule({
  id: 'container-defaults',
  description:
    "A container gets default termination message settings. A port's protocol defaults to TCP, and a fieldRef's apiVersion to v1.",
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Container',
  clauses: [
    {
      on: type(CONTAINER_TYPES),
      defaults: { terminationMessagePath: '/dev/termination-log', terminationMessagePolicy: 'File' },
    },
    { on: type('core.ContainerPort'), defaults: { protocol: 'TCP' } },
    { on: type('core.ObjectFieldSelector'), defaults: { apiVersion: 'v1' } },
    { on: type('core.FileKeySelector'), defaults: { optional: false } },
  ],
});
