import { clause, builtInRule, type RuleContext } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

/**
 * Each row holds a kind, its finalizer, and the release from which admission adds the finalizer on create. If a row has
 * no release, a controller adds the finalizer.
 */
const FINALIZERS: [kind: string, finalizer: string, onCreateSince?: string][] = [
  ['PersistentVolumeClaim', 'kubernetes.io/pvc-protection', '1.29'],
  ['PersistentVolume', 'kubernetes.io/pv-protection', '1.29'],
  ['storage.k8s.io/VolumeAttributesClass', 'kubernetes.io/vac-protection', '1.34'],
  ['PersistentVolume', 'kubernetes.io/pv-controller'],
  ['Service', 'service.kubernetes.io/load-balancer-cleanup'],
  ['Pod', 'batch.kubernetes.io/job-tracking'],
  ['networking.k8s.io/ServiceCIDR', 'networking.k8s.io/service-cidr-finalizer'],
  ['resource.k8s.io/ResourceClaim', 'resource.kubernetes.io/delete-protection'],
  ['apiextensions.k8s.io/CustomResourceDefinition', 'customresourcecleanup.apiextensions.k8s.io'],
];

export const finalizers = builtInRule({
  id: 'finalizers',
  description: 'Kubernetes adds finalizers that protect volumes, claims, load balancers and address ranges.',
  source: 'plugin/pkg/admission/storage/storageobjectinuseprotection/admission.go',
  clauses: FINALIZERS.map(([name, finalizer, addedSince]) =>
    clause<string>({
      on: kind(name, '.metadata.finalizers[*]'),
      keep: {
        reason: 'restored',
        if: (live) => live === finalizer,
        ...(addedSince && {
          beforeWebhooks: true,
          initial: (list: string[], { since }: RuleContext) =>
            since(addedSince) && !list.includes(finalizer) ? finalizer : undefined,
        }),
      },
    }),
  ),
});
