import { isDeepStrictEqual as equal } from 'node:util';
import { managersAt } from './managers.js';
import { namesOf, valuesAt } from './places.js';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const REVISION = 'deployment.kubernetes.io/revision';
const TOKEN_VOLUME = /kube-api-access-\w{5}/;
const ALLOCATED = /^spec\.(clusterIPs?|ipFamilies|healthCheckNodePort|ports\.nodePort)$/;
const DECIDED = {
  Service: ALLOCATED,
  Pod: /^spec\.(priority|preemptionPolicy)$/,
  ResourceSlice: /timeAdded$/,
  Job: /controller-uid$/,
  CertificateSigningRequest: /^spec\.(username|uid|groups|extra)/,
};

/** Whether the server allocates the value at this place, or the cluster decides it. */
export const isDecidedByServer = (kind, path, value) =>
  Boolean(DECIDED[kind]?.test(namesOf(path).join('.'))) ||
  (typeof value === 'string' && TOKEN_VOLUME.test(value));

/** Whether a place holds an allocation that the manifest leaves to the server. A dry run returns a made-up value for it. */
export function isOpenAllocation({ kind, spec }, path) {
  if (kind !== 'Service' || !ALLOCATED.test(namesOf(path).join('.'))) return false;
  // A path names a port by its number and protocol, and the manifest may leave the protocol to its default.
  const ports = spec?.ports?.map((port) => ({ ...port, protocol: port?.protocol || 'TCP' }));
  return !valuesAt({ spec: { ...spec, ports } }, path).some((value) => value && !equal(value, []));
}

function filter(parent, field, keep) {
  if (!parent?.[field]) return;
  parent[field] = parent[field].filter(keep);
  if (!parent[field].length) delete parent[field];
}

/** A copy without the server's bookkeeping. A fresh create draws a new uid and token volume name, so live's are put back. */
export function withoutBookkeeping(object, recorded, mode = undefined) {
  const { desired, live, crds } = recorded;
  const token = JSON.stringify(live).match(TOKEN_VOLUME)?.[0];
  let text = JSON.stringify(object);
  if (object.metadata.uid) text = text.replaceAll(object.metadata.uid, live.metadata.uid);
  const isStated = TOKEN_VOLUME.test(JSON.stringify(desired));
  if (token && !isStated) text = text.replaceAll(new RegExp(TOKEN_VOLUME, 'g'), token);
  const copy = JSON.parse(text);
  if (!hasOrdinaryStatus(crds)) delete copy.status;
  // A replace drops an Ingress's default class. Kubernetes wrote it, so that is no drift.
  const defaultClass = mode !== 'ssa-merge' && live.kind === 'Ingress' && live.spec?.ingressClassName;
  if (defaultClass && recorded.cluster && !managersAt(recorded, ['spec', 'ingressClassName']).length)
    (copy.spec ??= {}).ingressClassName ??= defaultClass;
  for (const field of ['managedFields', 'resourceVersion', 'generation', 'creationTimestamp', 'uid'])
    delete copy.metadata[field];
  delete copy.metadata.annotations?.['deprecated.daemonset.template.generation'];
  delete copy.metadata.annotations?.[LAST_APPLIED];
  if (!desired.metadata.annotations?.[REVISION]) delete copy.metadata.annotations?.[REVISION];
  if (equal(copy.metadata.annotations, {})) delete copy.metadata.annotations;
  return copy;
}

export const hasOrdinaryStatus = (crds) => crds.length > 0 && !crds[0].spec.versions[0].subresources?.status;

function dropGeneratedLabels({ metadata, spec }) {
  for (const [parent, field] of [
    [metadata, 'labels'],
    [spec.template.metadata, 'labels'],
    [spec.selector, 'matchLabels'],
  ]) {
    for (const key of Object.keys(parent?.[field] ?? {}))
      if (/(controller-uid|job-name)$/.test(key)) delete parent[field][key];
    if (equal(parent?.[field], {})) delete parent[field];
  }
  if (equal(spec.selector, {})) delete spec.selector;
}

/** A copy without what the default admission plugins add, unless the manifest states it too, and without aggregated rules. */
export function withoutAdmission(object, desired) {
  const copy = structuredClone(object);
  const { kind, metadata, spec } = copy;
  filter(
    metadata,
    'finalizers',
    (name) => !/^kubernetes\.io\/\w+-protection$/.test(name) || desired.metadata.finalizers?.includes(name),
  );
  const states = (field, { key, effect }) =>
    desired.spec?.[field]?.some((item) => item?.key === key && item.effect === effect);
  if (kind === 'Node')
    filter(
      spec,
      'taints',
      (taint) => taint.key !== 'node.kubernetes.io/not-ready' || states('taints', taint),
    );
  if (kind === 'Job') dropGeneratedLabels(copy);
  if (kind === 'ResourceSlice' && !JSON.stringify(desired).includes('timeAdded'))
    for (const taint of spec.devices?.flatMap(({ taints }) => taints ?? []) ?? []) delete taint.timeAdded;
  if (desired.aggregationRule) delete copy.rules;
  if (kind !== 'Pod') return copy;
  const isDefault = ({ key, ...rest }) =>
    /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(key) &&
    equal(rest, { operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 });
  filter(spec, 'tolerations', (toleration) => !isDefault(toleration) || states('tolerations', toleration));
  const isNoToken = ({ name }) => !TOKEN_VOLUME.test(name) || JSON.stringify(desired).includes(name);
  filter(spec, 'volumes', isNoToken);
  for (const container of [...(spec.containers ?? []), ...(spec.initContainers ?? [])])
    filter(container, 'volumeMounts', isNoToken);
  return copy;
}
