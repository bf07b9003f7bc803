import { builtInRule, type Target } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

const sources = (name: string): Target[] =>
  type([`core.${name}VolumeSource`, `core.${name}PersistentVolumeSource`]);

export const diskDefaults = builtInRule({
  id: 'disk-defaults',
  description: 'iSCSI, RBD, Azure and ScaleIO volumes get default connection and file system settings.',
  source: 'pkg/apis/core/v1/zz_generated.defaults.go',
  clauses: [
    { on: sources('ISCSI'), defaults: { iscsiInterface: 'default' } },
    { on: sources('RBD'), defaults: { pool: 'rbd', user: 'admin', keyring: '/etc/ceph/keyring' } },
    { on: sources('ScaleIO'), defaults: { storageMode: 'ThinProvisioned', fsType: 'xfs' } },
    {
      on: type('core.AzureDiskVolumeSource'),
      defaults: { cachingMode: 'ReadWrite', fsType: 'ext4', readOnly: false, kind: 'Shared' },
    },
  ],
});
