import type { AppArmorProfile, Pod } from 'kubernetes-types/core/v1.js';
import { builtInRule, dig, sameJson, withMember, type Maybe } from '../../src/rule-api/index.js';
import { containersOf, mapContainers } from '../shared/pods.js';
import { annotation, kind } from '../shared/targets.js';

export const APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io/';
const LOCAL = 'localhost/';
const FIELD = ['securityContext', 'appArmorProfile'];
const NAMED = new Map([
  ['Unconfined', 'unconfined'],
  ['RuntimeDefault', 'runtime/default'],
]);

function annotationFor(profile: AppArmorProfile | undefined): string | undefined {
  return profile?.type === 'Localhost'
    ? `${LOCAL}${profile.localhostProfile}`
    : profile && NAMED.get(profile.type);
}

function profileFor(text: Maybe): AppArmorProfile | undefined {
  if (typeof text === 'string' && text.startsWith(LOCAL))
    return { type: 'Localhost', localhostProfile: text.slice(LOCAL.length) };
  const name = [...NAMED].find(([, spelled]) => spelled === text)?.[0];
  return name === undefined ? undefined : { type: name };
}

interface Wanted {
  field(container: string, profile: AppArmorProfile): boolean;
  annotation(path: string[], text: string): boolean;
}

/**
 * Copies each container's AppArmor profile from its annotation to its field and the reverse, where `wanted` allows it.
 */
function mirrored(pod: Pod, wanted: Wanted): Pod {
  if (!pod.spec || pod.spec.os?.name === 'windows') return pod;
  const inherited = pod.spec.securityContext?.appArmorProfile;
  let result = pod;
  const spec = mapContainers(pod.spec, (container) => {
    const path = annotation(APP_ARMOR + container.name);
    const own = container.securityContext?.appArmorProfile;
    const stated = dig(pod, ...path);
    const text = stated === undefined ? annotationFor(own ?? inherited) : undefined;
    if (text && wanted.annotation(path, text)) result = withMember(result, path, text);
    const profile = own ? undefined : profileFor(stated);
    return profile && !sameJson(profile, inherited) && wanted.field(container.name, profile)
      ? withMember(container, FIELD, profile)
      : container;
  });
  return spec === pod.spec ? result : { ...result, spec };
}

export const appArmor = builtInRule<Pod>({
  id: 'app-armor',
  description:
    "On create, a Pod's AppArmor annotations are copied to its containers' appArmorProfile. Up to 1.33 the reverse happens too.",
  source: 'pkg/registry/core/pod/strategy.go, applyAppArmorVersionSkew',
  on: kind('Pod'),
  prepare(pod, { live, operation, knowsRelease, since }) {
    const isNew = !live || (operation === 'CREATE' && knowsRelease);
    const fillsField = isNew && since('1.30');
    const fillsAnnotation = fillsField && !since('1.34');
    const hasAnnotations = [pod, live].some((object) => dig(object, 'metadata', 'annotations'));
    if (!hasAnnotations && !fillsAnnotation) return pod;
    // A value that was filled in when the live Pod was created is still there, whichever release created it.
    const liveField = (name: string): Maybe =>
      dig(
        containersOf((live as Pod | undefined)?.spec).find((container) => container.name === name),
        ...FIELD,
      );
    return mirrored(pod, {
      field: (name, profile) => fillsField || sameJson(liveField(name), profile),
      annotation: (path, text) => fillsAnnotation || dig(live, ...path) === text,
    });
  },
});
