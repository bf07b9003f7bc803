// Admission on a real server with policies. `RECORD=1` rewrites the cases `corner-*` in spec/fixtures/recorded.
import fs from 'node:fs';
import { parseManifests } from 'kube-drift/yaml';
import { unownedAdditions } from 'kube-drift/rules';
import { createEngine } from 'kube-drift';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createProvider } from '../../examples/provider.js';
import { sendPlan } from '../../examples/send-plan.js';
import { CLASSES, CORNERS } from '../admission/corners.js';
import { cornerFaults } from '../admission/judge-corner.js';
import { namespaceWith, object, patch, placed, podMutations, setting } from '../admission/policies.js';
import { RECORDED, writeCase } from '../oracle/cases.js';
import { answer } from './differential/ask.js';
import { accepted } from './harness/client.js';
import { startOperator } from './harness/operator.js';
import { hasPolicies, install, startPolicyServer } from './harness/policies.js';

const corners = Object.entries(CORNERS).map(([name, [manifest, spec, ...objects]], index) => ({
  name,
  desired: placed(`corner-${index}`)(manifest),
  objects: namespaceWith(`corner-${index}`, spec ? [spec] : [], objects),
}));

const onPodSpecs = (resources, path, names) =>
  names.map((name) => ({ resources, ...podMutations(path)[name] }));
const webhooks = (...names) => [
  ...onPodSpecs(['pods'], 'spec', names),
  ...onPodSpecs(['deployments', 'jobs'], 'spec.template.spec', names),
  {
    resources: ['services', 'deployments'],
    mutations: [setting('metadata', 'annotations: {"team": "shop"}')],
  },
];

/** In each of these namespaces, the same three policies append to one list. */
const UNORDERED = Array.from({ length: 16 }, (_, index) =>
  namespaceWith(
    `unordered-${index}`,
    ['a', 'b', 'c'].map((key) => ({
      resources: ['deployments'],
      when: `!object.spec.template.spec.tolerations.exists(t, t.key == "${key}")`,
      mutations: [patch(`op: "add", path: "/spec/template/spec/tolerations/-", value: {"key": "${key}"}`)],
    })),
  ),
);

const LIMITS = '/spec/containers/0/resources/limits';
const ON_CREATE = namespaceWith('on-create', [
  {
    resources: ['pods'],
    operations: ['CREATE'],
    mutations: [patch(`op: "replace", path: "${LIMITS}", value: {"memory": "2Gi"}`)],
  },
]);

const containers = (image) => [{ name: 'app', image }];
const template = (image, more) => ({
  metadata: { labels: { app: 'web' } },
  spec: { containers: containers(image), ...more },
});
const release = (name, image) => [
  object('v1', 'Pod', name, { spec: { containers: containers(image) } }),
  object('apps/v1', 'Deployment', name, {
    spec: { selector: { matchLabels: { app: 'web' } }, template: template(image) },
  }),
  object('batch/v1', 'Job', name, { spec: { template: template('migrate:1', { restartPolicy: 'Never' }) } }),
  object('v1', 'Service', name, {
    spec: { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 8080 }] },
  }),
];
const appOf = ({ spec }) => (spec.template?.spec ?? spec).containers.find(({ name }) => name !== 'proxy');
const pinned = (image) => new RegExp(`^mirror.example.com/${image}@sha256:`);

describe.skipIf(!hasPolicies)('a cluster with mutating policies', () => {
  let server;
  beforeAll(async () => {
    server = await startPolicyServer();
    await install(server, [
      ...CLASSES,
      ...parseManifests(fs.readFileSync('examples/operator/website.yaml', 'utf8')),
      ...UNORDERED.flat(),
      ...ON_CREATE,
      ...corners.flatMap(({ objects }) => objects),
      ...namespaceWith('pinned', webhooks('sidecar', 'mirror', 'digest')),
      ...namespaceWith('meshed', webhooks('sidecar', 'environment')),
    ]);
  });
  afterAll(() => server?.stop());

  async function setImage(manifest, image) {
    const live = await server.get(manifest);
    appOf(live).image = image;
    accepted(await server.replace(live, { manager: 'person' }));
  }

  it.for(corners)('$name', async ({ name, desired, objects }) => {
    const createByApply = answer(await server.apply(desired, { manager: 'ours', dryRun: true }));
    const cluster = [...(/Pod|Claim|Ingress/.test(desired.kind) ? CLASSES : []), ...objects];
    const recorded = {
      story: [name],
      release: server.version,
      crds: [],
      cluster,
      desired,
      answers: { createByApply },
      facts: {},
    };
    if (process.env.RECORD) writeCase(RECORDED, `corner-${name}`, recorded);
    expect(cornerFaults(recorded)).toEqual([]);
  });

  it('runs policies in no fixed order, and none of those is drift', async () => {
    const orders = new Set();
    for (const cluster of UNORDERED) {
      const desired = placed(cluster[0].metadata.name)(release('web', 'web:1')[1]);
      desired.spec.template.spec.tolerations = [{ key: 'own' }];
      const live = accepted(await server.apply(desired, { manager: 'us' }));
      orders.add(JSON.stringify(live.spec.template.spec.tolerations));
      const { diff } = createEngine({ cluster });
      const drift = (mode) => diff(desired, live, mode, { fieldManager: 'us' }).changes;
      for (const mode of ['strict', 'owned', 'ssa-merge']) expect(drift(mode)).toEqual([]);
      appOf(desired).image = 'web:2';
      expect(drift('strict')).toMatchObject([{ desired: 'web:2' }]);
    }
    expect(orders.size).toBeGreaterThan(1);
  });

  /** Each example deploys an image under a name. It gives its actions, and must then have nothing left to do. */
  const EXAMPLES = {
    provider(mode, name, namespace) {
      const provider = createProvider({ mode, fieldManager: 'us', namespace, replace: true, force: true });
      let state = [];
      async function planned(image) {
        const plans = await provider.plan(release(name, image), state, server.connection);
        const busy = plans.filter(({ action }) => action !== 'noop');
        return busy.map(({ action, report }) => `${report.resource.kind} ${name}: ${action}`);
      }
      return {
        async deploy(image, edit) {
          await edit?.();
          const actions = await planned(image);
          state = await provider.apply(release(name, image), state, server.connection);
          expect(await planned(image)).toEqual([]);
          return actions;
        },
        restart: () => (state = JSON.parse(JSON.stringify(state))),
      };
    },
    operator(mode, name, namespace) {
      const website = (image) => object('example.com/v1', 'Website', name, { namespace, spec: { image } });
      let operator = startOperator(server, mode);
      onTestFinished(() => server.remove(website()));
      return {
        deploy: (image, edit) =>
          operator.actionsDuring(async () => {
            await edit?.();
            accepted(await server.apply(website(image)));
          }),
        restart() {
          operator.stop();
          operator = startOperator(server, mode);
        },
      };
    },
  };
  const runs = Object.keys(EXAMPLES).flatMap((example) =>
    ['strict', 'owned', 'ssa-merge'].map((mode) => [example, mode]),
  );

  it.for(runs)('the %s converges in %s, and replaces nothing', async ([example, mode]) => {
    const name = `${example}-${mode}`;
    const { deploy, restart } = EXAMPLES[example](mode, name, 'pinned');
    const objects = release(name, '').map(placed('pinned'));
    const [pod, deployment, , service] = objects;
    const uids = () => Promise.all(objects.map(async (one) => (await server.get(one)).metadata.uid));
    async function expectDeploy(image, action, changed, edit?) {
      expect((await deploy(image, edit)).sort()).toEqual(
        changed.map(({ kind }) => `${kind} ${name}: ${action}`).sort(),
      );
      for (const one of [pod, deployment]) expect(appOf(await server.get(one)).image).toMatch(pinned(image));
    }
    async function editByHand() {
      for (const one of [pod, deployment]) await setImage(one, 'web:hotfix');
      accepted(await server.patch(service, [{ op: 'add', path: '/spec/ports/0/targetPort', value: 81 }]));
    }

    await expectDeploy('web:1', 'create', objects);
    const created = await uids();
    for (const [image, next] of [
      ['web:1', 'web:2'],
      ['web:2', 'web:3'],
    ]) {
      await expectDeploy(image, 'update', [pod, deployment, service], editByHand);
      expect((await server.get(service)).spec.ports[0].targetPort).toBe(8080);
      await expectDeploy(next, 'update', [pod, deployment]);
      restart();
      await expectDeploy(next, 'none', []);
    }
    expect(await uids()).toEqual(created);
  });

  it.for(
    ['cluster', 'lastStored'].flatMap((by) => ['strict', 'owned', 'ssa-merge'].map((mode) => [by, mode])),
  )(
    'by %s in %s, a Pod gets a new tag though admission rewrote its limits on the create alone',
    async ([by, mode]) => {
      const { plan } = createEngine(by === 'cluster' ? { cluster: [...CLASSES, ...ON_CREATE] } : {});
      let last = {};
      for (const [image, action] of [
        ['web:1', 'create'],
        ['web:2', 'update'],
      ]) {
        const pod = placed('on-create')(release(`${by}-${mode}`.toLowerCase(), image)[0]);
        appOf(pod).resources = { limits: { cpu: '1', memory: '1Gi' } };
        const planned = async () =>
          plan(pod, await server.get(pod), mode, { fieldManager: 'us', replace: true, ...last });
        const next = await planned();
        expect(next.action).toBe(action);
        const stored = await sendPlan(server.connection, next);
        expect([appOf(stored).image, appOf(stored).resources.limits]).toEqual([image, { memory: '2Gi' }]);
        if (by === 'lastStored') last = { lastApplied: pod, lastStored: stored };
        expect((await planned()).action).toBe('noop');
      }
    },
  );

  it.for(['Pod', 'Deployment'])(
    'a strict plan for a %s with unownedAdditions converges, and claims no addition',
    async (kind) => {
      const { plan } = createEngine({ rules: [unownedAdditions] });
      const manifestOf = (image) =>
        placed('meshed')(release('audit', image).find((one) => one.kind === kind));
      const planned = async (image) =>
        plan(manifestOf(image), await server.get(manifestOf(image)), 'strict', { fieldManager: 'us' });
      for (const [image, action] of [
        ['web:1', 'create'],
        ['web:2', 'update'],
      ]) {
        const next = await planned(image);
        expect(next.message ?? next.action).toBe(action);
        const stored = await sendPlan(server.connection, next);
        expect(appOf(stored).image).toBe(image);
        expect(JSON.stringify(stored.metadata.managedFields)).not.toMatch(/proxy|ZONE|team/);
        const { action: again, report } = await planned(image);
        expect([again, report.ignored.length > 0]).toEqual(['noop', true]);
      }
    },
  );
});
