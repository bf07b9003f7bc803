import fc from 'fast-check';
import { createEngine, diff, diffAll } from 'kube-drift';
import { secretFields } from 'kube-drift/rules';
import { describe, expect, it } from 'vitest';
import { objectOf, versionOf, widget, widgetCrd } from '../support/custom.js';
import { applied, configMap, deployment, managed, object, secret } from '../support/objects.js';
import { changesOf, errorOf, warningsOf } from '../support/outcome.js';
import { forAll } from '../support/property.js';
import { OURS } from '../support/modes.js';
import { anyMode, SEEDS } from '../support/seeds.js';

const named = (name, value = '1', metadata = {}) => configMap({ a: value }, { name, ...metadata });
const identity = (name, namespace = 'default') => ({ apiVersion: 'v1', kind: 'ConfigMap', name, namespace });
const list = (kind, ...items) => ({ apiVersion: 'v1', kind, metadata: { resourceVersion: '' }, items });
const names = (resources) => resources.map(({ name }) => name);
const reported = (set) => set.reports.map(({ resource }) => resource.name);

describe('diffAll', () => {
  it('reports each manifest in order, with what is missing and what is orphaned', () => {
    const desired = [named('same'), named('changed'), named('missing')];
    const live = [named('orphan'), named('changed', '2'), named('same')];
    expect(diffAll(desired, live, 'strict')).toStrictEqual({
      drifted: true,
      reports: [
        diff(desired[0], live[2], 'strict'),
        diff(desired[1], live[1], 'strict'),
        diff(desired[2], null, 'strict'),
        expect.objectContaining({ resource: identity('orphan'), drifted: true }),
      ],
      missing: [identity('missing')],
      orphans: [identity('orphan')],
      errors: [],
    });
  });

  it('is clean for empty sets', () => {
    expect(diffAll([], [], 'owned')).toEqual({
      drifted: false,
      reports: [],
      missing: [],
      orphans: [],
      errors: [],
    });
  });

  it.each([[[]], [[null, {}]], [list('List')]])(
    'takes the release %j beside live objects for an error',
    (empty) => {
      expect(diffAll(empty, [named('orphan')], 'owned')).toMatchObject({
        drifted: true,
        orphans: [identity('orphan')],
        errors: [{ side: 'desired', code: 'invalid-object' }],
      });
    },
  );

  it('takes no object that a controller owns for an orphan', () => {
    const owned = (name, controller) =>
      named(name, '1', {
        ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: 'a', uid: 'u', controller }],
      });
    expect(
      names(diffAll([], [owned('controlled', true), owned('referenced', false)], 'owned').orphans),
    ).toEqual(['referenced']);
  });

  it('passes its options to each pair', () => {
    const set = diffAll([named('a'), named('b')], [named('a', '2'), named('b', '2')], 'owned', {
      ignore: [{ name: 'a', field: '.data' }],
      explain: true,
    });
    expect(set.reports).toMatchObject([{ drifted: false, explained: [] }, { drifted: true }]);
  });

  it('lists a missing object though all of it is ignored', () => {
    expect(names(diffAll([named('a')], [], 'owned', { ignore: [{ field: '.data' }] }).missing)).toEqual([
      'a',
    ]);
  });

  it('equals the single diffs, in whatever order the live objects come', () => {
    const builtIn = SEEDS.filter(
      ({ crds, release, desired }) =>
        !crds.length && release === '1.34' && desired.kind !== 'CustomResourceDefinition',
    );
    const anySet = fc.uniqueArray(fc.constantFrom(...builtIn), {
      selector: ({ desired }) => desired.metadata.name,
      maxLength: 12,
    });
    forAll(
      fc.tuple(anySet, anyMode),
      ([seeds, mode]) => {
        const set = diffAll(
          seeds.map(({ desired }) => desired),
          seeds.map(({ live }) => live).toReversed(),
          mode,
          OURS,
        );
        expect(set).toMatchObject({ missing: [], orphans: [], errors: [] });
        expect(set.reports).toEqual(seeds.map(({ desired, live }) => diff(desired, live, mode, OURS)));
      },
      50,
    );
  });
});

describe('pairing', () => {
  it('tells objects apart by group, kind, namespace and name', () => {
    const live = [
      object('example.com/v1', 'ConfigMap'),
      secret({}),
      named('app', '1', { namespace: 'other' }),
      named('other'),
    ];
    const set = diffAll([named('app')], live, 'owned');
    expect([set.missing, set.orphans.length]).toEqual([[identity('app')], 4]);
  });

  it('puts a manifest without a namespace in the given one, else in default', () => {
    const live = [named('app', '1', { namespace: 'team' }), named('app')];
    const orphans = (options?) =>
      diffAll([named('app', '1', { namespace: undefined })], live, 'owned', options).orphans;
    expect([orphans({ namespace: 'team' }), orphans()]).toEqual([
      [identity('app')],
      [identity('app', 'team')],
    ]);
  });

  it('pairs an object with itself where neither states a namespace', () => {
    const bare = [
      named('app', '1', { namespace: undefined }),
      object('example.com/v1', 'Widget', { metadata: { namespace: undefined } }),
    ];
    for (const options of [{}, { namespace: 'team' }])
      expect(diffAll(bare, bare, 'strict', options)).toMatchObject({
        drifted: false,
        orphans: [],
        errors: [],
      });
  });

  it('discards the namespace of a cluster-scoped kind, known or not', () => {
    for (const [apiVersion, kind] of [
      ['v1', 'Namespace'],
      ['example.com/v1', 'Widget'],
    ]) {
      const make = (namespace) => object(apiVersion, kind, { metadata: { namespace } });
      expect(diffAll([make('team')], [make(undefined)], 'owned', { namespace: 'team' })).toMatchObject({
        drifted: false,
        orphans: [],
      });
    }
  });

  it('flattens Lists and skips empty documents', () => {
    const { metadata, data } = named('c');
    const set = diffAll(
      [null, list('List', named('a'), list('List', named('b'))), {}, undefined, named('c')],
      [list('List', named('a'), named('b')), list('ConfigMapList', { metadata, data }), list('SecretList')],
      'strict',
    );
    expect([reported(set), set.drifted, set.orphans, set.errors]).toEqual([['a', 'b', 'c'], false, [], []]);
  });

  it('takes a kind whose name ends in List for an object', () => {
    const allowList = object('example.com/v1', 'AllowList', { items: ['a'] });
    expect(diffAll([allowList], [{ ...allowList, items: ['b'] }], 'owned').reports.map(changesOf)).toEqual([
      ['replace .items[0]'],
    ]);
  });
});

describe('CRDs in a set', () => {
  const live = widget({ size: 3, note: 'none' });
  const reportOn = (set) => set.reports.find(({ resource }) => resource.kind === 'Widget');

  it('teach the schema, from either side and wherever they stand', () => {
    for (const set of [
      diffAll([widget({}), widgetCrd()], [live], 'strict'),
      diffAll([widget({})], [live, list('List', widgetCrd())], 'strict'),
    ])
      expect(reportOn(set)).toMatchObject({ drifted: false, warnings: [] });
  });

  it("override the engine's, for that call alone", () => {
    const engine = createEngine({ crds: [widgetCrd()] });
    const newer = widgetCrd({
      versions: [versionOf('v1', objectOf({ size: { type: 'integer', default: 9 } }))],
    });
    expect(reportOn(engine.diffAll([newer, widget({})], [live], 'strict')).changes).toMatchObject([
      { desired: 9 },
    ]);
    expect(engine.diffAll([widget({})], [live], 'strict').drifted).toBe(false);
    expect(warningsOf(diff(widget({}), live, 'strict'))).toEqual(['no-schema']);
  });
});

describe('one bad object fails alone', () => {
  const cyclic = named('bad');
  cyclic.data.self = cyclic.data;

  it.each([
    ['text', 'kind: Pod', 'invalid-object'],
    ['no name', configMap({}, { name: undefined }), 'invalid-object'],
    ['no kind', { metadata: { name: 'bad' } }, 'invalid-object'],
    ['a cycle', cyclic, 'cycle'],
    ['a Promise, which is no empty document', Promise.resolve(named('bad')), 'invalid-object'],
    ['a duplicate', named('a', '2'), 'duplicate-resource'],
    ['a duplicate by the default namespace', named('a', '2', { namespace: undefined }), 'duplicate-resource'],
  ])('a manifest: %s', (_name, bad, code) => {
    const set = diffAll([named('a'), bad, named('b')], [named('a'), named('b')], 'owned');
    expect(set).toMatchObject({ drifted: true, errors: [{ side: 'desired', index: 1, code }] });
    expect(reported(set)).toEqual(['a', 'b']);
  });

  it('a duplicate live object', () => {
    expect(diffAll([named('a')], [named('a'), named('a')], 'owned')).toMatchObject({
      reports: [{ drifted: false }],
      orphans: [],
      errors: [{ side: 'live', index: 1, code: 'duplicate-resource' }],
    });
  });

  it('a live object that cannot be compared, which is then neither missing nor an orphan', () => {
    const autoscaler = (version) => object(`autoscaling/${version}`, 'HorizontalPodAutoscaler');
    const set = diffAll(
      [deployment(), autoscaler('v2'), named('a')],
      [managed(named('a'), applied('kubectl', 'data.a')), deployment(), autoscaler('v1')],
      'ssa-merge',
    );
    expect(set).toMatchObject({ missing: [], orphans: [], reports: [{ drifted: false }] });
    expect(set.errors).toMatchObject([
      { side: 'live', index: 1, code: 'missing-managed-fields', resource: { kind: 'Deployment' } },
      { side: 'live', index: 2, code: 'different-versions' },
    ]);
  });

  it('but misuse of the call throws', () => {
    expect(errorOf(() => diffAll([], [], 'merge')).code).toBe('invalid-mode');
    expect(errorOf(() => diffAll([named('a')], undefined, 'owned')).code).toBe('invalid-object');
    expect(errorOf(() => diffAll([named('a')], Promise.resolve([]), 'owned')).code).toBe('invalid-object');
    expect(errorOf(() => diffAll(new Set([named('a')]), [], 'owned')).code).toBe('invalid-object');
    expect(errorOf(() => diffAll([], [], 'owned', { ignore: [{}] })).code).toBe('invalid-ignore-rule');
    expect(errorOf(() => diffAll([], [], 'owned', { lastApplied: named('a') })).code).toBe('invalid-option');
  });
});

describe.each(['diffAll', 'planAll'])('in %s, a secret path is checked against a CRD of the set', (name) => {
  const [crd, before, after] = [widgetCrd(), widget({ colour: 'hunter1' }), widget({ colour: 'hunter2' })];
  const run = (path, desired, live, target = { group: 'example.com', kind: 'Widget' }) =>
    createEngine({ rules: [secretFields(target, path)] })[name](desired, live, 'strict', OURS);

  it.each([
    ['among the manifests', [crd, after], [before]],
    ['among the live objects', [after], [crd, before]],
    ['beside an orphan', [crd], [before]],
  ])('and a misspelt one is refused with the CRD %s', (_, desired, live) => {
    for (const target of [undefined, { kind: 'Widget' }]) {
      expect(errorOf(() => run('.spec.color', desired, live, target))).toMatchObject({
        code: 'invalid-rule',
        message: expect.stringContaining('Widget at .spec.color'),
      });
    }
  });

  it('unless the set has no object of the kind, or the CRD is of another group', () => {
    expect(run('.spec.color', [crd], []).errors).toEqual([]);
    expect(run('.spec.color', [crd, after], [], { group: 'other.com', kind: 'Widget' }).errors).toEqual([]);
  });

  it('and a right one masks', () => {
    const { reports, plans } = run('.spec.colour', [crd, after], [before]);
    const report = (reports ?? plans.map((plan) => plan.report)).at(-1);
    expect(changesOf(report)).toEqual(['replace .spec.colour']);
    expect(JSON.stringify(report)).not.toContain('hunter');
  });
});
