import { createEngine, diff, predict, UNKNOWN } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { widget } from '../support/custom.js';
import { OURS } from '../support/modes.js';
import {
  base64,
  configMap,
  deployment,
  env,
  managed,
  object,
  pod,
  secret,
  updated,
} from '../support/objects.js';
import { changesOf, warningsOf } from '../support/outcome.js';
import { SEEDS } from '../support/seeds.js';

describe('strict without managedFields', () => {
  const ingress = (spec) => object('networking.k8s.io/v1', 'Ingress', { metadata: { uid: 'a' }, spec });
  const classed = ingress({ ingressClassName: 'public' });

  it("names each field that it takes for Kubernetes' own", () => {
    for (const [desired, live, field] of [
      [ingress({}), classed, '.spec.ingressClassName'],
      [ingress({}), managed(classed), '.spec.ingressClassName'],
      [pod(), pod({ pod: { nodeName: 'a' } }), '.spec.nodeName'],
    ])
      expect(diff(desired, live, 'strict')).toMatchObject({
        drifted: false,
        warnings: [{ code: 'no-managed-fields', message: expect.stringContaining(field) }],
      });
  });

  it('is silent where no answer rests on them', () => {
    expect(diff(classed, classed, 'strict').warnings).toEqual([]);
    expect(diff(ingress({}), classed, 'owned').warnings).toEqual([]);
    expect(diff(ingress({}), managed(classed, updated('someone', 'spec.rules')), 'strict').warnings).toEqual(
      [],
    );
  });
});

describe('owned without a record of the last write', () => {
  it.each([
    ['a key', configMap({ a: '1' }), configMap({ a: '1', b: '2' })],
    [
      'a key of stringData',
      secret({ stringData: { a: '1' } }),
      secret({ data: { a: base64('1'), b: base64('2') } }),
    ],
    ['the last label', configMap(), configMap({}, { labels: { a: 'b' } })],
    ['a label', configMap({}, { labels: { a: 'b' } }), configMap({}, { labels: { a: 'b', c: 'd' } })],
    [
      'an item',
      deployment({ container: { env: env('A') } }),
      deployment({ container: { env: env('A', 'B') } }),
    ],
    [
      "a Pod's item",
      pod({ pod: { volumes: [{ name: 'a' }] } }),
      pod({ pod: { volumes: [{ name: 'a' }, { name: 'b' }] } }),
    ],
    ['a map', deployment(), deployment({ pod: { nodeSelector: { disk: 'ssd' } } })],
    ['a list', deployment(), deployment({ container: { env: env('A') } })],
    [
      'a list, left as null',
      deployment({ container: { env: null } }),
      deployment({ container: { env: env('A') } }),
    ],
    ['a probe', deployment(), deployment({ container: { livenessProbe: { tcpSocket: { port: 80 } } } })],
    [
      'a field of a struct',
      deployment({ container: { securityContext: { runAsUser: 1 } } }),
      deployment({ container: { securityContext: { runAsUser: 1, privileged: true } } }),
    ],
    ['a field that has a default', deployment(), deployment({ pod: { dnsPolicy: 'Default' } })],
    ["a Pod's requests", pod(), pod({ container: { resources: { requests: { cpu: '1' } } } })],
    ['a top-level field', secret({}), secret({ immutable: true })],
  ])('warns where %s may have been dropped', (_name, desired, live) => {
    expect(diff(desired, live, 'owned')).toMatchObject({
      drifted: false,
      warnings: [{ code: 'no-last-applied' }],
    });
    for (const known of [{ lastApplied: desired }, { lastApplied: null }, OURS])
      expect(warningsOf(diff(desired, live, 'owned', known))).not.toContain('no-last-applied');
  });

  it('warns of the old item where one is renamed', () => {
    const [desired, live] = ['A', 'B'].map((name) => deployment({ container: { env: env(name) } }));
    expect(warningsOf(diff(desired, live, 'owned'))).toEqual(['no-last-applied']);
  });

  it('does not warn of a node port, or of requests that are the limits', () => {
    const service = (port) =>
      object('v1', 'Service', { spec: { type: 'NodePort', ports: [{ port: 80, ...port }] } });
    expect(diff(service(), service({ nodePort: 30080 }), 'owned').warnings).toEqual([]);
    const limits = { cpu: '1' };
    const [stated, stored] = [{ limits }, { limits, requests: limits }].map((resources) =>
      pod({ container: { resources } }),
    );
    expect(diff(stated, stored, 'owned').warnings).toEqual([]);
  });

  it("does not warn of defaults, or of what Kubernetes wrote into a server's object", () => {
    const settled = SEEDS.filter(
      ({ crds, desired, live }) => !crds.length && !diff(desired, live, 'strict').drifted,
    );
    expect(settled.length).toBeGreaterThan(10);
    const warned = settled.filter(({ desired, live }) =>
      warningsOf(diff(desired, live, 'owned')).includes('no-last-applied'),
    );
    expect(warned.map(({ desired }) => desired)).toEqual([]);
    expect(warningsOf(diff(widget({}), { ...widget({}), status: { a: 1 } }, 'owned'))).toEqual(['no-schema']);
  });
});

it('a Map as stringData is refused, and not read as empty', () => {
  const desired = secret({ stringData: new Map([['pin', 'two']]) });
  expect(() => diff(desired, secret({ data: { pin: base64('one') } }), 'owned')).toThrow('A Map');
});

it("a hand-written Secret's stringData overrides its data", () => {
  const data = { pin: base64('one') };
  expect(changesOf(diff(secret({ data }), secret({ data, stringData: { pin: 'two' } }), 'owned'))).toEqual([
    'replace .data.pin',
  ]);
});

it('strict shows a label key that a new Pod would join to its selector, and the live one has not', () => {
  const term = { topologyKey: 'zone', labelSelector: {}, matchLabelKeys: ['tier'] };
  const spreading = (labels) =>
    pod({
      metadata: { labels },
      pod: { topologySpreadConstraints: [{ ...term, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }] },
    });
  const labelled = spreading({ tier: 'web' });
  const changes = (kubernetesVersion) => {
    const created = JSON.parse(
      JSON.stringify(predict(spreading(undefined)))
        .replace(`"priority":"${UNKNOWN}"`, '"priority":0')
        .replaceAll(`"name":"${UNKNOWN}"`, '"name":"kube-api-access-bcdfg"'),
    );
    const live = { ...created, metadata: labelled.metadata };
    return changesOf(createEngine({ kubernetesVersion }).diff(labelled, live, 'strict'));
  };
  expect(changes('1.34')).toEqual([expect.stringMatching(/^add .*labelSelector.matchExpressions$/)]);
  expect(changes('1.33')).toEqual([]);
});
