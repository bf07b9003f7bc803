import { createEngine } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import {
  claim,
  configMap,
  deployment,
  job,
  MODES,
  namespace,
  object,
  secret,
  service,
  statefulSet,
  widgets,
} from './manifests.js';
import { bodies, edited, liveAfter, ours, plan, planAll, theirs, us, withMetadata } from './offline.js';

const replace = { ...us, replace: true };
const allowed = { ...replace, allowDataLoss: true };
const outcome = ({ action, reason }) => reason ?? action;
const pruned = (desired, live, options = {}) =>
  planAll(desired, live, 'owned', { ...us, prune: true, ...options }).plans;
const outcomes = (plans) =>
  Object.fromEntries(plans.map((step) => [step.report.resource.name, outcome(step)]));
const ownedBy = (owner, manifest, controller = undefined) =>
  withMetadata(manifest, {
    ownerReferences: [
      {
        apiVersion: owner.apiVersion,
        kind: owner.kind,
        name: owner.metadata.name,
        uid: owner.metadata.uid,
        controller,
      },
    ],
  });
const withUid = (live) => withMetadata(live, { uid: `uid-${live.metadata.name}` });

const volume = (path) =>
  object('v1', 'PersistentVolume', 'a', {
    spec: { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'], hostPath: { path } },
  });
const rescoped = { ...widgets, spec: { ...widgets.spec, scope: 'Cluster' } };
const labelled = namespace('a', { labels: { a: 'b' } });

describe.each(MODES)('a replace in %s', (mode) => {
  it.each([
    [claim('a', '1Gi'), claim('a', '3Gi')],
    [volume('/b'), volume('/a')],
    [rescoped, widgets],
  ])('deletes a $kind only with allowDataLoss, and is never advised', (manifest, before) => {
    const live = ours(before);
    expect(plan(manifest, live, mode, replace)).toMatchObject({
      reason: 'protected',
      message: expect.stringMatching(/would .*To keep .*allowDataLoss/),
    });
    expect(plan(manifest, live, mode, allowed).action).toBe('replace');
    const unasked = plan(manifest, live, mode, us);
    expect(unasked.reason).toBe('immutable');
    expect(unasked.message).not.toContain('replace: true');
  });

  it('is blocked by a conflict first', () => {
    const grown = liveAfter([claim('a', '1Gi'), 'us'], [claim('a', '3Gi'), 'them']);
    expect(plan(claim('a', '1Gi'), grown, mode, { ...allowed, force: false }).reason).toBe('conflict');
  });

  it('asks the server twice before it deletes', () => {
    const { requests } = plan(job('a', 'web:2'), ours(job('a')), mode, replace);
    expect(requests).toMatchObject([
      { method: 'PATCH', path: expect.stringContaining('dryRun=All'), expect: 422 },
      {
        method: 'POST',
        path: expect.stringMatching(/jobs\?.*fieldValidation=Strict&dryRun=All/),
        expect: 409,
      },
      { method: 'DELETE', waitFor: 'gone' },
      { method: 'PATCH' },
    ]);
    expect(requests[0].otherwise).toMatchObject([{ body: requests[0].body }]);
    expect(requests[0].otherwise[0].path).not.toContain('dryRun');
  });

  it('tries a CRD that it may update instead, and waits for either to be established', () => {
    const { requests } = plan(rescoped, ours(widgets), mode, allowed);
    expect([requests[0].otherwise.at(-1).waitFor, requests.at(-1).waitFor]).toEqual([
      'established',
      'established',
    ]);
  });

  it('needs allowDataLoss for an address or node port that no dry run checks', () => {
    const balanced = (loadBalancerClass, nodePort) =>
      service('a', { type: 'LoadBalancer', loadBalancerClass, ports: [{ port: 80, nodePort }] });
    const live = ours(balanced('a.io/a', 30001));
    const same = plan(balanced('a.io/b', 30001), live, mode, replace);
    expect(bodies(same).map(({ spec }) => spec?.ports[0].nodePort)).toEqual([
      30001,
      undefined,
      undefined,
      30001,
    ]);
    expect(plan(balanced('a.io/b', 30002), live, mode, replace).message).toContain('node port 30002');
    const fixed = (clusterIP) => service('a', { clusterIP });
    expect(plan(fixed('10.96.0.9'), ours(fixed('10.96.0.8')), mode, replace).reason).toBe('protected');
    expect(plan(fixed('10.96.0.9'), ours(fixed('10.96.0.8')), mode, allowed).action).toBe('replace');
    expect(plan(fixed('None'), ours(fixed('10.96.0.8')), mode, replace).action).toBe('replace');
  });

  it('orphans the Pods and claims of a StatefulSet', () => {
    const policy = { whenDeleted: 'Delete' };
    const step = plan(
      statefulSet('a', { size: '2Gi', policy }),
      ours(statefulSet('a', { policy })),
      mode,
      replace,
    );
    expect(bodies(step)[2].propagationPolicy).toBe('Orphan');
  });

  it('is blocked if the new StatefulSet could not adopt the old Pods', () => {
    const moved = statefulSet('a', { app: 'b' });
    expect(plan(moved, ours(statefulSet('a')), mode, allowed)).toMatchObject({
      reason: 'immutable',
      message: expect.stringContaining('--cascade=orphan'),
    });
    expect(plan(moved, ours(statefulSet('a', { replicas: 0 })), mode, replace).action).toBe('replace');
  });
});

it('a replace does not scale down a StatefulSet that then deletes claims', () => {
  const policy = { whenScaled: 'Delete' };
  const live = edited(ours(statefulSet('a', { policy })), (set) => (set.spec.replicas = 3));
  expect(plan(statefulSet('a', { policy, size: '2Gi' }), live, 'owned', replace).message).toContain(
    'replicas: 3',
  );
  expect(plan(statefulSet('a', { policy, size: '2Gi', replicas: 2 }), live, 'owned', replace).action).toBe(
    'replace',
  );
});

it('a StatefulSet is not replaced if its Pods would be renumbered and lose their claims', () => {
  const policy = { whenScaled: 'Delete' };
  const live = edited(ours(statefulSet('a', { policy })), (set) => (set.spec.ordinals = { start: 5 }));
  expect(plan(statefulSet('a', { policy, size: '2Gi' }), live, 'owned', replace).message).toContain(
    'ordinals.start: 5',
  );
});

it("Flux's mark against reconciling keeps an object too", () => {
  const annotations = { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' };
  expect(pruned([], [ours(configMap('a', {}, { annotations }))]).map(outcome)).toEqual(['noop']);
});

describe('a replace keeps the keys that an update would keep', () => {
  const retyped = (stringData) => ({ ...secret('a', stringData), type: 'example.com/other' });
  const frozen = (data) => ({ ...configMap('a', data), immutable: true });

  it.each(['owned', 'ssa-merge'])("is blocked in %s for another manager's key", (mode) => {
    const shared = (kind) => liveAfter([kind('a', { a: '1' }), 'us'], [kind('a', { b: 'sample' }), 'them']);
    for (const [manifest, live] of [
      [retyped({ a: '1' }), shared(secret)],
      [frozen({ a: '2' }), { ...shared(configMap), immutable: true }],
    ]) {
      expect(plan(manifest, live, mode, replace)).toMatchObject({
        reason: 'protected',
        message: expect.stringContaining('lose the live value of .data.b.'),
      });
      expect(plan(manifest, live, mode, allowed).action).toBe('replace');
    }
    expect(plan(retyped({ a: '1', b: 'sample' }), shared(secret), mode, replace).action).toBe('replace');
  });

  it.each(MODES)('is blocked in %s for an ignored value that was rotated', (mode) => {
    const live = edited(ours(secret('a', { password: 'first' })), ({ data }) => (data.password = 'bmV3'));
    const options = { ...replace, ignore: [{ field: '.data.password' }] };
    expect(outcome(plan(retyped({ password: 'first' }), live, mode, options))).toBe('protected');
  });

  it.each(MODES)('is not blocked in %s for a key that the manifest changes or drops', (mode) => {
    const before = { a: '1', b: '2' };
    expect(plan(retyped({ a: '2' }), ours(secret('a', before)), mode, replace).action).toBe('replace');
    expect(plan(frozen({ a: '2' }), ours(frozen(before)), mode, replace).action).toBe('replace');
  });
});

describe('no reason for a replace', () => {
  it('is a field that admission added', () => {
    const live = ours(job('a'));
    live.spec.template.spec.containers[0].env = [{ name: 'INJECTED', value: '1' }];
    expect(plan(job('a'), live, 'strict', replace)).toMatchObject({
      reason: 'immutable',
      message: expect.stringContaining('admission'),
    });
    expect(plan(job('a', 'web:2'), live, 'strict', replace).action).toBe('replace');
  });

  it.each(MODES)('is what a webhook did to the last write, in %s', (mode) => {
    const live = ours(job('a'));
    live.spec.template.spec.containers[0].image = 'mirror/web:1';
    const remembering = { ...replace, lastApplied: job('a'), lastStored: live };
    expect(plan(job('a'), live, mode, replace).action).toBe('replace');
    expect(plan(job('a'), live, mode, remembering).action).toBe('noop');

    const changed = job('a');
    changed.spec.template.spec.containers[0].args = ['a'];
    const { action, predicted } = plan(changed, live, mode, remembering);
    expect([action, predicted.spec.template.spec.containers[0].image]).toEqual(['replace', 'mirror/web:1']);
  });

  it.each(MODES)('is a field that a feature gate drops, in %s', (mode) => {
    const engine = createEngine({ kubernetesVersion: '1.29' });
    const manifest = job('a');
    manifest.spec.template.spec.hostUsers = false;
    const live = withMetadata(engine.plan(manifest, undefined, mode, us).predicted, { uid: 'a' });
    expect(engine.plan(manifest, live, mode, replace)).toMatchObject({
      action: 'noop',
      report: { warnings: [{ code: 'feature-gate' }] },
    });
    // Without a version, our entry shows that the field was sent and not stored.
    expect(plan(manifest, live, mode, replace).action).toBe('update');
  });
});

describe.each([
  { annotations: { 'helm.sh/resource-policy': 'keep' } },
  { annotations: { 'helm.sh/resource-policy': ' Keep ' } },
  { annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } },
  { labels: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } },
  { annotations: { 'argocd.argoproj.io/sync-options': 'Validate=false, Prune=false' } },
  { annotations: { 'argocd.argoproj.io/sync-options': 'Delete=false' } },
])('the keep mark %j', (mark) => {
  const manifest = secret('a', { a: '1' });
  const live = liveAfter([manifest, 'us'], [object('v1', 'Secret', 'a', {}, mark), 'them']);

  it('leaves a removal as noop, and blocks a replace', () => {
    for (const step of [plan(null, live, 'owned', allowed), ...pruned([], [live], allowed)])
      expect(step).toMatchObject({ action: 'noop', report: { warnings: [{ code: 'keep-mark' }] } });
    expect(plan({ ...manifest, type: 'example.com/a' }, live, 'owned', allowed).reason).toBe('protected');
  });

  it('protects the Namespace around it', () => {
    const around = ours(namespace('default', { labels: { a: 'b' } }));
    expect(outcomes(pruned([], [live, around], allowed))).toEqual({ a: 'noop', default: 'protected' });
  });

  it('stays in strict, unless we alone wrote it', () => {
    expect(plan(manifest, live, 'strict', us).action).toBe('noop');
    expect(plan(manifest, ours(withMetadata(manifest, mark)), 'strict', us).action).toBe('update');
  });
});

describe('prune', () => {
  it.each([
    claim('a'),
    volume('/a'),
    labelled,
    widgets,
    statefulSet('a', { policy: { whenDeleted: 'Delete' } }),
  ])('deletes a $kind only with allowDataLoss, though it may be removed by name', (manifest) => {
    const live = ours(manifest);
    expect(pruned([], [live]).map(outcome)).toEqual(['protected']);
    expect(pruned([], [live], { allowDataLoss: true }).map(outcome)).toEqual(['delete']);
    expect(plan(null, live, 'owned', us).action).toBe('delete');
  });

  it('deletes a StatefulSet that leaves its claims', () => {
    expect(pruned([], [ours(statefulSet('a'))]).map(outcome)).toEqual(['delete']);
  });

  it("names the others' objects that a Namespace holds", () => {
    const [step] = pruned([], [ours(labelled), theirs(configMap('theirs', { a: '1' }, { namespace: 'a' }))]);
    expect(step.message).toContain('ConfigMap "a/theirs"');
  });

  it('does not delete a Namespace around a claim that is itself protected', () => {
    const live = [ours(labelled), ours(claim('data', '1Gi', { namespace: 'a' }))];
    const each = ({ kind }) => ({ allowDataLoss: kind === 'Namespace' });
    expect(outcomes(pruned([], live, { each }))).toEqual({ a: 'protected', data: 'protected' });
  });

  it('neither prunes nor replaces the owner of a claim, however distant', () => {
    const top = withUid(ours(job('top')));
    const middle = withUid(ownedBy(top, theirs(configMap('middle', { a: '1' })), true));
    const live = [top, middle, ownedBy(middle, theirs(claim('data')))];
    for (const desired of [[], [job('top', 'web:2')]]) {
      expect(pruned(desired, live, replace)).toMatchObject([
        { reason: 'protected', message: expect.stringContaining('PersistentVolumeClaim "default/data"') },
      ]);
      expect(pruned(desired, live, allowed)[0].requests).toBeDefined();
    }
  });

  it('does not delete the owner of a wanted object', () => {
    const owner = withUid(ours(configMap('owner', { a: '1' })));
    const child = configMap('child', { a: '1' });
    expect(outcomes(pruned([child], [owner, ownedBy(owner, ours(child))]))).toEqual({
      child: 'noop',
      owner: 'invalid',
    });
  });

  it('is not held up by a keep mark that a controller copied', () => {
    const parent = withUid(ours(deployment('web')));
    const annotations = { 'helm.sh/resource-policy': 'keep' };
    const copy = ownedBy(parent, object('apps/v1', 'ReplicaSet', 'web-1', {}, { annotations }), true);
    expect(outcomes(pruned([], [parent, copy]))).toEqual({ web: 'delete' });
  });

  it('never deletes what a manifest without a namespace may have meant', () => {
    const real = ours(claim('data', '1Gi', { namespace: 'a' }));
    const forgetful = claim('data', '1Gi', { namespace: undefined });
    for (const live of [[real], [real, ours(claim('data'))], [real, ours(labelled)]])
      expect(pruned([forgetful], live, allowed).map(outcome)).not.toContain('delete');
    expect(pruned([forgetful], [real], { ...allowed, namespace: 'b' }).map(outcome)).toEqual([
      'create',
      'delete',
    ]);
  });

  it('does not delete a wanted object that was also listed under another group', () => {
    const manifest = object('v1', 'Event', 'a', { involvedObject: { namespace: 'default' }, reason: 'A' });
    const alias = { apiVersion: 'events.k8s.io/v1', kind: 'Event', metadata: ours(manifest).metadata };
    expect(pruned([manifest], [ours(manifest), alias]).map(outcome)).toEqual(['noop']);
  });
});

it.each([
  {},
  { metadata: {} },
  { apiVersion: 'v1', kind: 'ConfigMap' },
  Promise.resolve(configMap('a')),
  { default: configMap('a') },
])('the manifest %j is refused rather than planned as an empty one', (manifest) => {
  expect(() => plan(manifest, ours(configMap('a', { a: '1' })), 'owned', us)).toThrow(/has no name|is empty/);
});

describe('strict', () => {
  const manifest = (metadata) => configMap('a', { a: '1' }, metadata);
  const owner = (uid) => ({ apiVersion: 'v1', kind: 'Secret', name: uid, uid });

  it.each([
    ['finalizers', 'example.com/ours', 'example.com/theirs'],
    ['ownerReferences', owner('ours'), owner('theirs')],
  ])('removes only our own %s', (name, mine, other) => {
    const live = liveAfter(
      [manifest({ [name]: [mine] }), 'us'],
      [configMap('a', undefined, { [name]: [other] }), 'them'],
    );
    expect(plan(manifest({ [name]: [mine] }), live, 'strict', us).action).toBe('noop');
    const { predicted } = plan(manifest({ [name]: [] }), live, 'strict', us);
    expect(predicted.metadata[name]).toEqual([other]);
    expect(plan(manifest({ [name]: [] }), predicted, 'strict', us).action).toBe('noop');
  });

  it('does not come to own a finalizer that admission added', () => {
    const live = withMetadata(ours(manifest()), { finalizers: ['example.com/injected'] });
    const changed = configMap('a', { a: '2' }, { finalizers: [] });
    const { predicted } = plan(changed, live, 'strict', us);
    expect(predicted.metadata.finalizers).toEqual(['example.com/injected']);
    expect(plan(changed, predicted, 'strict', us).action).toBe('noop');
  });
});

it('a manifest that was exported from a terminating object does not create one', () => {
  const marks = { deletionTimestamp: '2030-01-01T00:00:00Z', deletionGracePeriodSeconds: 0 };
  const [{ metadata }] = bodies(plan(configMap('a', {}, marks), undefined, 'owned', us));
  expect(metadata).toEqual({ name: 'a', namespace: 'default', resourceVersion: '1' });
});
