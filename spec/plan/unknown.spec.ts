import fc from 'fast-check';
import { UNKNOWN } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { mapEntries, pathsIn, valueAt, withAt } from '../support/json.js';
import { configMap, deployment, MODES, object, secret, service, widgets } from './manifests.js';
import { bodies, diff, ours, plan, planAll, predict, us, viaJson } from './offline.js';
import { choicesOf, variantOf, variants } from './variants.js';

const PULUMI = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';
const CONTAINER = '.spec.template.spec.containers[name="app"]';
const withContainer = (container) => deployment('a', { container });
const web = withContainer({ env: [{ name: 'A', value: '1' }] });
const data = configMap('a', { x: '1' });
const containerOf = (manifest) => predict(manifest, undefined, 'owned').spec.template.spec.containers[0];

describe.each(MODES)('in %s', (mode) => {
  it.each([
    [
      'a value',
      (x) => withContainer({ env: [{ name: 'A', value: x }] }),
      web,
      `${CONTAINER}.env[name="A"].value`,
      false,
    ],
    ['a name', (x) => configMap(x, { x: '1' }), data, '.metadata.name', true],
    ['a namespace', (x) => configMap('a', { x: '1' }, { namespace: x }), data, '.metadata.namespace', true],
    ['a list key', (x) => withContainer({ env: [{ name: x, value: '1' }] }), web, `${CONTAINER}.env`, false],
    ['a list item', (x) => withContainer({ env: [x] }), web, `${CONTAINER}.env`, false],
    ['a map key', (x) => configMap('a', { [x]: '1' }), data, '.data', false],
    ['a subtree', (x) => ({ ...web, spec: x }), web, '.spec', true],
    ['an immutable field', (x) => withAt(web, ['spec', 'selector'], x), web, '.spec.selector', true],
    ['all metadata', (x) => ({ ...data, metadata: x }), data, '.metadata', true],
    ['stringData', (x) => secret('a', { x }), secret('a', { x: '1' }), '.data.x', false],
  ])('%s may be unknown', (_, manifestWith, earlier, field, mayReplace) => {
    const live = ours(earlier);
    const result = plan(manifestWith(UNKNOWN), live, mode, us);
    expect(result).toMatchObject({ action: 'unknown', mayReplace, report: { drifted: true } });
    expect(result.report.changes).toMatchObject([{ op: 'unknown', field }]);
    expect(diff(manifestWith(UNKNOWN), live, mode, us)).toEqual(result.report);
    expect(plan(manifestWith(PULUMI), live, mode, us)).toEqual(result);
    if (!/subtree|item|immutable|metadata/.test(_)) {
      for (const text of [`x-${UNKNOWN}`, JSON.stringify({ id: PULUMI })]) {
        expect(plan(manifestWith(text), live, mode, us)).toEqual(result);
        expect(plan(manifestWith(text), undefined, mode, us).action).toBe('unknown');
      }
    }
    expect(plan(viaJson(manifestWith(UNKNOWN)), live, mode, us)).toEqual(viaJson(result));
  });

  it.each([UNKNOWN, PULUMI])('the live object may be %s', (live) => {
    expect(diff(web, live, mode).changes).toMatchObject([{ op: 'unknown', path: [] }]);
    expect(predict(web, live, mode)).toMatchObject({ spec: { replicas: 1 }, metadata: { uid: UNKNOWN } });
    expect(plan(web, live, mode, us)).toMatchObject({ action: 'unknown', mayReplace: true });
    expect(plan(null, live, mode, us)).toMatchObject({ action: 'unknown', mayReplace: false });
  });

  it('an ignored unknown keeps nothing waiting but a create', () => {
    const options = { ...us, ignore: [{ field: '.spec.replicas' }] };
    const manifest = deployment('a', { replicas: UNKNOWN, minReadySeconds: 1 });
    expect(
      bodies(plan(manifest, ours(deployment('a', { replicas: 4 })), mode, options))[0].spec.replicas,
    ).toBe(4);
    expect(plan(manifest, undefined, mode, options).action).toBe('unknown');
  });

  it("a prediction's allocations make no plan unknown, and are never sent", () => {
    const ports = [
      { name: 'a', port: 80 },
      { name: 'b', port: 81 },
    ];
    const live = viaJson(predict(service('a', { type: 'NodePort', ports }), undefined, mode, us));
    const edited = predict(
      service('a', { sessionAffinity: 'ClientIP', ports: undefined }),
      live,
      'ssa-merge',
      { fieldManager: 'them' },
    );
    for (const desired of [
      service('a', { type: 'NodePort', ports: [ports[1]] }),
      service('a', { ports }),
      null,
    ]) {
      const { action, requests } = plan(desired, edited, mode, us);
      expect(action).toBe(desired ? 'update' : 'delete');
      expect(JSON.stringify(requests)).not.toContain(UNKNOWN);
    }
  });

  it("an unknown plan's prediction is a live object that is not known either", () => {
    for (const [desired, live] of [
      [web, UNKNOWN],
      [configMap('a', { [UNKNOWN]: '1' })],
      [configMap(UNKNOWN, {})],
    ]) {
      const { predicted } = plan(desired, live, mode, us);
      expect(plan(desired, predicted, mode, us).action).toBe('unknown');
      expect(plan(null, predicted, mode, us).action).toBe('unknown');
    }
  });
});

it('a default that depends on an absent field is unknown if an unknown key may be that field', () => {
  expect(containerOf(withContainer({ image: undefined, [UNKNOWN]: 'web' })).imagePullPolicy).toBe(UNKNOWN);
});

it('a default that depends on an unknown is unknown, and no other', () => {
  expect(containerOf(withContainer({ image: UNKNOWN }))).toMatchObject({
    imagePullPolicy: UNKNOWN,
    terminationMessagePolicy: 'File',
  });
  expect(
    predict(service('a', { type: UNKNOWN, ports: [{ port: UNKNOWN }] }), undefined, 'owned').spec,
  ).toMatchObject({
    ports: [{ protocol: 'TCP', targetPort: UNKNOWN }],
    externalTrafficPolicy: UNKNOWN,
    sessionAffinity: 'None',
  });
  const strategy = { type: UNKNOWN };
  expect(predict(deployment('a', { strategy }), undefined, 'owned').spec.strategy.rollingUpdate).toBe(
    UNKNOWN,
  );
  const containers = [{ name: 'a', image: 'a', resources: { limits: { cpu: UNKNOWN } } }];
  const pod = predict(object('v1', 'Pod', 'a', { spec: { containers } }), undefined, 'owned');
  expect(pod.spec.containers[0].resources.requests).toEqual({ cpu: UNKNOWN });
});

/** The manifest with an unknown at each place in turn, and as each key of its maps. */
function* unknownsIn(manifest) {
  for (const path of pathsIn(manifest)) {
    yield [path, withAt(manifest, path, UNKNOWN)];
    if (!['labels', 'annotations', 'data', 'stringData', 'settings'].includes(path.at(-2))) continue;
    const entry = { [path.at(-1)]: valueAt(manifest, path) };
    const map = {
      ...valueAt(withAt(manifest, path, undefined), path.slice(0, -1)),
      ...mapEntries(entry, ([[, value]]) => [[UNKNOWN, value]]),
    };
    yield [[...path, 'as a key'], withAt(manifest, path.slice(0, -1), map)];
  }
}

function expectNeverInSync(manifest, mode) {
  const live = ours(manifest);
  for (const [path, desired] of unknownsIn(manifest)) {
    const at = `${manifest.kind} ${path.join('.')}`;
    // `stringData` overwrites the same key of `data`.
    if (path[0] === 'data' && path.length === 2 && manifest.stringData?.[path[1]]) continue;
    expect
      .soft(
        diff(desired, live, mode, us).changes.map(({ op }) => op),
        at,
      )
      .toContain('unknown');
    for (const against of [live, undefined, UNKNOWN]) {
      const result = plan(desired, against, mode, us);
      expect.soft(result.action, at).toBe('unknown');
      const texts = JSON.stringify(result).match(/\(kube-drift[^)]*\)/g);
      expect.soft([...new Set(texts)], at).toEqual([UNKNOWN]);
    }
    const predicted = predict(desired, live, mode, us);
    expect.soft(diff(desired, predicted, 'owned').drifted, at).toBe(true);
  }
}

describe('an unknown at any place is never in sync, and is never sent', () => {
  it.each(Object.keys(variants))('in a %s', (kind) => {
    const choices = fc.array(fc.noBias(fc.nat(59)), {
      minLength: choicesOf(kind),
      maxLength: choicesOf(kind),
    });
    const law = (chosen, mode) => expectNeverInSync(variantOf(kind, 'a', chosen), mode);
    fc.assert(fc.property(choices, fc.noBias(fc.constantFrom(...MODES)), law), { seed: 1, numRuns: 6 });
  });

  it('in a CRD that is planned with its custom resource', () => {
    const custom = variantOf('Widget', 'a', []);
    for (const [path, crd] of unknownsIn(widgets)) {
      const { plans, errors } = planAll([crd, custom], [], 'owned', us);
      const ofCrd = plans.find(({ report }) => report.resource.kind !== 'Widget');
      expect.soft([errors, ofCrd?.action], path.join('.')).toEqual([[], 'unknown']);
      expect
        .soft(
          plans
            .flatMap(({ requests = [] }) => requests)
            .filter((request) => /kube-drift/.test(JSON.stringify(request))),
          path.join('.'),
        )
        .toEqual([]);
    }
  });
});
