// Policies on workloads, in the form of those in pods.ts.
import { note, patch, patching, setting } from '../policies.js';

const WORKLOADS = ['deployments', 'statefulsets', 'daemonsets'];

export const ON_WORKLOADS = {
  'template labels': {
    resources: [...WORKLOADS, 'jobs'],
    mutations: [
      setting('spec.template.metadata', 'labels: {"workload": object.metadata.name}'),
      setting('spec.template.metadata', 'annotations: {"team": namespaceObject.metadata.labels.team}'),
    ],
  },
  'history and surge': {
    resources: ['deployments'],
    when: 'object.spec.strategy.type == "RollingUpdate"',
    mutations: [
      setting(
        'spec',
        'revisionHistoryLimit: 0, paused: false, minReadySeconds: 0, strategy: $.strategy{rollingUpdate: $.strategy.rollingUpdate{maxUnavailable: 0, maxSurge: type(object.spec.strategy.rollingUpdate.maxSurge) == string ? dyn("50%") : dyn(1)}}',
      ),
    ],
  },
  recreate: {
    resources: ['deployments'],
    mutations: [patch('op: "replace", path: "/spec/strategy", value: {"type": "Recreate"}')],
  },
  'default strategy again': {
    resources: ['deployments'],
    mutations: [patch('op: "remove", path: "/spec/strategy"'), note('"strategy": object.spec.strategy.type')],
  },
  'keep replicas': {
    resources: ['deployments', 'statefulsets'],
    operations: ['UPDATE'],
    mutations: [setting('spec', 'replicas: oldObject.spec.replicas')],
  },
  'template image tag': {
    resources: [...WORKLOADS, 'jobs'],
    variables: [
      {
        name: 'tag',
        expression: 'object.spec.template.spec.containers[0].?image.orValue("").split(":").last().value()',
      },
    ],
    mutations: [
      note(
        '"version": isSemver(variables.tag, true) ? "v%d".format([semver(variables.tag, true).major()]) : variables.tag.substring(0, [variables.tag.size(), 3].min())',
      ),
      setting(
        'spec.template.spec',
        'containers: object.spec.template.spec.containers.map(c, $.containers{name: c.name, terminationMessagePolicy: "FallbackToLogsOnError", imagePullPolicy: ""})',
      ),
    ],
  },
  'template account': {
    resources: [...WORKLOADS, 'jobs'],
    mutations: [setting('spec.template.spec', 'serviceAccountName: "workload"')],
  },
  'no template account': {
    resources: [...WORKLOADS, 'jobs'],
    when: 'has(object.spec.template.spec.serviceAccountName)',
    mutations: [patch('op: "remove", path: "/spec/template/spec/serviceAccountName"')],
  },
  'anti-affinity': {
    resources: WORKLOADS,
    when: '!object.spec.template.spec.?affinity.podAntiAffinity.hasValue()',
    mutations: [
      patch(
        'op: "add", path: "/spec/template/spec/affinity", value: {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": dyn(100), "podAffinityTerm": dyn({"topologyKey": dyn("kubernetes.io/hostname"), "labelSelector": object.spec.selector})}]}}',
      ),
    ],
  },
  'claim templates': {
    resources: ['statefulsets'],
    when: 'has(object.spec.volumeClaimTemplates)',
    mutations: [
      patching(
        'object.spec.volumeClaimTemplates.transformList(i, c, !has(c.spec.storageClassName), JSONPatch{op: "add", path: "/spec/volumeClaimTemplates/" + string(i) + "/spec/storageClassName", value: "fast-" + c.status.phase.lowerAscii()})',
      ),
      setting('spec.persistentVolumeClaimRetentionPolicy', 'whenDeleted: "Delete"'),
    ],
  },
  'job limits': {
    resources: ['jobs'],
    mutations: [
      setting(
        'spec',
        'backoffLimit: [object.spec.backoffLimit, dyn(2)].min(), suspend: true, activeDeadlineSeconds: object.spec.?activeDeadlineSeconds.orValue(60 * 60)',
      ),
    ],
  },
  'cron jobs': {
    resources: ['cronjobs'],
    mutations: [
      setting(
        'spec',
        'concurrencyPolicy: object.spec.concurrencyPolicy == "Allow" ? "Forbid" : object.spec.concurrencyPolicy, ?timeZone: has(object.spec.timeZone) ? optional.none() : optional.of("Etc/UTC")',
      ),
      setting(
        'spec.jobTemplate.spec.template.spec',
        'initContainers: [$.initContainers{name: "wait", image: "wait"}]',
      ),
    ],
  },
};
