import {
  dig,
  isObject,
  omit,
  UNKNOWN,
  withMember,
  type AdmitContext,
  type JsonObject,
} from '../../../src/rule-api/index.js';
import { withoutGenerated } from '../../allocation/job-selector.js';

/** The server sets these after admission, so a policy sees them on a create or a replace only if the client sent them. */
const SET_LATER = ['uid', 'creationTimestamp', 'generation'];
const SET_AFTER_CREATE = [...SET_LATER, 'resourceVersion'];
const SERVER_FIELDS = [...SET_AFTER_CREATE, 'managedFields'];
const NO_STATUS: JsonObject = {};

const zeros = (...names: string[]): JsonObject => Object.fromEntries(names.map((name) => [name, 0]));

/** What decoding gives the status of an object that has none, where that is more than `{}`. */
const NEW_STATUS = new Map<string, JsonObject>([
  [
    'DaemonSet',
    zeros('currentNumberScheduled', 'numberMisscheduled', 'desiredNumberScheduled', 'numberReady'),
  ],
  ['Ingress', { loadBalancer: {} }],
  ['Namespace', { phase: 'Active' }],
  ['PersistentVolume', { phase: 'Pending' }],
  ['PersistentVolumeClaim', { phase: 'Pending' }],
  ['PodDisruptionBudget', zeros('disruptionsAllowed', 'currentHealthy', 'desiredHealthy', 'expectedPods')],
  ['ReplicaSet', zeros('replicas')],
  ['ReplicationController', zeros('replicas')],
  ['Service', { loadBalancer: {} }],
  ['StatefulSet', zeros('replicas', 'availableReplicas')],
]);

const isWhole = ({ operation, replacement }: AdmitContext): boolean =>
  operation === 'CREATE' || replacement !== undefined;

/** The object with the status and system metadata that the request has. Ours holds the live object's, or stand-ins. */
export function asSent(object: JsonObject, context: AdmitContext): JsonObject {
  const { kind, operation, replacement = context.desired } = context;
  if (!isWhole(context) || !isObject(object.metadata)) return object;
  const { metadata } = object;
  const isExtra = (key: string): boolean =>
    metadata[key] !== undefined && (operation === 'CREATE' || !dig(replacement, 'metadata', key));
  const extra = (operation === 'CREATE' ? SET_AFTER_CREATE : SET_LATER).filter(isExtra);
  let sent = object;
  // The server has recorded the write's managers by now, and we do that later.
  if (extra.length || !metadata.managedFields)
    sent = { ...sent, metadata: { managedFields: UNKNOWN, ...omit(metadata, ...extra) } };
  if (kind.hasStatus) {
    const blank = kind.source === 'bundled' ? (NEW_STATUS.get(kind.kind) ?? NO_STATUS) : undefined;
    const status = replacement.status ?? blank;
    if (status !== sent.status) sent = withMember(sent, ['status'], status);
  }
  return withoutGenerated(sent, context);
}

/** A mutated new object with the status and system metadata of `object` again. An update gets the live object's later. */
export function withServerFields(
  mutated: JsonObject,
  object: JsonObject,
  { kind, live }: AdmitContext,
): JsonObject {
  if (live) return mutated;
  const paths = [...SERVER_FIELDS.map((key) => ['metadata', key]), ...(kind.hasStatus ? [['status']] : [])];
  return paths.reduce((soFar, path) => {
    const value = dig(object, ...path);
    return value === dig(soFar, ...path) ? soFar : withMember(soFar, path, value);
  }, mutated);
}
