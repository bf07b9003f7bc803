import { builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

const RBAC = 'rbac.authorization.k8s.io';
const STORAGE = 'storage.k8s.io';

const FIXED: Record<string, string> = {
  'apps/Deployment': 'spec.selector',
  'apps/DaemonSet': 'spec.selector',
  'apps/ReplicaSet': 'spec.selector',
  'apps/StatefulSet': 'spec.selector spec.serviceName spec.podManagementPolicy spec.volumeClaimTemplates',
  'apps/ControllerRevision': 'data',
  'batch/Job':
    'spec.selector spec.completionMode spec.podFailurePolicy spec.backoffLimitPerIndex spec.successPolicy spec.managedBy',
  Secret: 'type',
  Node: 'spec.externalID',
  [`${RBAC}/RoleBinding`]: 'roleRef',
  [`${RBAC}/ClusterRoleBinding`]: 'roleRef',
  [`${STORAGE}/StorageClass`]: 'provisioner parameters reclaimPolicy volumeBindingMode',
  [`${STORAGE}/CSIDriver`]: 'spec.attachRequired spec.volumeLifecycleModes',
  [`${STORAGE}/VolumeAttachment`]: 'spec',
  [`${STORAGE}/VolumeAttributesClass`]: 'driverName parameters',
  [`${STORAGE}/CSIStorageCapacity`]: 'storageClassName nodeTopology',
  'apiextensions.k8s.io/CustomResourceDefinition': 'spec.group spec.names.plural',
  'networking.k8s.io/IngressClass': 'spec.controller',
  'networking.k8s.io/IPAddress': 'spec.parentRef',
  'discovery.k8s.io/EndpointSlice': 'addressType',
  'resource.k8s.io/ResourceClaim': 'spec',
  'resource.k8s.io/ResourceClaimTemplate': 'spec',
  'resource.k8s.io/ResourceSlice': 'spec.driver spec.nodeName spec.pool.name',
  'scheduling.k8s.io/PriorityClass': 'value preemptionPolicy',
  'node.k8s.io/RuntimeClass': 'handler',
  'certificates.k8s.io/ClusterTrustBundle': 'spec.signerName',
  'certificates.k8s.io/PodCertificateRequest': 'spec',
  'storagemigration.k8s.io/StorageVersionMigration': 'spec',
  'events.k8s.io/Event':
    'note reason action type regarding related eventTime reportingController reportingInstance deprecatedSource deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp',
};

export const fixedFields = builtInRule({
  id: 'fixed-fields',
  description: 'Selectors, role references and the other fields that this rule lists are immutable.',
  source: 'pkg/apis/*/validation/validation.go, the Validate…Update functions',
  on: Object.entries(FIXED).flatMap(([name, paths]) => kind(name, ...paths.split(' '))),
  immutable: true,
});
