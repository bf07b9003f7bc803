import type { Container, ContainerPort, PodSpec, Probe } from 'kubernetes-types/core/v1.js';
import { isUnknown, type CheckResult, type Rule } from '../../../src/rule-api/index.js';
import { ofType, type Check } from '../kit/bind.js';
import { forbids, forEach, required, uniqueBy } from '../kit/fields.js';
import { DNS_LABEL, PORT_OR_NAME, syntax } from '../kit/syntax.js';
import {
  among,
  before,
  byRelease,
  forbidden,
  handlingUnknown,
  invalid,
  maxItems,
  NOT_NEGATIVE,
  PORT,
  POSITIVE,
  repeated,
  since,
  when,
} from '../kit/values.js';
import { forEachContainer, type ContainerPath } from './visit.js';

const distinctNames = handlingUnknown<PodSpec>((spec) => {
  if (!spec.initContainers && spec.containers?.length === 1) return false;
  const seen = new Set<string>();
  return forEachContainer(
    spec,
    ({ name }, ...at) =>
      Boolean(name) &&
      !isUnknown(name) &&
      seen.size === seen.add(name).size &&
      repeated('must differ from the other containers in name', ...at),
  );
});

/** Init containers run one at a time, so each may use any host port again. */
const distinctHostPorts: Check<PodSpec> = (spec) => {
  let taken: Set<string> | undefined;
  return forEachContainer(spec, ({ ports }, list, at) =>
    forEach(ports, (port, index) => {
      if (!port.hostPort) return false;
      const use = [list === 'containers' || at, port.protocol, port.hostIP, port.hostPort].join(' ');
      taken ??= new Set();
      return (
        taken.size === taken.add(use).size &&
        repeated('must differ from the other host ports', list, at, 'ports', index, 'hostPort')
      );
    }),
  );
};

const isRemapped = ({ hostPort, containerPort }: ContainerPort): boolean =>
  hostPort !== undefined && hostPort !== containerPort;

const hostNetworkPorts: Check<PodSpec> = (spec) =>
  spec.hostNetwork === true &&
  forEach(spec.containers, ({ ports }, at) =>
    forEach(
      ports,
      (port, index) =>
        isRemapped(port) &&
        invalid(
          'must equal containerPort when hostNetwork is true',
          'containers',
          at,
          'ports',
          index,
          'hostPort',
        ),
    ),
  );

const HOOKS = ['postStart', 'preStop'] as const;

const sleepsWithinGracePeriod: Check<PodSpec> = (spec) =>
  forEachContainer(
    spec,
    ({ lifecycle }, ...at) =>
      lifecycle &&
      forEach(HOOKS, (hook) => {
        const sleep = lifecycle[hook]?.sleep;
        return (
          sleep &&
          sleep.seconds > spec.terminationGracePeriodSeconds! &&
          invalid(
            'must be at most terminationGracePeriodSeconds',
            ...at,
            'lifecycle',
            hook,
            'sleep',
            'seconds',
          )
        );
      }),
  );

/** Refuses each resize policy that would restart the container. `condition` says when that is not allowed. */
const restartsOnResize = (
  { resizePolicy }: Container,
  condition: string,
  at: ContainerPath | [] = [],
): CheckResult =>
  forEach(
    resizePolicy,
    ({ restartPolicy }, index) =>
      restartPolicy === 'RestartContainer' &&
      invalid(`must be NotRequired ${condition}`, ...at, 'resizePolicy', index, 'restartPolicy'),
  );

const resizesWithoutRestart: Check<PodSpec> = (spec) =>
  spec.restartPolicy === 'Never' &&
  forEachContainer(spec, (container, ...at) =>
    restartsOnResize(container, "when the pod's restartPolicy is Never", at),
  );

const runsToCompletion = (container: Container): boolean => container.restartPolicy !== 'Always';

const noRestartOnResize: Check<Container> = (container) =>
  restartsOnResize(container, 'unless the init container has restartPolicy Always');

const succeedsOnce: Check<Probe> = ({ successThreshold }) =>
  successThreshold !== 1 && invalid('must be 1 in a liveness or startup probe', 'successThreshold');

/** 1.34 drops what earlier releases refuse, and later ones take any policy. */
const restartPolicy = (check: Check<string>): Check<string> =>
  byRelease('1.35', before('1.34', check), among('Always', 'Never', 'OnFailure'));

const TRIMMED = syntax('an image without white space around it', '(?!\\s)[^]*(?<!\\s)');

export const containerChecks: Rule = {
  id: 'check-containers',
  description:
    "A pod's containers must have distinct names, and valid ports, probes, hooks and restart policies.",
  source: 'pkg/apis/core/validation/validation.go',
  clauses: [
    ...ofType(
      'core.PodSpec',
      distinctNames,
      distinctHostPorts,
      hostNetworkPorts,
      sleepsWithinGracePeriod,
      resizesWithoutRestart,
      {
        '.containers[*].restartPolicy': restartPolicy(forbidden('except in an init container')),
        '.initContainers[*].restartPolicy': restartPolicy(among('Always')),
        '.initContainers[*]': [
          when(
            runsToCompletion,
            forbids(
              ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'],
              'unless the init container has restartPolicy Always',
            ),
          ),
          since('1.36', when(runsToCompletion, noRestartOnResize)),
        ],
      },
    ),
    // A template may leave its image to be filled in.
    ...ofType('core.Pod', { '.spec.containers[*].image': TRIMMED, '.spec.initContainers[*].image': TRIMMED }),
    ...ofType<Container>(
      'core.Container',
      when(
        (container) => 'restartPolicyRules' in container,
        required(['restartPolicy'], 'is required beside restartPolicyRules'),
      ),
      {
        '.name': DNS_LABEL,
        '.livenessProbe': succeedsOnce,
        '.startupProbe': succeedsOnce,
        '.readinessProbe.terminationGracePeriodSeconds': forbidden('of a readiness probe'),
        '.resizePolicy': uniqueBy('resourceName'),
        '.restartPolicyRules': maxItems(20),
      },
    ),
    ...ofType('core.ContainerResizePolicy', {
      '.resourceName': among('cpu', 'memory'),
      '.restartPolicy': among('NotRequired', 'RestartContainer'),
    }),
    ...ofType('core.ContainerPort', { '.containerPort': PORT, '.hostPort': PORT }),
    ...ofType('core.Probe', {
      '.initialDelaySeconds': NOT_NEGATIVE,
      '.timeoutSeconds': NOT_NEGATIVE,
      '.periodSeconds': NOT_NEGATIVE,
      '.successThreshold': NOT_NEGATIVE,
      '.failureThreshold': NOT_NEGATIVE,
      '.terminationGracePeriodSeconds': POSITIVE,
    }),
    ...ofType(['core.HTTPGetAction', 'core.TCPSocketAction', 'core.GRPCAction'], { '.port': PORT_OR_NAME }),
    ...ofType('core.HTTPHeader', {
      '.name': syntax('a header name: letters, digits and "-"', '[-A-Za-z0-9]+', 'invalid-name'),
    }),
    ...ofType('core.SleepAction', before('1.33', required(['seconds'])), { '.seconds': NOT_NEGATIVE }),
  ],
};
