import type { Container, PodSpec, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule } from '../../src/rule-api/index.js';
import { mapContainers } from '../shared/pods.js';
import { filledFrom } from '../shared/resource-lists.js';
import { kind } from '../shared/targets.js';

function withHostPorts(container: Container): Container {
  if (!container.ports?.some((port) => !port.hostPort && port.containerPort)) return container;
  return {
    ...container,
    ports: container.ports.map((port) => ({ ...port, hostPort: port.hostPort || port.containerPort })),
  };
}

export const podDefaults = builtInRule({
  id: 'pod-defaults',
  description:
    'A Pod, but not a template, gets enableServiceLinks, requests that default to its limits, and host ports if it uses hostNetwork.',
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Pod',
  clauses: [
    clause<PodSpec>({
      on: kind('Pod', '.spec'),
      defaults: { enableServiceLinks: true },
      rewrite: (spec) => (spec.hostNetwork === true ? mapContainers(spec, withHostPorts) : spec),
    }),
    clause<number>({
      on: kind('Pod', '.spec.terminationGracePeriodSeconds'),
      rewrite: (seconds) => (seconds < 0 ? 1 : seconds),
    }),
    clause<ResourceRequirements>({
      on: kind('Pod', '.spec.containers[*].resources', '.spec.initContainers[*].resources'),
      rewrite: (resources) => filledFrom(resources, 'requests', resources.limits),
    }),
  ],
});
