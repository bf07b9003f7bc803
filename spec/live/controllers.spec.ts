import { diff } from 'kube-drift';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { edited, fields } from '../presets/objects.js';
import { accepted, eventually } from './harness/client.js';
import { startServer } from './harness/server.js';

let server;
beforeAll(async () => {
  server = await startServer({ controllers: true });
});
afterAll(() => server?.stop());

const object = (apiVersion, kind, name, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});
const apply = async (manifest) => accepted(await server.apply(manifest, { manager: 'ci' }));
const drift = (manifest, live, mode) => fields(diff(manifest, live, mode, { fieldManager: 'ci' }).changes);
const edit = async (manifest, patch) =>
  accepted(await server.patch(manifest, patch, { manager: 'kubectl-edit' }));

/** Waits until Kubernetes has written what `written` looks for, and expects that to be no drift. */
async function expectSettled(manifest, written) {
  const live = await eventually(async () => {
    const found = await server.get(manifest);
    return written(found) && found;
  }, `Kubernetes to write to ${manifest.kind} ${manifest.metadata.name}`);
  for (const mode of ['strict', 'owned']) expect(drift(manifest, live, mode), mode).toEqual([]);
  return live;
}

async function expectInSync(manifest, written) {
  await apply(manifest);
  return expectSettled(manifest, written);
}

/** A person creates the object with more than the manifest states. Some fields can be set in no other way. */
async function driftOfCreating(manifest, change) {
  const other = edited(manifest, ({ metadata }) => (metadata.name += '-by-hand'));
  const live = accepted(await server.create(edited(other, change), { manager: 'kubectl-create' }));
  return drift(other, live, 'strict');
}

async function namespace(name) {
  await apply(object('v1', 'Namespace', name));
  await eventually(
    () => server.get(object('v1', 'ServiceAccount', 'default', {}, { namespace: name })),
    'its account',
  );
  return (kind, objectName, rest) => object('v1', kind, objectName, rest, { namespace: name });
}

const containers = [{ name: 'app', image: 'web:1' }];
const claim = (name, spec = {}) =>
  object('v1', 'PersistentVolumeClaim', name, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...spec },
  });
const volume = (name) =>
  object('v1', 'PersistentVolume', name, {
    spec: {
      storageClassName: name,
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '1Gi' },
      hostPath: { path: '/data' },
    },
  });

it("a Deployment's revision", async () => {
  const labels = { app: 'web' };
  const manifest = object('apps/v1', 'Deployment', 'web', {
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
  });
  const revision = ({ metadata }) => metadata.annotations?.['deployment.kubernetes.io/revision'];
  await expectInSync(manifest, revision);
  const next = edited(manifest, ({ spec }) => (spec.template.spec.containers[0].image = 'web:2'));
  await expectInSync(next, (live) => revision(live) === '2');

  // The controller overwrites a person's revision at once, so the edit that lasts is its neighbour.
  const live = await edit(next, { metadata: { annotations: { 'kubernetes.io/change-cause': 'by hand' } } });
  expect(drift(next, live, 'strict')).toEqual(['.metadata.annotations.kubernetes.io/change-cause']);
});

it('a claim and a volume that are bound to each other', async () => {
  await apply(volume('bound'));
  await expectInSync(claim('bound', { storageClassName: 'bound' }), ({ status }) => status.phase === 'Bound');
  await expectSettled(volume('bound'), ({ spec }) => spec.claimRef?.uid);

  const unbound = claim('unbound', { storageClassName: 'none' });
  await apply(unbound);
  expect(drift(unbound, await edit(unbound, { spec: { volumeName: 'chosen' } }), 'strict')).toEqual([
    '.spec.volumeName',
  ]);
  await apply(volume('free'));
  const reserved = await edit(volume('free'), {
    spec: { claimRef: { namespace: 'default', name: 'chosen' } },
  });
  expect(drift(volume('free'), reserved, 'strict')).toEqual(['.spec.claimRef']);
});

it('a default storage class, given at once or later', async () => {
  await apply(claim('early'));
  const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
  await apply(
    object(
      'storage.k8s.io/v1',
      'StorageClass',
      'standard',
      { provisioner: 'example.com/disk' },
      { annotations },
    ),
  );
  const provisioning = ({ spec, metadata }) => spec.storageClassName === 'standard' && metadata.annotations;
  await expectSettled(claim('early'), provisioning);
  await expectInSync(claim('late'), provisioning);
  expect(await driftOfCreating(claim('late'), ({ spec }) => (spec.storageClassName = 'fast'))).toEqual([
    '.spec.storageClassName',
  ]);
});

/** Admission reads from caches, so the manifest is applied once a dry run shows that they have caught up. */
async function expectAdmitted(manifest, written) {
  await eventually(async () => {
    const { ok, body } = await server.apply(manifest, { dryRun: true });
    return ok && written(body);
  }, 'admission');
  return expectInSync(manifest, written);
}

it('a default ingress class', async () => {
  const annotations = { 'ingressclass.kubernetes.io/is-default-class': 'true' };
  await apply(
    object(
      'networking.k8s.io/v1',
      'IngressClass',
      'edge',
      { spec: { controller: 'example.com/edge' } },
      { annotations },
    ),
  );
  const manifest = object('networking.k8s.io/v1', 'Ingress', 'web', {
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  });
  await expectAdmitted(manifest, ({ spec }) => spec.ingressClassName === 'edge');
  expect(drift(manifest, await edit(manifest, { spec: { ingressClassName: 'other' } }), 'strict')).toEqual([
    '.spec.ingressClassName',
  ]);
});

it("an aggregated ClusterRole's rules", async () => {
  const role = (name, rest, metadata?) =>
    object('rbac.authorization.k8s.io/v1', 'ClusterRole', name, rest, metadata);
  const labels = { aggregate: 'sample' };
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  await apply(role('part', { rules }, { labels }));
  const whole = role('whole', { aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] } });
  await expectInSync(whole, (live) => live.rules?.length);
  await expectSettled({ ...whole, rules: [] }, (live) => live.rules?.length);

  // The controller overwrites the aggregate at once. What lasts is an edit of a part, or of what it selects.
  const widened = await edit(role('part'), [{ op: 'add', path: '/rules/0/verbs/-', value: 'delete' }]);
  for (const mode of ['strict', 'owned'])
    expect(drift(role('part', { rules }, { labels }), widened, mode)).toEqual(['.rules[0].verbs[1]']);
  const taken = await edit(whole, { aggregationRule: null, rules: [{ ...rules[0], verbs: ['*'] }] });
  expect(drift(whole, taken, 'strict')).toContain('.aggregationRule');
});

it('a token Secret', async () => {
  const make = await namespace('tokens');
  const manifest = make('Secret', 'token', { type: 'kubernetes.io/service-account-token' });
  manifest.metadata.annotations = { 'kubernetes.io/service-account.name': 'default' };
  await expectInSync(manifest, ({ data }) => data?.token);
  expect(drift(manifest, await edit(manifest, { stringData: { token: 'mine' } }), 'strict')).toEqual([
    '.data.token',
  ]);
});

it("a LimitRange's requests and limits", async () => {
  const make = await namespace('limits');
  await apply(
    make('LimitRange', 'range', {
      spec: {
        limits: [
          { type: 'Container', default: { cpu: '1' }, defaultRequest: { cpu: '100m', memory: '1Mi' } },
        ],
      },
    }),
  );
  const manifest = make('Pod', 'web', {
    spec: { containers, initContainers: [{ name: 'setup', image: 'web:1' }] },
  });
  await expectAdmitted(manifest, ({ spec }) => spec.containers[0].resources.limits?.cpu);
  expect(
    await driftOfCreating(
      manifest,
      ({ spec }) => (spec.containers[0].resources = { requests: { cpu: '200m' } }),
    ),
  ).toEqual(['.spec.containers[name="app"].resources.requests.cpu']);
});

it("a RuntimeClass's overhead and scheduling", async () => {
  const make = await namespace('runtimes');
  const scheduling = {
    nodeSelector: { sandbox: 'yes' },
    tolerations: [{ key: 'sandbox', operator: 'Exists' }],
  };
  await apply(
    object('node.k8s.io/v1', 'RuntimeClass', 'sandbox', {
      handler: 'sandbox',
      overhead: { podFixed: { cpu: '250m' } },
      scheduling,
    }),
  );
  const manifest = make('Pod', 'web', { spec: { containers, runtimeClassName: 'sandbox' } });
  const written = ({ spec }) => spec.overhead && spec.nodeSelector.sandbox;
  await expectAdmitted(manifest, written);
  const choosy = make('Pod', 'choosy', {
    spec: {
      ...manifest.spec,
      nodeSelector: { disk: 'ssd' },
      tolerations: [{ key: 'spot', operator: 'Exists' }],
    },
  });
  // The applier owns these whole, so what the class adds looks like what an earlier manifest stated.
  expect(drift(choosy, await apply(choosy), 'strict')).toEqual([
    '.spec.nodeSelector.sandbox',
    '.spec.tolerations[3]',
  ]);

  const tolerant = await edit(manifest, [
    { op: 'add', path: '/spec/tolerations/-', value: { operator: 'Exists' } },
  ]);
  expect(drift(manifest, tolerant, 'strict')).toContain('.spec.tolerations[3]');
  expect(
    (await driftOfCreating(manifest, ({ spec }) => (spec.nodeSelector = { disk: 'ssd' }))).join(),
  ).toContain('.spec.nodeSelector');
});

it("an account's pull secrets", async () => {
  const make = await namespace('pulls');
  await apply(make('ServiceAccount', 'default', { imagePullSecrets: [{ name: 'registry' }] }));
  const manifest = make('Pod', 'web', { spec: { containers } });
  await expectAdmitted(manifest, ({ spec }) => spec.imagePullSecrets);
  expect(await driftOfCreating(manifest, ({ spec }) => (spec.imagePullSecrets = [{ name: 'mine' }]))).toEqual(
    ['.spec.imagePullSecrets'],
  );
});

it("a Node's taints, labels and annotations", async () => {
  const manifest = object(
    'v1',
    'Node',
    'worker',
    {},
    { labels: { 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' } },
  );
  const created = await apply(manifest);
  expect([created.spec.taints.length, drift(manifest, created, 'strict')]).toEqual([1, []]);
  // The controller soon removes the taint that admission gave. One that a condition causes stays.
  const conditions = [{ type: 'MemoryPressure', status: 'True' }];
  accepted(
    await server.patch(manifest, { status: { conditions } }, { manager: 'kubelet', subresource: 'status' }),
  );
  await expectSettled(
    manifest,
    ({ spec, metadata }) =>
      spec.taints?.map(({ key }) => key).join() === 'node.kubernetes.io/memory-pressure' &&
      metadata.annotations?.['node.alpha.kubernetes.io/ttl'],
  );
  const live = await edit(manifest, [
    { op: 'add', path: '/spec/taints/-', value: { key: 'maintenance', effect: 'NoSchedule' } },
    { op: 'add', path: '/spec/podCIDR', value: '10.1.0.0/24' },
    { op: 'add', path: '/metadata/labels/beta.kubernetes.io~1os', value: 'windows' },
  ]);
  expect(drift(manifest, live, 'strict')).toEqual([
    '.metadata.labels.beta.kubernetes.io/os',
    '.spec.podCIDR',
    '.spec.podCIDRs',
    '.spec.taints[1]',
  ]);
});

it('a default priority class', async () => {
  const make = await namespace('priorities');
  const priority = (name, rest) => apply(object('scheduling.k8s.io/v1', 'PriorityClass', name, rest));
  await priority('urgent', { value: 1000 });
  await priority('usual', { value: 10, globalDefault: true });
  const manifest = make('Pod', 'web', { spec: { containers } });
  await expectAdmitted(manifest, ({ spec }) => spec.priorityClassName === 'usual');
  expect(await driftOfCreating(manifest, ({ spec }) => (spec.priorityClassName = 'urgent'))).toEqual([
    '.spec.priorityClassName',
  ]);
});
