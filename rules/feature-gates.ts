import type { Container, PodSpec } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  dig,
  isUnknown,
  withMember,
  type Clause,
  type Json,
  type RuleContext,
  type Target,
} from '../src/rule-api/index.js';
import { DEVICE_REQUESTS } from './defaults/devices.js';
import { listAt } from './shared/lists.js';
import { mapContainers } from './shared/pods.js';
import { CONTAINER_TYPES, kind, type } from './shared/targets.js';

const gated = (name: string, since: string | undefined, ...on: Target[][]): Clause<Json> => ({
  on: on.flat(),
  gate: { name, since },
});

/** A field that only one release drops. Earlier releases do not drop it, and the gate is on from the `next` release. */
const droppedOnlyIn = (name: string, release: string, next: string, on: Target[]): Clause<Json> => ({
  on,
  gate: { name, since: '1.29', offAgain: release, onAgain: next },
});

/** Removes volumes whose source was dropped by a feature gate, and their mounts. */
function withoutSourceless(spec: PodSpec): PodSpec {
  const lost = new Set(
    spec.volumes?.filter((volume) => Object.keys(volume).length === 1).map(({ name }) => name),
  );
  if (lost.size === 0) return spec;
  const without = <T extends object>(owner: T, list: string): T => {
    const kept = (dig(owner, list) as { name: string }[] | undefined)?.filter(({ name }) => !lost.has(name));
    return withMember(owner, [list], kept?.length ? kept : undefined);
  };
  return mapContainers(without(spec, 'volumes'), (container) => without(container, 'volumeMounts'));
}

/**
 * 1.34 drops a container's empty `restartPolicy`, and other releases refuse it. But up to 1.33 a StatefulSet stores it,
 * as nothing checks its template, so a live one that has it shows such a release.
 */
function dropsEmptyPolicy({ since, live }: RuleContext): boolean {
  const isStored = ['containers', 'initContainers'].some((list) =>
    listAt(live, 'spec', 'template', 'spec', list).some(
      (container) => dig(container, 'restartPolicy') === '',
    ),
  );
  return since('1.34') && !isStored;
}

const DEVICES = ['resource.Device', 'resource.BasicDevice'];
const RESTART_POLICY = type('core.PodSpec', '.containers[*].restartPolicy');

/** The gates that are off by default in every supported release. */
const OFF_BY_DEFAULT: Record<string, Target[][]> = {
  AtomicWriteVolumeUserFields: [
    type(
      ['Secret', 'ConfigMap', 'Projected', 'DownwardAPI'].map((name) => `core.${name}VolumeSource`),
      '.defaultUser',
    ),
    type(['core.KeyToPath', 'core.DownwardAPIVolumeFile'], '.user'),
    type(
      ['ServiceAccountToken', 'ClusterTrustBundle', 'PodCertificate'].map((name) => `core.${name}Projection`),
      '.user',
    ),
  ],
  ContainerStopSignals: [type('core.Lifecycle', '.stopSignal')],
  CoordinatedLeaderElection: [type('coordination.LeaseSpec', '.strategy', '.preferredHolder')],
  DRADerivedAttributes: [type(DEVICE_REQUESTS, '.derivedAttributes')],
  DRADeviceCompatibilityGroups: [type('resource.DeviceCounterConsumption', '.compatibilityGroups')],
  DRAListTypeAttributes: [type('resource.DeviceAttribute', '.ints', '.bools', '.strings', '.versions')],
  DRANodeAllocatableResources: [
    type(DEVICES, '.nodeAllocatableResourceMappings', '.nodeAllocatableResources'),
  ],
  DRAOptionalNodeOperations: [type('resource.ResourceSliceSpec', '.skipNodeOperations')],
  DRAPartitionableDevicesType: [type('resource.ResourceSliceSpec', '.partitionTypeAttribute')],
  EmptyDirVolumeMode: [type('core.EmptyDirVolumeSource', '.mode')],
  EvictionRequestAPI: [type('core.PodSpec', '.evictionResponders')],
  GenericWorkload: [type('core.PodSpec', '.workloadRef', '.schedulingGroup')],
  GRPCContainerProbeTLS: [type('core.GRPCAction', '.mode')],
  H2CContainerProbe: [type('core.HTTPGetAction', '.protocol')],
  InPlacePodVerticalScalingSchedulerPreemption: [type('core.NodeSpec', '.podPreemptionPolicy')],
  VolumeBindMountOptions: [type('core.VolumeMount', '.bindMountOptions')],
  WorkloadWithJob: [type('batch.JobSpec', '.scheduling')],
};

export const featureGates = builtInRule({
  id: 'feature-gates',
  description: 'The server drops a field whose feature gate is off.',
  source: 'pkg/features/kube_features.go, pkg/api/pod/util.go and pkg/api/resourceclaimspec/util.go',
  clauses: [
    gated('PodLifecycleSleepAction', '1.30', type('core.LifecycleHandler', '.sleep')),
    gated(
      'AppArmorFields',
      '1.30',
      type(['core.SecurityContext', 'core.PodSecurityContext'], '.appArmorProfile'),
    ),
    gated('CRDValidationRatcheting', '1.30', type('apiextensions.ValidationRule', '.optionalOldSelf')),
    gated(
      'MatchLabelKeysInPodAffinity',
      '1.31',
      type('core.PodAffinityTerm', '.matchLabelKeys', '.mismatchLabelKeys'),
    ),
    gated('RecursiveReadOnlyMounts', '1.31', type('core.VolumeMount', '.recursiveReadOnly')),
    gated('ServiceTrafficDistribution', '1.31', type('core.ServiceSpec', '.trafficDistribution')),
    gated('JobSuccessPolicy', '1.31', kind('batch/Job', '.spec.successPolicy')),
    gated(
      'CustomResourceFieldSelectors',
      '1.31',
      type('apiextensions.CustomResourceDefinitionVersion', '.selectableFields'),
    ),
    gated('JobManagedBy', '1.32', kind('batch/Job', '.spec.managedBy')),
    gated('UserNamespacesSupport', '1.33', type('core.PodSpec', '.hostUsers')),
    {
      on: type('core.SecurityContext', '.procMount'),
      gate: { name: 'ProcMountType', since: '1.33', otherwise: 'Default' },
    },
    gated('InPlacePodVerticalScaling', '1.33', type(CONTAINER_TYPES, '.resizePolicy')),
    gated('SupplementalGroupsPolicy', '1.33', type('core.PodSecurityContext', '.supplementalGroupsPolicy')),
    gated('SELinuxChangePolicy', '1.33', type('core.PodSecurityContext', '.seLinuxChangePolicy')),
    gated(
      'DynamicResourceAllocation',
      '1.34',
      type('core.PodSpec', '.resourceClaims'),
      type('core.ResourceRequirements', '.claims'),
    ),
    gated('PodLevelResources', '1.34', type('core.PodSpec', '.resources')),
    gated(
      'VolumeAttributesClass',
      '1.34',
      kind(['PersistentVolumeClaim', 'PersistentVolume'], '.spec.volumeAttributesClassName'),
    ),
    gated('PreferSameTrafficDistribution', '1.34', type('discovery.EndpointHints', '.forNodes')),
    gated('ImageVolume', '1.35', type('core.Volume', '.image')),
    clause<PodSpec>({
      on: type('core.PodSpec'),
      rewrite: (spec, context) =>
        context.predicting && !context.since('1.35') ? withoutSourceless(spec) : spec,
    }),
    gated('HostnameOverride', '1.35', type('core.PodSpec', '.hostnameOverride')),
    gated('EnvFiles', '1.35', type('core.EnvVarSource', '.fileKeyRef')),
    gated('ContainerRestartRules', '1.35', type(CONTAINER_TYPES, '.restartPolicyRules')),
    // Up to 1.33 the server refuses the field instead.
    droppedOnlyIn('ContainerRestartRules', '1.34', '1.35', RESTART_POLICY),
    clause<Container>({
      on: type('core.PodSpec', '.containers[*]'),
      rewrite: (container, context) =>
        container.restartPolicy === '' && !context.predicting && dropsEmptyPolicy(context)
          ? withMember(container, ['restartPolicy'], undefined)
          : container,
    }),
    clause<Container>({
      on: type('core.PodSpec', '.initContainers[*]'),
      rewrite(container, context) {
        const { predicting, since } = context;
        const { restartPolicy = 'Always' } = container;
        // With the gate off, 1.34 keeps only `Always`, the policy that makes an init container a sidecar.
        const isGated = restartPolicy !== 'Always' && predicting && since('1.34') && !since('1.35');
        return (restartPolicy === '' && dropsEmptyPolicy(context)) || (isGated && !isUnknown(restartPolicy))
          ? withMember(container, ['restartPolicy'], undefined)
          : container;
      },
    }),
    gated('HPAConfigurableTolerance', '1.35', type('autoscaling.HPAScalingRules', '.tolerance')),
    gated(
      'MutableCSINodeAllocatableCount',
      '1.35',
      type('storage.CSIDriverSpec', '.nodeAllocatableUpdatePeriodSeconds'),
    ),
    gated('DRADeviceTaints', '1.36', type(DEVICES, '.taints')),
    gated('DRAExtendedResource', '1.36', type('resource.DeviceClassSpec', '.extendedResourceName')),
    gated(
      'DRAConsumableCapacity',
      '1.36',
      type(DEVICE_REQUESTS, '.capacity'),
      type(DEVICES, '.allowMultipleAllocations'),
      type('resource.DeviceCapacity', '.requestPolicy'),
    ),
    gated(
      'DRAPartitionableDevices',
      '1.36',
      type('resource.ResourceSliceSpec', '.sharedCounters', '.perDeviceNodeSelection'),
      type(DEVICES, '.allNodes', '.nodeName', '.nodeSelector', '.consumesCounters'),
    ),
    gated(
      'DRADeviceBindingConditions',
      '1.36',
      type(DEVICES, '.bindingConditions', '.bindingFailureConditions', '.bindsToNode'),
    ),
    // 1.34 keeps these fields of a claim although their gates are off.
    droppedOnlyIn('DRADeviceTaints', '1.35', '1.36', type(DEVICE_REQUESTS, '.tolerations')),
    droppedOnlyIn(
      'DRAConsumableCapacity',
      '1.35',
      '1.36',
      type('resource.DeviceConstraint', '.distinctAttribute'),
    ),
    {
      on: type('apps.RollingUpdateStatefulSetStrategy', '.maxUnavailable'),
      gate: { name: 'MaxUnavailableStatefulSet', since: '1.35.0', offAgain: '1.35.4', onAgain: '1.37' },
    },
    gated('ClusterTrustBundleProjection', '1.37', type('core.VolumeProjection', '.clusterTrustBundle')),
    gated('PodCertificateRequest', '1.37', type('core.VolumeProjection', '.podCertificate')),
    gated('VolumeLimitScaling', '1.37', type('storage.CSIDriverSpec', '.preventPodSchedulingIfMissing')),
    ...Object.entries(OFF_BY_DEFAULT).map(([name, targets]) => gated(name, undefined, ...targets)),
  ],
});
