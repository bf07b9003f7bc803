import type { PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, dig, sameJson, type Transition } from '../../src/rule-api/index.js';
import { OLD_CLASS } from '../admission/default-class.js';
import { compareQuantities, parseQuantity } from '../scalars/quantity.js';
import { kind } from '../shared/targets.js';

/** The fields of a volume's spec that may change freely. Its attributes class may change too, but not be removed. */
const SETTINGS = [
  'accessModes',
  'capacity',
  'claimRef',
  'mountOptions',
  'nodeAffinity',
  'persistentVolumeReclaimPolicy',
  'storageClassName',
];

/** A claim may move its class from the old annotation to the field. */
function upgradesClass({ live, next }: Pick<Transition<unknown>, 'live' | 'next'>): boolean {
  const name = dig(live, ...OLD_CLASS);
  const isMoved =
    name !== undefined &&
    dig(live, 'spec', 'storageClassName') === undefined &&
    dig(next, 'spec', 'storageClassName') === name;
  return isMoved && (dig(next, ...OLD_CLASS) ?? name) === name;
}

function mayResize({ before, after, live, since }: Transition<PersistentVolumeClaimSpec>): boolean {
  const [was, is] = [before, after].map((spec) => parseQuantity(spec?.resources?.requests?.storage));
  if (!was || !is) return false;
  if (compareQuantities(is, was) > 0) return true;
  return (
    since('1.32') &&
    compareQuantities(is, parseQuantity(dig(live, 'status', 'capacity', 'storage')) ?? was) > 0
  );
}

export const fixedVolumes = builtInRule({
  id: 'fixed-volumes',
  description:
    "A volume's source and mode are immutable. So is a claim, except to set its volume and class or, once bound, size and attributes.",
  source: 'pkg/apis/core/validation/validation.go, ValidatePersistentVolumeClaimUpdate',
  clauses: [
    {
      on: kind('PersistentVolume', '.spec'),
      immutable: ({ path: [field, below], op }) =>
        field === 'volumeAttributesClassName'
          ? op === 'remove'
          : !SETTINGS.includes(field as string) && !(below === 'controllerExpandSecretRef' && op === 'add'),
    },
    {
      on: kind('PersistentVolumeClaim', '.metadata.annotations'),
      immutable(change) {
        const [was, is] = [change.live, change.next].map((claim) => dig(claim, ...OLD_CLASS) ?? '');
        return (change.path[0] ?? OLD_CLASS[2]) === OLD_CLASS[2] && was !== is && !upgradesClass(change);
      },
    },
    clause<PersistentVolumeClaimSpec>({
      on: kind('PersistentVolumeClaim', '.spec'),
      immutable(change) {
        const { path, op, live } = change;
        if (path[0] === 'volumeName') return op !== 'add';
        if (path[0] === 'storageClassName')
          return op !== 'add' || (dig(live, ...OLD_CLASS) !== undefined && !upgradesClass(change));
        // A live object written by hand has no phase, and most claims are bound.
        if ((dig(live, 'status', 'phase') ?? 'Bound') !== 'Bound') return true;
        // Once a VolumeAttributesClass has been applied to the volume, the claim's field cannot be cleared.
        if (path[0] === 'volumeAttributesClassName')
          return (
            !change.after?.volumeAttributesClassName &&
            dig(live, 'status', 'currentVolumeAttributesClassName') !== undefined
          );
        return !(sameJson(path, ['resources', 'requests', 'storage']) && mayResize(change));
      },
    }),
  ],
});
