import fc from 'fast-check';
import { createEngine, diff, diffAll } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { objectOf, versionOf, widget, widgetCrd } from '../support/custom.js';
import { base64, configMap, deployment, managed, secret, updated } from '../support/objects.js';
import { changesOf, lines, warningsOf } from '../support/outcome.js';
import { forAll } from '../support/property.js';

const sifted = (desired, live, ...fields) => {
  const report = diff(desired, live, 'strict', { ignore: fields.map((field) => ({ field })) });
  return [changesOf(report), lines(report.ignored)];
};

it('a field of an ignore rule may be spelt as the manifest spells it', () => {
  const desired = secret({ stringData: { pin: 'one', user: 'one' } });
  const live = secret({ data: { pin: base64('two'), user: base64('two') } });
  expect(sifted(desired, live, '.stringData.pin')).toEqual([['replace .data.user'], ['replace .data.pin']]);
  expect(sifted(desired, secret({}), '.stringData.pin')).toEqual([['add .data.user'], ['add .data.pin']]);
  expect(sifted(desired, live, '.stringData')[0]).toEqual([]);
});

describe('a selector in a list without keys', () => {
  const LIST = '.spec.template.spec.tolerations';
  const tolerating = (...keys) =>
    deployment({ pod: { tolerations: keys.map((key) => ({ key, operator: 'Exists' })) } });
  const spot = `${LIST}[key="spot"]`;

  it('ignores its item where another takes the same position', () => {
    expect(sifted(tolerating('gpu'), tolerating('spot'), spot)).toEqual([
      [`add ${LIST}[0]`],
      [`remove ${LIST}[0]`],
    ]);
    expect(sifted(tolerating('spot'), tolerating('gpu'), spot)).toEqual([
      [`remove ${LIST}[0]`],
      [`add ${LIST}[0]`],
    ]);
  });

  it('leaves the edit of any other item as it is', () => {
    expect(sifted(tolerating('gpu'), tolerating('tpu'), spot, `${LIST}[1]`)).toEqual([
      [`replace ${LIST}[0].key`],
      [],
    ]);
  });

  it('gives drift exactly if the lists differ without its items', () => {
    const keys = fc.shuffledSubarray(['a', 'b', 'c']);
    forAll(fc.tuple(keys, keys, fc.nat(3)), ([stated, held, at]) => {
      const [changes] = sifted(tolerating(...stated), tolerating(...held.toSpliced(at, 0, 'spot')), spot);
      expect(changes.length > 0).toBe(stated.join() !== held.join());
    });
  });
});

describe('a field that the named kind cannot have', () => {
  const warnings = (rule, object = deployment()) =>
    warningsOf(diff(object, object, 'strict', { ignore: [rule] }));

  it.each([
    '.spec.replica',
    '.spec.template.spec.containers.image',
    '.spec.template.spec.containers[nme="app"]',
  ])('gets a warning: %s', (field) => {
    expect(warnings({ kind: 'Deployment', field })).toEqual(['invalid-ignore-rule']);
    const engine = createEngine({ ignore: [{ kind: 'Deployment', field }] });
    expect(engine.diff(deployment(), null, 'owned').warnings[0].message).toContain(field);
  });

  it('gets none where the rule is about other objects, or the field may exist', () => {
    const field = '.spec.replica';
    for (const scope of [
      {},
      { kind: 'Job' },
      { kind: 'Deployment', group: 'example.com' },
      { kind: 'Deployment', name: 'other' },
    ])
      expect(warnings({ ...scope, field })).toEqual([]);
    expect(warnings({ kind: 'Deployment', field: '.metadata.annotations.example.com/*' })).toEqual([]);
    expect(warnings({ kind: 'Widget', field }, widget({}))).toEqual(['no-schema']);
  });
});

describe('a rule without a kind, or with a wrong one', () => {
  const scaled = (replicas) => deployment({ spec: { replicas } });
  /** The warnings for an object in sync and for a drifted one, with the rule in the call and in the engine. */
  function warned(rule, crds = []) {
    const [ofCall, ofEngine] = [
      (live) => createEngine({ crds }).diff(scaled(1), live, 'strict', { ignore: [rule] }),
      (live) => createEngine({ crds, ignore: [rule] }).diff(scaled(1), live, 'strict'),
    ].map((run) =>
      [scaled(1), scaled(2)].map((live) => warningsOf(run(live)).includes('invalid-ignore-rule')),
    );
    expect(ofCall).toEqual(ofEngine);
    return ofCall;
  }

  it.each([
    { field: '.spec.replcas' },
    { field: '.spec.Replicas' },
    { field: '.sepc.replicas' },
    { field: '$.spec.replicas' },
    { field: '.metadata.label.team' },
    { field: '.metadata.notes' },
    { field: 'spec/replicas' },
    { field: '..image' },
    { field: '.spec.**.image' },
    { field: '.metadata.annotations."example.com/id"' },
    { field: '.metadata.annotations.example\\.com/id' },
    { field: '.spec.template.spec.containers.0.image' },
    { field: '.metadata', name: 'ap*' },
    { field: '.metadata', namespace: '*' },
    { field: '.spec.template.spec.container[*].image' },
    { field: '.spec.template.spec.containers.image' },
    { field: '.spec.template.spec.containers[nme="app"].image' },
    ...['deployment', 'deployments', 'Deployments', 'Deploymnet', '*'].map((kind) => ({
      kind,
      manager: 'a',
    })),
    ...['apps/v1', 'extensions', ''].map((group) => ({ kind: 'Deployment', group, field: '.spec' })),
  ])('gets a warning: %j', (rule) => expect(warned(rule)).toEqual([true, true]));

  it.each([
    { field: '.data.key' },
    { field: '.metadata', name: 'other-*' },
    { field: '.spec.issuerRef.name' },
    { field: '.spec.templateRef' },
    { field: '.spec.template.spec.containerConcurrency' },
    { field: '.spec.replcas', name: 'other' },
    { field: '.spec.replcas', group: 'example.com' },
    { field: '.spec', kind: 'DeploymentConfig' },
    { field: '.spec', kind: 'Deployments', group: 'example.com' },
    { field: '.spec', kind: 'service' },
  ])('gets none if it may be about another object: %j', (rule) =>
    expect(warned(rule)).toEqual([false, false]),
  );

  it('gets one only beside a change, if a custom resource may well have the name', () => {
    expect(warned({ field: '.spec.replica' })).toEqual([false, true]);
  });

  it('gets none if a CRD has the field or the kind, in the engine or in the set', () => {
    const crd = widgetCrd({ versions: [versionOf('v1', objectOf({ replcas: { type: 'integer' } }))] });
    expect(warned({ field: '.spec.replcas' }, [crd])).toEqual([false, false]);
    const { diffAll } = createEngine({ ignore: [{ field: '.spec.replcas' }] });
    const inSet = (...more) => warningsOf(diffAll([scaled(1), ...more], [scaled(1)], 'strict').reports[0]);
    expect([inSet(), inSet(crd), inSet()]).toEqual([['invalid-ignore-rule'], [], ['invalid-ignore-rule']]);
    crd.spec.names.kind = 'Deployments';
    expect(warned({ kind: 'Deployments', field: '.spec' }, [crd])).toEqual([false, false]);
  });
});

describe('many rules and managers', () => {
  const numbers = Array.from({ length: 100 }, (_, at) => at);

  it('each object of a set gets the rules that a single diff would select', () => {
    const scope = fc.record(
      {
        kind: fc.constantFrom('ConfigMap', 'Secret'),
        name: fc.constantFrom('a', 'b'),
        namespace: fc.constantFrom('a', 'b'),
      },
      { requiredKeys: [] },
    );
    const objects = (value) =>
      ['a', 'b'].flatMap((name) =>
        ['a', 'b'].map((namespace) =>
          configMap(Object.fromEntries(numbers.map((at) => [`k${at}`, value])), { name, namespace }),
        ),
      );
    const [desired, live] = [objects('1'), objects('2')];
    forAll(
      fc.array(scope, { minLength: 50, maxLength: 60 }),
      (scopes) => {
        const ignore = scopes.map((each, at) => ({ ...each, field: `.data.k${at}` }));
        expect(diffAll(desired, live, 'strict', { ignore }).reports).toEqual(
          desired.map((manifest, at) => diff(manifest, live[at], 'strict', { ignore })),
        );
      },
      10,
    );
  });

  it('each change names its own manager', () => {
    const data = (value) => Object.fromEntries(numbers.map((at) => [`k${at}`, value]));
    const live = managed(configMap(data('1')), ...numbers.map((at) => updated(`k${at}`, `data.k${at}`)));
    const { changes } = diff(configMap(data('2')), live, 'strict');
    expect(changes.map(({ managers }) => managers.map(({ name }) => name))).toEqual(
      changes.map(({ path }) => [path[1]]),
    );
    expect(changes).toHaveLength(100);
    const { conflicts } = diff(configMap(data('2')), live, 'ssa-merge');
    expect(conflicts.map(({ manager, field }) => [manager, field])).toEqual(
      changes.map(({ path, field }) => [path[1], field]),
    );
  });
});
