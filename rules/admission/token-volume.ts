import type { Pod, PodSpec, Volume, VolumeMount } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  dig,
  edit,
  isUnknown,
  mapScalars,
  UNKNOWN,
  type Json,
  type JsonObject,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { accountOf } from '../shared/cluster.js';
import { containersOf } from '../shared/pods.js';
import { kind } from '../shared/targets.js';

const PREFIX = 'kube-api-access-';
export const MOUNT_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

const projection = (): Volume['projected'] => ({
  defaultMode: 0o644,
  sources: [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
    {
      downwardAPI: {
        items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }],
      },
    },
  ],
});

/** Finds a volume whose name has the token prefix. Admission mounts such a volume instead of adding its own. */
const ownToken = (spec: Pick<PodSpec, 'volumes'> | undefined): Volume | undefined =>
  Array.isArray(spec?.volumes) ? spec.volumes.find((volume) => volume?.name?.startsWith(PREFIX)) : undefined;

/** The Pod's `automountServiceAccountToken` takes precedence over that of its ServiceAccount. */
function automounts(context: RuleContext): boolean {
  // Admission may have turned it on in the last write, and the token that followed is not to be replayed.
  if (context.isLastWrite && dig(context.live, 'spec', 'automountServiceAccountToken') === true) return true;
  const stated = dig(context.desired, 'spec', 'automountServiceAccountToken');
  return (stated ?? accountOf(context)?.automountServiceAccountToken) !== false;
}

const mountsToken = (mounts: VolumeMount[] | undefined): boolean =>
  Boolean(mounts?.some(({ mountPath }) => mountPath === MOUNT_PATH));

function isInjected(name: unknown, context: RuleContext): boolean {
  const named = typeof name === 'string' && (name.startsWith(PREFIX) || isUnknown(name));
  if (!named || !automounts(context)) return false;
  const own = ownToken(context.desired.spec as PodSpec | undefined);
  return own === undefined || own.name === name;
}

/**
 * Whether a volume can be the projected token volume. Some distributions add a ConfigMap source to that volume, but
 * none adds a Secret source.
 */
function isTokenProjection({ projected }: Volume): boolean {
  return !!projected && !projected.sources?.some((source) => source.secret);
}

/** The name that a policy sees for the token volume in a prediction, where the random suffix is not known. */
const STAND_IN = `${PREFIX}xxxxx`;

/** Gives a new Pod's token volume the placeholder name, so that a policy can search the volumes and mounts by name. */
export function withTokenStandIn(object: JsonObject): JsonObject {
  const { spec } = object as Pod;
  if (
    object.kind !== 'Pod' ||
    !Array.isArray(spec?.volumes) ||
    !spec.volumes.some(({ name }) => isUnknown(name))
  )
    return object;
  return edit(object, (draft) => {
    const { spec } = draft as Pod;
    const mounts = containersOf(spec).flatMap(({ volumeMounts = [] }) =>
      volumeMounts.filter(({ mountPath }) => mountPath === MOUNT_PATH),
    );
    for (const named of [...spec!.volumes!.filter(isTokenProjection), ...mounts])
      if (isUnknown(named.name)) named.name = STAND_IN;
  });
}

/** Turns the placeholder name in a policy's result back into `UNKNOWN`. */
export function withoutTokenStandIn(patch: Json, { live }: RuleContext): Json {
  return live ? patch : mapScalars(patch, (scalar) => (scalar === STAND_IN ? UNKNOWN : scalar));
}

export const tokenVolume = builtInRule({
  id: 'token-volume',
  description: "Admission mounts the service account's token in each container of a Pod.",
  source: 'plugin/pkg/admission/serviceaccount/admission.go',
  clauses: [
    clause<Volume>({
      on: kind('Pod', '.spec.volumes[*]'),
      keep: {
        reason: 'created',
        beforeWebhooks: true,
        if: (volume, context) => isInjected(volume.name, context) && isTokenProjection(volume),
        initial(volumes: Volume[], context) {
          const isNeeded =
            automounts(context) &&
            containersOf(context.desired.spec as PodSpec | undefined).some(
              ({ volumeMounts }) => !mountsToken(volumeMounts),
            );
          const isThere =
            ownToken({ volumes }) ??
            volumes.some((volume) => isUnknown(volume.name) && isTokenProjection(volume));
          return isNeeded && !isThere ? { name: UNKNOWN, projected: projection() } : undefined;
        },
      },
    }),
    clause<VolumeMount>({
      on: kind('Pod', '.spec.containers[*].volumeMounts[*]', '.spec.initContainers[*].volumeMounts[*]'),
      keep: {
        reason: 'created',
        beforeWebhooks: true,
        if: (mount, context) => mount.mountPath === MOUNT_PATH && isInjected(mount.name, context),
        initial: (mounts: VolumeMount[], context) =>
          automounts(context) && !mountsToken(mounts)
            ? {
                name: ownToken(context.desired.spec as PodSpec | undefined)?.name ?? UNKNOWN,
                readOnly: true,
                mountPath: MOUNT_PATH,
              }
            : undefined,
      },
    }),
  ],
});
