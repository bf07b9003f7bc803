import {
  clause,
  builtInRule,
  dig,
  isEmpty,
  UNKNOWN,
  withMember,
  type Json,
  type JsonObject,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { kind, type } from '../shared/targets.js';

const EXACT = 'ExactCount';
const TAINT = ['spec', 'taint'];

export const DEVICE_REQUESTS = [
  'resource.ExactDeviceRequest',
  'resource.DeviceSubRequest',
  'resource/v1beta1.DeviceRequest',
];

/** In v1beta1, these fields are on the request itself, unless it lists alternatives in `firstAvailable`. */
const isSingle = (request: JsonObject): boolean => isEmpty(request.firstAvailable);

/** The taints of a ResourceSlice's devices, or the single taint of a DeviceTaintRule. */
export function taintsOf(object: JsonObject | undefined): Json[] {
  const devices = dig(object, 'spec', 'devices');
  if (!Array.isArray(devices)) return [dig(object, ...TAINT) ?? []].flat();
  return devices.flatMap((device) => dig(device, 'taints') ?? dig(device, 'basic', 'taints') ?? []);
}

/**
 * Taints are paired by position, so a live `timeAdded` belongs to a taint in the manifest only if both objects list the
 * same taints.
 */
function hasSameTaints({ desired, live }: RuleContext): boolean {
  const [stated, stored] = [taintsOf(desired), taintsOf(live)];
  return (
    stated.length === stored.length &&
    stated.every((taint, at) =>
      ['key', 'effect'].every((field) => dig(taint, field) === dig(stored[at], field)),
    )
  );
}

export const deviceDefaults = builtInRule({
  id: 'device-defaults',
  description:
    "A device request defaults to exactly one device, a toleration's operator to Equal, and a taint's timeAdded to the current time.",
  source: 'pkg/apis/resource/v1/defaults.go and pkg/registry/resource/devicetaintrule/strategy.go',
  clauses: [
    clause({
      on: type(DEVICE_REQUESTS),
      defaults: {
        allocationMode: (request) => (isSingle(request) ? EXACT : undefined),
        count: (request) =>
          isSingle(request) && (request.allocationMode || EXACT) === EXACT ? 1 : undefined,
      },
    }),
    { on: type('resource.DeviceToleration'), defaults: { operator: 'Equal' } },
    {
      on: type('resource.DeviceTaint'),
      defaults: { timeAdded: (_, { predicting }) => (predicting ? UNKNOWN : undefined) },
    },
    {
      on: type('resource.DeviceTaint', '.timeAdded'),
      keep: { reason: 'restored', if: (_, context) => hasSameTaints(context) },
    },
    clause({
      on: kind('resource.k8s.io/DeviceTaintRule'),
      // Changing a taint's effect resets its `timeAdded`, unless the write also changes `timeAdded`.
      prepare(rule, { live, predicting }) {
        const isSame = (field: string): boolean => dig(rule, ...TAINT, field) === dig(live, ...TAINT, field);
        return predicting && live && !isSame('effect') && isSame('timeAdded')
          ? withMember(rule, [...TAINT, 'timeAdded'], UNKNOWN)
          : rule;
      },
    }),
  ],
});
