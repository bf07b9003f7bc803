import { builtInRule } from '../../src/rule-api/index.js';
import { kind, type } from '../shared/targets.js';
import { gatedDefault } from './gated-default.js';

export const storageDefaults = builtInRule({
  id: 'storage-defaults',
  description: 'Volumes, claims, storage classes and CSI drivers get default modes and policies.',
  source: 'pkg/apis/core/v1/defaults.go and pkg/apis/storage/v1/defaults.go',
  clauses: [
    { on: type('core.PersistentVolumeClaimSpec'), defaults: { volumeMode: 'Filesystem' } },
    {
      on: kind('PersistentVolume', '.spec'),
      defaults: { volumeMode: 'Filesystem', persistentVolumeReclaimPolicy: 'Retain' },
    },
    {
      on: type('storage.StorageClass'),
      defaults: { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
    },
    {
      on: type('storage.CSIDriverSpec'),
      defaults: {
        attachRequired: true,
        podInfoOnMount: false,
        storageCapacity: false,
        requiresRepublish: false,
        seLinuxMount: false,
        fsGroupPolicy: 'ReadWriteOnceWithFSType',
        volumeLifecycleModes: ['Persistent'],
        preventPodSchedulingIfMissing: gatedDefault(
          false,
          ['spec', 'preventPodSchedulingIfMissing'],
          (since) => since('1.37'),
        ),
      },
    },
  ],
});
