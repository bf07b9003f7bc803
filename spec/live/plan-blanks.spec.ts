import { describe, expect, it } from 'vitest';
import { useCluster } from '../plan/cluster.js';
import { configMap, MODES, object } from '../plan/manifests.js';
import { accepted } from './harness/client.js';

const cluster = useCluster({ withWidgets: false });
const labelled = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, labels: { a: 'b' } } });
const replace = { replace: true };
let count = 0;

const claim = (volumeName) =>
  object('v1', 'PersistentVolumeClaim', `claim-${count++}`, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, volumeName },
  });
const job = (name, image = 'busybox') =>
  object(
    'batch/v1',
    'Job',
    name,
    {
      spec: {
        selector: null,
        template: { spec: { restartPolicy: 'Never', containers: [{ name: 'app', image }] } },
      },
    },
    { labels: { team: 'a' } },
  );

describe.each(MODES)('in %s, a blank for Kubernetes to fill in', (mode) => {
  describe.each([
    ['a plan', (manifest) => cluster.converge(manifest, mode)],
    ['a plain apply', async (manifest) => accepted(await cluster.apply(manifest, { manager: 'us' }))],
  ])('of an object made by %s', (_, make) => {
    it.each(['', null])('leaves a claim bound, with volumeName %j', async (blank) => {
      const manifest = claim(blank);
      await make(manifest);
      const bind = { spec: { volumeName: 'bound' } };
      accepted(await cluster.patch(manifest, bind, { manager: 'kube-controller-manager' }));
      expect((await cluster.plan(manifest, mode, replace)).action).toBe('noop');
      expect(await cluster.converge(labelled(manifest), mode, replace)).toMatchObject({
        plan: { action: 'update' },
        stored: bind,
      });
    });

    it('leaves a Job its selector, and gives its successor a new one', async () => {
      const name = `job-${count++}`;
      await make(job(name));
      const { selector } = (await cluster.get(job(name))).spec;
      expect((await cluster.plan(job(name), mode, replace)).action).toBe('noop');
      expect(await cluster.converge(labelled(job(name)), mode, replace)).toMatchObject({
        plan: { action: 'update' },
        stored: { spec: { selector } },
      });
      const { plan, stored } = await cluster.converge(job(name, 'alpine'), mode, replace);
      expect(plan.action).toBe('replace');
      expect(stored.spec.selector).not.toEqual(selector);
    });
  });

  it("does not hide a person's value", async () => {
    const manifest = claim('');
    await cluster.converge(manifest, mode);
    accepted(await cluster.patch(manifest, { spec: { volumeName: 'chosen' } }, { manager: 'hand' }));
    expect((await cluster.plan(manifest, mode)).reason).toBe('immutable');
  });
});

it.each([
  [undefined, { a: '1', c: '3' }],
  [{ data: { a: '1' } }, { c: '3' }],
])('attaching in owned with lastApplied %j leaves %j of a client-side apply', async (lastApplied, data) => {
  const name = `attached-${count++}`;
  const recorded = JSON.stringify(configMap(name, { a: '1' }));
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': recorded };
  accepted(
    await cluster.create(configMap(name, { a: '1' }, { annotations }), {
      manager: 'kubectl-client-side-apply',
    }),
  );
  const { stored } = await cluster.converge(configMap(name, { c: '3' }), 'owned', {
    ifExists: 'attach',
    lastApplied,
  });
  expect(stored.data).toEqual(data);
});

it('an object whose every field a person has changed is ours by its uid alone', async () => {
  const manifest = configMap('taken', { a: '1' });
  const { uid } = (await cluster.converge(manifest, 'owned')).stored.metadata;
  accepted(await cluster.patch(manifest, { data: { a: '2' } }, { manager: 'hand' }));
  expect((await cluster.plan(manifest, 'owned')).reason).toBe('exists');
  expect((await cluster.converge(manifest, 'owned', { uid })).plan.action).toBe('update');
});

it('owned keeps a volume source stated as {}, which an apply alone turns into an emptyDir', async () => {
  const name = `job-${count++}`;
  const template = (projected) =>
    object('v1', 'PodTemplate', name, {
      template: {
        spec: { containers: [{ name: 'app', image: 'busybox' }], volumes: [{ name: 'a', projected }] },
      },
    });
  await cluster.converge(template({ defaultMode: 420, sources: [{ secret: { name: 'a' } }] }), 'owned');
  const { stored } = await cluster.converge(template({}), 'owned');
  expect(Object.keys(stored.template.spec.volumes[0])).toEqual(['name', 'projected']);
});
