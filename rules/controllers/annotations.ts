import { builtInRule, fieldOf } from '../../src/rule-api/index.js';
import { unlessWrittenByUser } from '../shared/authorship.js';
import { annotation, kind } from '../shared/targets.js';

const REVISION = 'deployment.kubernetes.io/revision';
const BOUND = 'pv.kubernetes.io/bound-by-controller';

const KEYS: Record<string, string[]> = {
  'apps/Deployment': [REVISION],
  'apps/ReplicaSet': [
    REVISION,
    `${REVISION}-history`,
    'deployment.kubernetes.io/desired-replicas',
    'deployment.kubernetes.io/max-replicas',
  ],
  PersistentVolumeClaim: [
    BOUND,
    'pv.kubernetes.io/bind-completed',
    'volume.kubernetes.io/storage-provisioner',
    'volume.beta.kubernetes.io/storage-provisioner',
    'volume.kubernetes.io/storage-resizer',
  ],
  PersistentVolume: [BOUND],
  Endpoints: ['endpoints.kubernetes.io/last-change-trigger-time'],
  Node: ['node.alpha.kubernetes.io/ttl', 'volumes.kubernetes.io/controller-managed-attach-detach'],
};

export const controllerAnnotations = builtInRule({
  id: 'controller-annotations',
  description:
    "Built-in controllers write annotations, such as a Deployment's revision and a claim's binding status.",
  source:
    'pkg/controller/deployment/util/deployment_util.go and pkg/controller/volume/persistentvolume/pv_controller.go',
  clauses: [
    {
      on: Object.entries(KEYS).flatMap(([name, keys]) =>
        kind(name, ...keys.map((key) => fieldOf(...annotation(key)))),
      ),
      keep: 'bookkeeping',
    },
    // Users also set this annotation themselves, to choose the node for a volume.
    ...unlessWrittenByUser('PersistentVolumeClaim', 'restored', [
      annotation('volume.kubernetes.io/selected-node'),
    ]),
  ],
});
