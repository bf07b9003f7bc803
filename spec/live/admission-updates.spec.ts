// Policies on updates of Services and Deployments. `RECORD=1` rewrites the cases `updated-*` in spec/fixtures/recorded.
import * as library from 'kube-drift';
import { validate } from 'kube-drift/validate';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sendPlan } from '../../examples/send-plan.js';
import { ON_OTHERS } from '../admission/library/others.js';
import { namespaceWith, noting, object, patch, setting } from '../admission/policies.js';
import { printMismatch, RECORDED, writeCase } from '../oracle/cases.js';
import { judgeOf } from '../oracle/judge.js';
import { kindsOf } from './differential/admission-rig.js';
import { ask } from './differential/ask.js';
import { accepted } from './harness/client.js';
import { hasPolicies, install, startPolicyServer } from './harness/policies.js';

const judge = judgeOf({ ...library, validate });
const seeing = (...paths) => ({
  mutations: [noting(paths.map((path) => `string(object.?${path}.hasValue())`).join(' + '))],
});
const retyping = (from, fields) => ({
  when: `object.spec.type ${from}`,
  mutations: [setting('spec', fields)],
});

const ON_SERVICES = {
  'node-ports': ON_OTHERS['no load balancers'],
  balancers: ON_OTHERS['load balancers'],
  internal: retyping('!= "ClusterIP"', 'type: "ClusterIP"'),
  external: retyping('== "ClusterIP"', 'type: "ExternalName", externalName: "example.com"'),
  addresses: seeing('spec.clusterIP', 'spec.clusterIPs', 'spec.ipFamilies', 'spec.ipFamilyPolicy'),
};
const POLICIES = {
  ...ON_SERVICES,
  'server-fields': seeing('metadata.uid', 'metadata.generation', 'status.replicas'),
  bookkeeping: seeing('metadata.annotations[?"deployment.kubernetes.io/revision"]'),
  overwriting: {
    mutations: [
      setting('metadata', 'labels: {"team": "shop"}'),
      setting('spec', 'revisionHistoryLimit: 10'),
      patch(
        'op: "add", path: "/metadata/labels/debug", value: ""',
        'op: "remove", path: "/metadata/labels/debug"',
      ),
    ],
  },
};
// No policy acts on an object with this label, so the live object can be older than the policy.
const BEFORE = { before: 'yes' };
const clusterOf = (name) =>
  namespaceWith(name, [
    {
      ...POLICIES[name],
      resources: ['services', 'deployments'],
      when: [POLICIES[name].when ?? [], '!object.metadata.?labels.before.hasValue()'].flat(),
    },
  ]);

const selector = { app: 'web' };
const SERVICES = {
  plain: { selector },
  headless: { selector, clusterIP: 'None' },
  bare: { clusterIP: 'None' },
  dual: { selector, ipFamilyPolicy: 'PreferDualStack' },
  'written-out': { selector, ipFamilies: ['IPv4'], ipFamilyPolicy: 'SingleStack' },
  balanced: { selector, type: 'LoadBalancer' },
  'external-name': { type: 'ExternalName', externalName: 'example.com' },
};
const service = (namespace, name, spec, labels = undefined) =>
  object('v1', 'Service', name, { namespace, labels, spec: { ports: [{ port: 80 }], ...spec } });
const deployment = (namespace, name, labels = undefined, image = 'web:1') =>
  object('apps/v1', 'Deployment', name, {
    namespace,
    labels,
    spec: {
      selector: { matchLabels: selector },
      template: { metadata: { labels: selector }, spec: { containers: [{ name: 'app', image }] } },
    },
  });

describe.skipIf(!hasPolicies)('policies on updates', () => {
  let server, kinds;
  beforeAll(async () => {
    server = await startPolicyServer();
    kinds = await kindsOf(server);
    await install(server, Object.keys(POLICIES).flatMap(clusterOf));
  });
  afterAll(() => server?.stop());

  /** How the library differs from the server's dry runs of each manifest over `live`. */
  async function faults(live, wanted, recordedStories) {
    const kind = kinds.find((one) => one.kind === live.kind);
    const { namespace, name } = live.metadata;
    return (await ask(server, kind, live, wanted)).flatMap((found, index) => {
      const story = `${namespace} ${name} to ${wanted[index].name}`;
      const recorded = { story: [story], ...found, cluster: clusterOf(namespace) };
      if (process.env.RECORD && recordedStories.includes(story))
        writeCase(RECORDED, `updated-${story}`, recorded);
      return judge(recorded)
        .filter(({ mismatch }) => mismatch)
        .map((verdict) => `${story}: ${printMismatch(verdict)}`);
    });
  }

  it.for(Object.keys(ON_SERVICES))('each Service becomes each other one under %s', async (namespace) => {
    const found = [];
    for (const [name, spec] of Object.entries(SERVICES)) {
      const wanted = [];
      for (const [to, next] of Object.entries(SERVICES)) {
        const manifest = service(namespace, name, next);
        const applied = await server.apply(manifest, { manager: 'ours', dryRun: true });
        // What becomes of a second IP family that stays depends on the cluster's address ranges.
        const keepsBoth = name === 'bare' && next.selector && applied.body.spec?.type === 'ClusterIP';
        if (applied.ok && !keepsBoth) wanted.push({ name: to, manifest, applied, created: applied.body });
      }
      const live = accepted(await server.apply(service(namespace, name, spec, BEFORE), { manager: 'ours' }));
      found.push(
        ...(await faults(live, wanted, [
          'balancers bare to plain',
          'node-ports balanced to balanced',
          'external external-name to plain',
          'addresses written-out to plain',
        ])),
      );
    }
    expect(found).toEqual([]);
  });

  it.for(['server-fields', 'bookkeeping'])('a replace lacks the %s of the live object', async (namespace) => {
    const manifest = deployment(namespace, 'web');
    accepted(await server.apply(manifest, { manager: 'ours' }));
    const written = {
      metadata: { annotations: { 'deployment.kubernetes.io/revision': '1' } },
      status: { replicas: 1 },
    };
    accepted(
      await server.patch(manifest, written, { manager: 'kube-controller-manager', subresource: 'status' }),
    );
    const live = await server.get(manifest);
    expect(await faults(live, [{ name: 'itself', manifest }], [`${namespace} web to itself`])).toEqual([]);
  });

  it('a strict plan converges, though its patch shows a policy more than a replace would', async () => {
    const { plan } = library.createEngine({ cluster: clusterOf('server-fields') });
    const planned = async (manifest) =>
      plan(manifest, await server.get(manifest), 'strict', { fieldManager: 'us' });
    for (const [image, action] of [
      ['web:1', 'create'],
      ['web:2', 'update'],
    ]) {
      const manifest = deployment('server-fields', 'planned', undefined, image);
      const next = await planned(manifest);
      expect(next.action).toBe(action);
      const stored = await sendPlan(server.connection, next);
      expect(stored.spec.template.spec.containers[0].image).toBe(image);
      expect(stored.metadata.annotations).toEqual(next.predicted.metadata.annotations);
      expect((await planned(manifest)).action).toBe('noop');
    }
  });

  it("a dry run shows that admission overwrites or removes another manager's values", async () => {
    const manifest = deployment('overwriting', 'web');
    accepted(await server.apply(deployment('overwriting', 'web', BEFORE), { manager: 'ours' }));
    const edit = {
      metadata: { labels: { team: 'bank', debug: 'on', kept: 'yes' } },
      spec: { revisionHistoryLimit: 3 },
    };
    const live = accepted(await server.patch(manifest, edit, { manager: 'person' }));
    const lastStored = accepted(await server.apply(manifest, { manager: 'ours', dryRun: true }));
    expect([lastStored.metadata.labels, lastStored.spec.revisionHistoryLimit]).toEqual([
      { team: 'shop', kept: 'yes' },
      10,
    ]);
    for (const mode of ['owned', 'ssa-merge']) {
      const { changes } = library.diff(manifest, live, mode, {
        fieldManager: 'ours',
        lastApplied: manifest,
        lastStored,
      });
      expect(Object.fromEntries(changes.map(({ path, desired }) => [path.at(-1), desired]))).toStrictEqual({
        before: undefined,
        debug: undefined,
        team: 'shop',
        revisionHistoryLimit: 10,
      });
    }
    expect(await faults(live, [{ name: 'itself', manifest }], ['overwriting web to itself'])).toEqual([]);
  });
});
