import { builtInRule } from '../../src/rule-api/index.js';
import { unlessWrittenByUser } from '../shared/authorship.js';

const CLAIM_REF = [[], ['apiVersion'], ['kind'], ['uid'], ['resourceVersion']].map((field) => [
  'spec',
  'claimRef',
  ...field,
]);

export const volumeBinding = builtInRule({
  id: 'volume-binding',
  description: 'A controller binds claims and volumes to each other.',
  source: 'pkg/controller/volume/persistentvolume/pv_controller.go',
  clauses: [
    ...unlessWrittenByUser('PersistentVolumeClaim', 'created', [['spec', 'volumeName']]),
    ...unlessWrittenByUser('PersistentVolume', 'restored', CLAIM_REF),
  ],
});
