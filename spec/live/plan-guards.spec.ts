// The guards of a replace and of a JSON Patch, and the repairs of `owned`, on a real server.
import { createEngine, defineRule } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { engine, useCluster } from '../plan/cluster.js';
import { configMap, deployment, job, MODES, namespace, object, service, widget } from '../plan/manifests.js';
import { accepted } from './harness/client.js';

const cluster = useCluster();
const replace = { fieldManager: 'us', replace: true };
const uidOf = async (manifest) => (await cluster.get(manifest)).metadata.uid;
const containerOf = ({ spec }) => spec.template.spec.containers[0];
let count = 0;

describe('a replace', () => {
  /** An engine that takes a change for immutable which the server accepts, as happens under a webhook. */
  const mistaken = createEngine({
    rules: [
      defineRule({
        id: 'mistaken',
        description: 'Data never changes.',
        on: { kind: 'ConfigMap', path: '.data' },
        immutable: true,
      }),
    ],
  });

  it.each(MODES)('becomes an update if the server accepts that, in %s', async (mode) => {
    const name = `accepted-${mode}`;
    await cluster.converge(configMap(name, { a: '1', b: '1' }), mode);
    const live = accepted(await cluster.patch(configMap(name), { data: { c: '1' } }));
    const plan = mistaken.plan(configMap(name, { a: '2' }), live, mode, { ...replace, allowDataLoss: true });
    expect(plan.action).toBe('replace');
    const { data, metadata } = await cluster.carryOut(plan);
    expect([data, metadata.uid]).toEqual([
      { a: '2', ...(mode !== 'strict' && { c: '1' }) },
      live.metadata.uid,
    ]);
  });

  it.each(MODES)("keeps an autoscaler's ignored count, in %s", async (mode) => {
    const options = { ...replace, ignore: [{ field: '.spec.replicas' }] };
    const { stored: old } = await cluster.converge(deployment(`scaled-${mode}`), mode);
    accepted(await cluster.patch(old, { spec: { replicas: 6 } }, { subresource: 'scale' }));
    const manifest = deployment(`scaled-${mode}`, { app: 'other' });
    const { plan, stored } = await cluster.converge(manifest, mode, options);
    expect([plan.action, stored.spec.replicas]).toEqual(['replace', 6]);
    const paused = { ...manifest, spec: { ...manifest.spec, paused: true } };
    expect((await cluster.converge(paused, mode, options)).stored.spec.replicas).toBe(6);
  });

  it('leaves the old object if admission refuses the new one', async () => {
    const pod = (command) =>
      object(
        'v1',
        'Pod',
        'a',
        { spec: { containers: [{ name: 'app', image: 'a', command }] } },
        { namespace: 'guarded' },
      );
    accepted(await cluster.create(namespace('guarded')));
    accepted(await cluster.create(object('v1', 'ServiceAccount', 'default', {}, { namespace: 'guarded' })));
    const { stored } = await cluster.converge(pod(['a']), 'owned');
    accepted(
      await cluster.patch(namespace('guarded'), {
        metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
      }),
    );
    await expect(cluster.carryOut(await cluster.plan(pod(['b']), 'owned', replace))).rejects.toMatchObject({
      status: 403,
    });
    expect(await cluster.get(stored)).toEqual(stored);
  });

  it('stops before the delete under a sender that takes every refusal for a failure', async () => {
    await cluster.converge(job('old-sender'), 'owned');
    const { stored } = await cluster.converge(configMap('old-sender', { a: '1' }), 'owned');
    const plans = [
      await cluster.plan(job('old-sender', 'web:2'), 'owned', replace),
      mistaken.plan(configMap('old-sender', { a: '2' }), stored, 'owned', replace),
    ];
    const statuses = [];
    for (const { requests } of plans) {
      for (const request of requests)
        if (statuses.push((await cluster.request(request)).status) && statuses.at(-1) >= 300) break;
    }
    expect(statuses).toEqual([422, 200, 409]);
    expect(await cluster.get(stored)).toEqual(stored);
  });

  it('without dry runs, as a stored plan may be, is still sent', async () => {
    await cluster.converge(job('stored'), 'owned');
    const { requests } = await cluster.plan(job('stored', 'web:2'), 'owned', replace);
    const stored = await cluster.carryOut({ requests: requests.filter((request) => !request.expect) });
    expect(containerOf(stored).image).toBe('web:2');
  });

  it.each([
    [
      'its node ports and address',
      (loadBalancerClass) =>
        service('held', {
          type: 'LoadBalancer',
          loadBalancerClass: `example.com/${loadBalancerClass}`,
          externalTrafficPolicy: 'Local',
          healthCheckNodePort: 30011,
          clusterIP: '10.96.0.77',
          ports: [{ port: 80, nodePort: 30010 }],
        }),
    ],
    [
      'the place of default class',
      (name) => ({
        ...object('scheduling.k8s.io/v1', 'PriorityClass', 'held'),
        value: name.length,
        globalDefault: true,
      }),
    ],
  ])('is not stopped because the old object holds %s', async (_, manifestOf) => {
    await cluster.converge(manifestOf('a'), 'owned');
    const uid = await uidOf(manifestOf('a'));
    expect((await cluster.converge(manifestOf('bb'), 'owned', replace)).plan.action).toBe('replace');
    expect(await uidOf(manifestOf('a'))).not.toBe(uid);
    accepted(await cluster.remove(manifestOf('a')));
  });

  it.each(MODES)('is not planned for a field that a feature gate drops, in %s', async (mode) => {
    const manifest = job(`gated-${mode}`);
    manifest.spec.template.spec.volumes = [
      { name: 'v', projected: { sources: [{ clusterTrustBundle: { name: 'a', path: 'a' } }] } },
    ];
    await cluster.carryOut(await cluster.plan(manifest, mode));
    expect(
      (await cluster.plan(manifest, mode, replace)).requests?.map(({ method }) => method) ?? [],
    ).not.toContain('DELETE');
  });
});

it.each(MODES)('a misspelt field empties nothing, in %s', async (mode) => {
  const name = `misspelt-${mode}`;
  await cluster.converge(configMap(name, { a: '1' }), mode);
  const stored = accepted(await cluster.patch(configMap(name), { data: { a: '2', b: '1' } }));
  const misspelt = object('v1', 'ConfigMap', name, { date: { a: '1' } });
  await cluster.carryOut(await cluster.plan(misspelt, mode, { uid: stored.metadata.uid })).catch(String);
  expect(await cluster.get(stored)).toEqual(stored);
});

describe('a JSON Patch', () => {
  async function planned() {
    const manifest = deployment(`patched-${count++}`, { container: { env: [{ name: 'A', value: '1' }] } });
    await cluster.converge(manifest, 'strict');
    const env = [
      {
        op: 'add',
        path: '/spec/template/spec/containers/0/env/-',
        value: { name: 'B', value: '<a> && \u2028' },
      },
    ];
    accepted(await cluster.patch(manifest, env));
    const plan = await cluster.plan(
      { ...manifest, spec: { ...manifest.spec, minReadySeconds: 1 } },
      'strict',
    );
    expect(plan.requests[0].contentType).toBe('application/json-patch+json');
    return [manifest, plan];
  }

  it('is not failed by a status write', async () => {
    const [manifest, plan] = await planned();
    accepted(await cluster.patch(manifest, { status: { replicas: 1 } }, { subresource: 'status' }));
    expect(containerOf(await cluster.carryOut(plan)).env).toEqual([{ name: 'A', value: '1' }]);
  });

  it.each([
    ['what it removes', { op: 'add', path: '/spec/template/spec/containers/0/env/1/value', value: '2' }],
    ['what it adds', { op: 'add', path: '/spec/minReadySeconds', value: 2 }],
    [
      'the position of its item',
      {
        op: 'add',
        path: '/spec/template/spec/containers/0',
        value: { name: 'b', image: 'b', env: [{ name: 'C' }, { name: 'B', value: '<a> && \u2028' }] },
      },
    ],
  ])('is failed by a write to %s', async (_, operation) => {
    const [manifest, plan] = await planned();
    const stored = accepted(await cluster.patch(manifest, [operation]));
    await expect(cluster.carryOut(plan)).rejects.toMatchObject({ status: 422 });
    expect(await cluster.get(manifest)).toEqual(stored);
  });
});

describe('owned repairs', () => {
  const APP = '/spec/template/spec/containers/0';
  const set = (path, value) => ({ op: 'add', path, value });
  const unset = (path) => ({ op: 'remove', path });
  const web = (settings) => deployment('', settings);
  const fromField = { fieldRef: { fieldPath: 'metadata.name' } };

  it.each([
    [
      'a value set over valueFrom',
      web({ container: { env: [{ name: 'A', valueFrom: fromField }] } }),
      [unset(`${APP}/env/0/valueFrom`), set(`${APP}/env/0/value`, '1')],
    ],
    [
      'a valueFrom set over a value',
      web({ container: { env: [{ name: 'A', value: '1' }] } }),
      [unset(`${APP}/env/0/value`), set(`${APP}/env/0/valueFrom`, fromField)],
    ],
    ['a renumbered Service port', service(''), [set('/spec/ports/0/port', 81)]],
    [
      'a renumbered node port Service',
      service('', { type: 'NodePort', ports: [{ name: 'a', port: 80 }] }),
      [set('/spec/ports/0/port', 81)],
    ],
    [
      'two named ports in place of an unnamed one',
      service(''),
      [
        set('/spec/ports', [
          { name: 'a', port: 81 },
          { name: 'b', port: 82 },
        ]),
      ],
    ],
    [
      'a renumbered container port',
      web({ container: { ports: [{ name: 'http', containerPort: 80 }] } }),
      [set(`${APP}/ports/0/containerPort`, 81)],
    ],
    [
      "a probe's type",
      web({ container: { livenessProbe: { httpGet: { port: 80 } } } }),
      [set(`${APP}/livenessProbe`, { tcpSocket: { port: 80 } })],
    ],
    [
      "a volume's source",
      web({ pod: { volumes: [{ name: 'v', configMap: { name: 'a' } }] } }),
      [set('/spec/template/spec/volumes', [{ name: 'v', secret: { secretName: 'a' } }])],
    ],
    [
      'a strategy',
      web({ strategy: { type: 'Recreate' } }),
      [set('/spec/strategy', { type: 'RollingUpdate' })],
    ],
    [
      'a value where a custom resource has null',
      widget('', { color: 'red', note: null }),
      [set('/spec/note', 'a')],
    ],
  ])('%s', async (_, unnamed, edit) => {
    const manifest = { ...unnamed, metadata: { name: `edited-${count++}`, labels: { a: 'b' } } };
    const { stored: before } = await cluster.converge(manifest, 'owned');
    accepted(await cluster.patch(manifest, [...edit, set('/metadata/labels/theirs', '1')]));
    const { plan, stored } = await cluster.converge(manifest, 'owned');
    expect(plan.action, plan.message).toBe('update');
    expect([stored.spec, stored.metadata.labels]).toEqual([before.spec, { a: 'b', theirs: '1' }]);
  });
});

it.each(MODES)('takeOver leaves an empty keyed list that the former manager owned, in %s', async (mode) => {
  const manifest = widget(`taken-${mode}`, { color: 'red', tags: [] });
  accepted(await cluster.create(manifest, { manager: 'former' }));
  const { plan, stored } = await cluster.converge(manifest, mode, { takeOver: ['former'] });
  expect([plan.report.changes, stored.spec.tags]).toEqual([[], []]);
});

it('takeOver and attach move their entries in one patch', async () => {
  const manifest = configMap('both', { a: '1', b: '1' });
  accepted(await cluster.create(configMap('both', { a: '1', c: '1' }), { manager: 'former' }));
  accepted(await cluster.patch(manifest, { data: { b: '1', d: '1' } }, { manager: 'hand' }));
  accepted(await cluster.apply(configMap('both', { e: '1' }), { manager: 'another' }));
  const { plan } = await cluster.converge(manifest, 'owned', { takeOver: ['former'], ifExists: 'attach' });
  expect(plan.requests).toHaveLength(2);
  expect((await cluster.converge(configMap('both', { a: '1' }), 'owned')).stored.data).toEqual({
    a: '1',
    d: '1',
    e: '1',
  });
});

it("waiting for someone's orphaning delete does not turn it into a cascading one", async () => {
  const [custom, operator] = [widget('orphaning', { color: 'red' }), deployment('orphaning')];
  for (const manifest of [custom, operator]) await cluster.converge(manifest, 'owned');
  accepted(await cluster.send('DELETE', engine.urlOf(custom), { propagationPolicy: 'Orphan' }));
  const live = await Promise.all([custom, operator].map(cluster.get));
  const [{ requests }] = engine.planAll([], live, 'owned', { fieldManager: 'us', prune: true }).plans;
  accepted(await cluster.request(requests[0]));
  expect((await cluster.get(custom)).metadata.finalizers).toEqual(['orphan']);
});

describe.each(['owned', 'ssa-merge'])('attach, in %s', (mode) => {
  it('takes the stated fields from a client-side writer, and leaves its others', async () => {
    const probed = { livenessProbe: { httpGet: { port: 80 } }, env: [{ name: 'A', value: '1' }] };
    const name = `attached-${mode}`;
    accepted(await cluster.create(deployment(name, { container: probed, minReadySeconds: 5 })));
    const adopted = await cluster.converge(deployment(name, { container: probed }), mode, {
      ifExists: 'attach',
    });
    expect(adopted.plan.action).toBe('adopt');
    const { plan, stored } = await cluster.converge(deployment(name), mode);
    expect(plan.report.changes.map(({ op, path }) => `${op} ${path.at(-1)}`)).toEqual([
      'remove env',
      'remove livenessProbe',
    ]);
    expect(stored.spec.minReadySeconds).toBe(5);
  });
});
