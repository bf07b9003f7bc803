import { planAll, UNKNOWN } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { bundle, configMap, namespace, object, secret, widget, widgets } from './manifests.js';
import { liveAfter, ours, theirs, us, withMetadata } from './offline.js';

const summary = ({ plans }) =>
  plans.map(({ action, reason, report }) => `${reason ?? action} ${report.resource.kind}`);
const pruning = (desired, live, options = {}) =>
  planAll(desired, live, 'owned', { ...us, prune: true, allowDataLoss: true, ...options });
const kept = configMap('kept', { a: '1' });
const orphan = ours(configMap('orphan', { a: '1' }));

describe('the order', () => {
  it('is Namespaces, CRDs, the rest as given, and removals, with a wait after each CRD', () => {
    const set = pruning(bundle('a'), [orphan]);
    expect(summary(set)).toEqual([
      'create Namespace',
      'create CustomResourceDefinition',
      'create Widget',
      'create Deployment',
      'create Service',
      'delete ConfigMap',
    ]);
    const waits = set.plans.map(({ requests }) => requests[0].waitFor);
    expect(waits).toEqual([undefined, 'established', ...Array(4).fill(undefined)]);
  });

  it('of removals is custom resources, the rest as given, CRDs and Namespaces', () => {
    expect(summary(pruning([], bundle('a').reverse().map(ours)))).toEqual([
      'delete Widget',
      'delete Service',
      'delete Deployment',
      'delete CustomResourceDefinition',
      'delete Namespace',
    ]);
  });
});

describe('pruning', () => {
  it('needs prune: true', () => {
    expect(summary(pruning([], [orphan], { prune: undefined }))).toEqual([]);
  });

  it.each([[[null]], [['', {}]], [[[]]], [{ apiVersion: 'v1', kind: 'List', items: [] }]])(
    'takes only [] for a wish to remove everything, and not %j',
    (rendered) => {
      const { plans, errors } = pruning(rendered, [orphan]);
      expect([plans, errors.map(({ code }) => code)]).toEqual([[], ['invalid-object']]);
      expect(pruning(rendered, []).errors).toEqual([]);
      expect(summary(pruning([], [orphan]))).toEqual(['delete ConfigMap']);
    },
  );

  it("spares others' objects, and those that a controller owns", () => {
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Pod', name: 'a', uid: 'a', controller: true }];
    expect(summary(pruning([], [theirs(kept), withMetadata(orphan, { ownerReferences })]))).toEqual([]);
  });

  it("spares Helm's release records and the default ServiceAccount, though our manager wrote them", () => {
    const record = { ...secret('sh.helm.release.v1.web.v1', { release: 'a' }), type: 'helm.sh/release.v1' };
    const account = object('v1', 'ServiceAccount', 'default', { imagePullSecrets: [{ name: 'a' }] });
    expect(summary(pruning([], [ours(record), ours(account), orphan]))).toEqual(['delete ConfigMap']);
  });

  it.each([
    ['is undefined', undefined],
    ['is undefined in an array', [undefined]],
    ['is undefined in a List', { kind: 'List', items: [undefined] }],
    ['is a List of undefined', { kind: 'List', items: undefined }],
    ['would be refused', configMap('renamed', { a: 1 })],
    ['has a misspelt group and an unknown', object('v2', 'ConfigMap', 'orphan', { data: UNKNOWN })],
    ['has a name built from an unknown', configMap(`web-${UNKNOWN}`, {})],
    ['is no object', 'text'],
    ['is unknown', UNKNOWN],
    ['has no kind', { metadata: { name: 'orphan' } }],
    ['has no name', configMap(undefined, {})],
    ['is a duplicate', kept],
    ['has a misspelt kind', object('v1', 'ConfigMaps', 'orphan')],
    ['has an unknown name', configMap(UNKNOWN, {})],
    ['has an unknown namespace', configMap('orphan', {}, { namespace: UNKNOWN })],
    ['has an unknown kind', object('v1', UNKNOWN, 'orphan')],
    ['has unknown metadata', { ...kept, metadata: UNKNOWN }],
  ])('stops while a manifest %s', (_, manifest) => {
    expect(summary(pruning([kept, null], [orphan]))).toEqual(['create ConfigMap', 'delete ConfigMap']);
    const plans = summary(pruning([kept, manifest], [orphan]));
    expect(plans).toContain('create ConfigMap');
    expect(plans).not.toContain('delete ConfigMap');
  });

  it('says where an undefined manifest is, and takes null for an empty document', () => {
    expect(pruning([kept, [null, undefined]], [orphan]).errors).toMatchObject([
      { side: 'desired', index: 1 },
    ]);
    expect(summary(pruning([kept, [null], { kind: 'List', items: null }], [orphan]))).toContain(
      'delete ConfigMap',
    );
  });

  it('releases nothing while a kind is misspelt', () => {
    const patched = liveAfter([kept, 'them'], [configMap('kept', { b: '1' }), 'us:patch']);
    const misspelt = object('v1', 'ConfigMaps', 'kept', { data: { b: '1' } });
    expect(summary(pruning([misspelt], [patched], { ifExists: 'patch' }))).toEqual(['invalid ConfigMaps']);
  });

  it('spares just the Namespaces that hold something, among many manifests', () => {
    const live = ['a', 'b', 'c'].map((name) => ours(namespace(name, { labels: { a: 'b' } })));
    const wanted = ['a', 'a', 'c', 'a'].map((at, index) => configMap(`n${index}`, {}, { namespace: at }));
    expect(summary(pruning(wanted, live)).slice(4)).toEqual([
      'invalid Namespace',
      'delete Namespace',
      'invalid Namespace',
    ]);
  });

  it('deletes no Namespace that holds something wanted, and takes the CRD of a wanted kind for no orphan', () => {
    const inside = widget('a', { color: 'red' }, { namespace: 'a' });
    const live = [namespace('a', { labels: { a: 'b' } }), widgets, inside].map(ours);
    expect(summary(pruning([inside], live))).toEqual(['noop Widget', 'invalid Namespace']);
  });

  it('releases what we patched, and deletes nothing', () => {
    const patched = liveAfter([kept, 'them'], [configMap('kept', { b: '1' }), 'us:patch']);
    expect(summary(pruning([], [orphan, patched], { ifExists: 'patch' }))).toEqual(['release ConfigMap']);
  });
});

it('a CRD is not replaced while that would delete a wanted object', () => {
  const inside = widget('a', { color: 'red' });
  const established = { ...ours(widgets), status: { conditions: [{ type: 'Established', status: 'True' }] } };
  const rescoped = { ...widgets, spec: { ...widgets.spec, scope: 'Cluster' } };
  const replacing = (live) => summary(pruning([rescoped, inside], live, { replace: true }));
  expect(replacing([established])).toEqual(['replace CustomResourceDefinition', 'create Widget']);
  expect(replacing([established, ours(inside)])[0]).toBe('immutable CustomResourceDefinition');
  const behindNew = pruning(
    [rescoped, widget('new', { color: 'red' }), inside],
    [established, ours(inside)],
    { replace: true },
  );
  expect(summary(behindNew)[0]).toBe('immutable CustomResourceDefinition');
});

it('a bad manifest fails alone', () => {
  const set = planAll([{ kind: 'ConfigMap' }, kept], [], 'owned', us);
  expect(set.errors).toMatchObject([{ side: 'desired', index: 0, code: 'invalid-object' }]);
  expect(summary(set)).toEqual(['create ConfigMap']);
});

it('an unknown live set makes each plan unknown', () => {
  expect(pruning(bundle('a'), UNKNOWN).plans.map(({ action }) => action)).toEqual(Array(5).fill('unknown'));
});
