import { createEngine, DriftError } from 'kube-drift';
import { autoscaledReplicas } from 'kube-drift/rules';
import { describe, expect, it } from 'vitest';
import { LAST_APPLIED, managed, updated } from '../support/objects.js';
import { deployment, edited, hidesNothing, MODES, sifted } from './objects.js';

const HPA = {
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name: 'scaler', namespace: 'shop' },
  spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: 9 },
};
const IGNORED = { changes: [], ignored: ['.spec.replicas'] };
const sized = (replicas, more = {}) =>
  deployment({ metadata: { managedFields: [] }, spec: { replicas, ...more } });
const manifest = deployment({ spec: { replicas: 2 } });
const retargeted = (target) => edited(HPA, ({ spec }) => Object.assign(spec.scaleTargetRef, target));

it.each(MODES)('ignores replicas, and nothing else, in %s', (mode) => {
  const live = sized(5, { minReadySeconds: 9 });
  expect(
    sifted(autoscaledReplicas([HPA]), deployment({ spec: { replicas: 2, minReadySeconds: 3 } }), live, mode),
  ).toEqual({
    changes: ['.spec.minReadySeconds'],
    ignored: ['.spec.replicas'],
  });
});

it('finds autoscalers in lists, typed lists and their items, among empty documents', () => {
  const item = { metadata: HPA.metadata, spec: HPA.spec };
  const typed = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscalerList', items: [item] };
  for (const objects of [HPA, [null, { kind: 'List', items: [HPA] }], typed, typed.items])
    expect(sifted(autoscaledReplicas(objects), manifest, sized(5))).toEqual(IGNORED);
});

it.each([
  ['group', retargeted({ apiVersion: 'example.com/v1' })],
  ['kind', retargeted({ kind: 'StatefulSet' })],
  ['kind, a wildcard', retargeted({ kind: '*' })],
  ['name', retargeted({ name: 'web-2' })],
  ['namespace', { ...HPA, metadata: { name: 'scaler', namespace: 'other' } }],
  ['namespace, unstated', { ...HPA, metadata: { name: 'scaler' } }],
  ['sort of autoscaler', { ...HPA, apiVersion: 'example.com/v1' }],
  ['shape', { ...HPA, spec: { scaleTargetRef: 'web' } }],
])('shows replicas where the autoscaler has another %s', (_, autoscaler) => {
  expect(hidesNothing(autoscaledReplicas([autoscaler]), manifest, sized(5))).toBe(true);
});

it('puts an autoscaler without a namespace where the manifests go', () => {
  const homeless = { ...HPA, metadata: { name: 'scaler' } };
  expect(sifted(autoscaledReplicas([homeless], { namespace: 'shop' }), manifest, sized(5))).toEqual(IGNORED);
  expect(
    sifted(autoscaledReplicas([homeless]), { ...manifest, metadata: { name: 'web' } }, sized(5)),
  ).toEqual(IGNORED);
  expect(hidesNothing(autoscaledReplicas([homeless], { namespace: 'other' }), manifest, sized(5))).toBe(true);
});

it('shows zero on either side, unless the autoscaler may scale to it', () => {
  expect(hidesNothing(autoscaledReplicas([HPA]), manifest, sized(0))).toBe(true);
  expect(hidesNothing(autoscaledReplicas([HPA]), sized(0), sized(5))).toBe(true);
  const toZero = edited(HPA, ({ spec }) => (spec.minReplicas = 0));
  expect(sifted(autoscaledReplicas([toZero]), manifest, sized(0))).toEqual(IGNORED);
});

it('shows a workload that is missing', () => {
  expect(hidesNothing(autoscaledReplicas([HPA]), manifest, undefined)).toBe(true);
});

it("follows a CRD's scale subresource", () => {
  const versions = [{ name: 'v1', subresources: { scale: { specReplicasPath: '.spec.size' } } }];
  const crd = { spec: { group: 'example.com', names: { kind: 'Pool' }, versions } };
  const pool = (size) => ({
    ...deployment(),
    apiVersion: 'example.com/v1',
    kind: 'Pool',
    spec: { size, replicas: size },
  });
  const rule = autoscaledReplicas([crd, retargeted({ apiVersion: 'example.com/v1', kind: 'Pool' })]);
  expect(sifted(rule, pool(1), pool(4))).toEqual({ changes: ['.spec.replicas'], ignored: ['.spec.size'] });
});

it.each(MODES)('keeps the live replicas in a %s plan', (mode) => {
  const engine = createEngine({ rules: [autoscaledReplicas([HPA])] });
  const options = { fieldManager: 'ci' };
  const live = engine.predict(deployment({ spec: { replicas: 5 } }), undefined, 'ssa-merge', options);
  const plan = engine.plan(deployment({ spec: { replicas: 2, paused: true } }), live, mode, options);
  expect(plan.predicted.spec).toMatchObject({ replicas: 5, paused: true });
});

describe('as a chart turns on its autoscaler and drops its replicas', () => {
  const engine = createEngine({ rules: [autoscaledReplicas([HPA])] });
  const options = { fieldManager: 'ci' };
  const before = deployment({ spec: { replicas: 6 } });
  const live = engine.predict(before, undefined, 'ssa-merge', options);

  it.each(MODES)(
    'a %s diff shows that writing the manifest scales to 1, and a plan keeps the count',
    (mode) => {
      expect(engine.diff(deployment(), live, mode, options).changes).toMatchObject([
        { field: '.spec.replicas', live: 6, desired: 1 },
      ]);
      expect(engine.plan(deployment(), live, mode, options).action).toBe('noop');
      const { predicted } = engine.plan(deployment({ spec: { paused: true } }), live, mode, options);
      expect(predicted.spec.replicas).toBe(6);
    },
  );

  it('the count is excused once the autoscaler has written it', () => {
    const scaled = managed(sized(8), {
      ...updated('horizontal-pod-autoscaler', 'spec.replicas'),
      subresource: 'scale',
    });
    expect(engine.diff(deployment(), scaled, 'strict')).toMatchObject({ drifted: false, warnings: [] });
  });

  it('lastApplied or its annotation shows it without managedFields', () => {
    const annotated = deployment({
      metadata: { annotations: { [LAST_APPLIED]: JSON.stringify(before) } },
      spec: { replicas: 8 },
    });
    expect(engine.diff(deployment(), annotated, 'owned').drifted).toBe(true);
    expect(engine.diff(deployment(), sized(8), 'owned', { lastApplied: before }).drifted).toBe(true);
    expect(engine.diff(before, sized(8), 'owned', { lastApplied: before }).drifted).toBe(false);
  });
});

it.each([
  [undefined],
  [null],
  ['hpa.yaml'],
  [[], 'shop'],
  [[], { namespace: 1 }],
  [[], { namspace: 'shop' }],
])('throws for the arguments %j %j', (...given) =>
  expect(() => autoscaledReplicas(...given)).toThrow(DriftError),
);

it('may be given several times', () => {
  const rules = [HPA, retargeted({ name: 'other' })].map((autoscaler) => autoscaledReplicas([autoscaler]));
  expect(createEngine({ rules }).diff(manifest, sized(5), 'owned').drifted).toBe(false);
});
