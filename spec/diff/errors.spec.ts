import { createEngine, diff, DriftError, normalize, predict } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { configMap, deployment, object } from '../support/objects.js';
import { changesOf, errorOf } from '../support/outcome.js';

const map = configMap();
const against = (live, options?) => () => diff(map, live, 'strict', options);
const autoscaler = (version) =>
  object(`autoscaling/${version}`, 'HorizontalPodAutoscaler', { spec: { maxReplicas: 2 } });
const cyclic = configMap();
cyclic.data.self = cyclic.data;

describe('misuse throws a DriftError with a code, a path and the remedy', () => {
  it.each([
    ['a wrong mode', () => diff(map, map, 'merge'), 'invalid-mode', [], /'strict', 'owned', 'ssa-merge'/],
    ['no mode', () => predict(map, map), 'invalid-mode', [], /'strict'/],
    ['YAML text', () => diff('kind: Pod', map, 'strict'), 'invalid-object', [], /Parse/],
    ['an array', () => diff([map], map, 'strict'), 'invalid-object', [], /diffAll/],
    ['no manifest', () => normalize(undefined), 'invalid-object', [], /object/],
    ['a live object that is false', against(false), 'invalid-object', [], /object/],
    ['no kind', () => normalize({ apiVersion: 'v1' }), 'invalid-object', ['kind'], /kind/],
    [
      'a name that is a number',
      () => normalize(configMap({}, { name: 1 })),
      'invalid-object',
      ['metadata', 'name'],
      /quotes/,
    ],
    ['NaN', () => diff(configMap({ a: NaN }), map, 'strict'), 'invalid-object', ['data', 'a'], /quotes/],
    [
      'a function',
      () => diff(configMap({ a: () => 'a' }), map, 'strict'),
      'invalid-object',
      ['data', 'a'],
      /data/,
    ],
    ['a Map', () => diff(configMap(new Map([['a', 'b']])), map, 'owned'), 'invalid-object', ['data'], /data/],
    ['a Promise as the live object', against(Promise.resolve(map)), 'invalid-object', [], /./],
    ['a cycle', () => diff(cyclic, map, 'strict'), 'cycle', ['data', 'self'], /toJson/],
    [
      'another name',
      against(configMap({}, { name: 'other' })),
      'different-resources',
      ['metadata', 'name'],
      /diffAll/,
    ],
    [
      'another namespace',
      against(configMap({}, { namespace: 'other' })),
      'different-resources',
      ['metadata', 'namespace'],
      /diffAll/,
    ],
    ['another kind', against(object('v1', 'Secret')), 'different-resources', ['kind'], /diffAll/],
    [
      'another group',
      against(object('example.com/v1', 'ConfigMap')),
      'different-resources',
      ['apiVersion'],
      /diffAll/,
    ],
    [
      'a version that is converted',
      () => diff(autoscaler('v2'), autoscaler('v1'), 'owned'),
      'different-versions',
      ['apiVersion'],
      /Fetch it as autoscaling\/v2/,
    ],
    ['a misspelt option', against(map, { fieldmanager: 'a' }), 'invalid-option', [], /fieldManager/],
    [
      'an option of the wrong type',
      against(map, { revealSecrets: 'false' }),
      'invalid-option',
      [],
      /true or false/,
    ],
    ['a release as a number', () => createEngine({ kubernetesVersion: 1.3 }), 'invalid-option', [], /1\.34/],
    [
      'a CRD that is none',
      () => createEngine({ crds: [map] }),
      'invalid-schema',
      [],
      /CustomResourceDefinition/,
    ],
    [
      'an OpenAPI v2 document',
      () => createEngine({ openapi: { swagger: '2.0' } }),
      'invalid-schema',
      [],
      /openapi\/v3/,
    ],
  ])('%s', (_name, call, code, path, remedy) => {
    const error = errorOf(call);
    expect(error).toBeInstanceOf(Error);
    expect(error).toMatchObject({ name: DriftError.name, code, path, remedy: expect.stringMatching(remedy) });
    expect(error.message).toContain(error.remedy);
  });

  it('a Status or a List in place of the live object', () => {
    for (const kind of ['Status', 'ConfigMapList'])
      expect(errorOf(against({ apiVersion: 'v1', kind, metadata: {} })).code).toBe('different-resources');
  });
});

describe('identity', () => {
  const anywhere = configMap({}, { namespace: undefined });
  const inTeam = configMap({}, { namespace: 'team' });

  it('takes an omitted namespace from the option, else from live', () => {
    expect(diff(anywhere, inTeam, 'strict')).toMatchObject({
      drifted: false,
      resource: { namespace: 'team' },
    });
    expect(diff(anywhere, null, 'strict', { namespace: 'team' }).resource.namespace).toBe('team');
    expect(diff(inTeam, inTeam, 'strict', { namespace: 'other' }).resource.namespace).toBe('team');
    expect(errorOf(() => diff(anywhere, inTeam, 'strict', { namespace: 'other' })).code).toBe(
      'different-resources',
    );
  });

  it("discards a cluster-scoped kind's namespace", () => {
    const role = (namespace) =>
      object('rbac.authorization.k8s.io/v1', 'ClusterRole', { metadata: { namespace } });
    const report = diff(role('team'), role(undefined), 'strict', { namespace: 'other' });
    expect([report.drifted, report.resource.namespace]).toEqual([false, undefined]);
    expect(normalize(role('team')).metadata).toEqual({ name: 'app' });
  });

  it('takes a live list item without kind and apiVersion', () => {
    const { metadata, spec } = deployment({ spec: { replicas: 2 } });
    expect(changesOf(diff(deployment(), { metadata, spec }, 'strict'))).toEqual(['replace .spec.replicas']);
  });

  it('compares two versions that the server converts by relabelling', () => {
    const group = (version, driverName) =>
      object(`storage.k8s.io/${version}`, 'VolumeAttributesClass', { driverName });
    expect(changesOf(diff(group('v1', 'a'), group('v1beta1', 'a'), 'strict'))).toEqual([]);
    expect(changesOf(diff(group('v1', 'a'), group('v1beta1', 'b'), 'strict'))).toEqual([
      'replace .driverName',
    ]);
  });
});

it('takes class instances, Dates and undefined members as the JSON that they stand for', () => {
  class Model {}
  const lease = (renewTime) =>
    object('coordination.k8s.io/v1', 'Lease', {
      spec: Object.assign(new Model(), { renewTime, holderIdentity: undefined }),
    });
  const live = JSON.parse(JSON.stringify(lease('2024-05-01T10:00:00.000000Z')));
  expect(changesOf(diff(lease(new Date('2024-05-01T10:00:00Z')), live, 'strict'))).toEqual([]);
  expect(changesOf(diff(lease(new Date('2024-05-01T11:00:00Z')), lease(new Date(0)), 'owned'))).toEqual([
    'replace .spec.renewTime',
  ]);
});

it("a client's response, error or blank model is never in sync", () => {
  const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'a' } };
  class V1ServiceAccount {}
  const blanks = [new V1ServiceAccount(), { metadata: {} }];
  for (const live of [{ body: account }, { code: 404, message: 'not found' }, { items: [] }, ...blanks])
    expect(errorOf(() => diff(account, live, 'owned')).code).toBe('invalid-object');
  for (const manifest of blanks)
    expect(errorOf(() => diff(manifest, account, 'owned')).code).toBe('invalid-object');
});
