import { createEngine, defineRule, predict, UNKNOWN } from 'kube-drift';
import { type } from 'kube-drift/rules';
import { validate } from 'kube-drift/validate';
import { describe, expect, it } from 'vitest';
import { edited, seeds } from './seeds.js';

const fields = (problems) => problems.map(({ field }) => field);

/** Live is what an older release stored, and one of the cases shows that a newer release refuses to create it. */
describe('an update on a release that has tightened a check', () => {
  const errorsOf = (desired, stored, kubernetesVersion) =>
    fields(validate(desired, { kubernetesVersion, live: predict(stored) }).errors);

  it('may keep the value that live holds, wherever it moves in its list', () => {
    const stored = edited(seeds['service-balanced'], { 'spec/loadBalancerSourceRanges': ['192.0.2.1/24'] });
    const moved = edited(stored, { 'spec/loadBalancerSourceRanges': ['10.0.0.0/8', '192.0.2.1/24'] });
    expect(fields(validate(moved, { kubernetesVersion: '1.36' }).errors)).toEqual([
      '.spec.loadBalancerSourceRanges[1]',
    ]);
    expect(errorsOf(moved, stored, '1.36')).toEqual([]);
  });

  it('may not bring another such value', () => {
    const stored = edited(seeds['service-balanced'], { 'spec/loadBalancerSourceRanges': ['192.0.2.1/24'] });
    const other = edited(stored, { 'spec/loadBalancerSourceRanges': ['192.0.2.2/24'] });
    expect(errorsOf(other, stored, '1.36')).toEqual(['.spec.loadBalancerSourceRanges[0]']);
  });

  it('may keep a fault across fields', () => {
    const stored = edited(seeds['stateful-set'], {
      'spec/template/spec/containers/0/volumeMounts/0/name': 'gone',
    });
    const scaled = edited(stored, { 'spec/replicas': 2, 'spec/template/spec/containers/0/image': 'nginx:2' });
    expect(validate(scaled, { kubernetesVersion: '1.34' }).valid).toBe(false);
    expect(errorsOf(scaled, stored, '1.34')).toEqual([]);
  });

  // spec/live/upgrade.spec.ts asks a real server.
  it("may bring any fault to a StatefulSet's Pod spec that is invalid already", () => {
    const valid = seeds['stateful-set'];
    const invalid = edited(valid, { 'spec/template/spec/containers/0/name': 'A' });
    const fault = { 'spec/template/spec/dnsPolicy': 'Sometimes' };
    expect(errorsOf(edited(invalid, fault), invalid, '1.34')).toEqual([]);
    expect(errorsOf(edited(valid, fault), valid, '1.34')).toEqual(['.spec.template.spec.dnsPolicy']);
  });
});

describe('without kubernetesVersion, what only some releases refuse is a warning', () => {
  it.each([
    ['newer ones', 'stateful-set', 'spec/template/spec/containers/0/name', 'A'],
    ['older ones', 'service', 'metadata/name', '1a'],
  ])('%s', (_, seed, pointer, value) => {
    const { errors, warnings } = validate(edited(seeds[seed], { [pointer]: value }));
    expect(errors).toEqual([]);
    expect(warnings[0].path.join('/')).toBe(pointer);
  });

  it('but what each refuses in its own words is an error', () => {
    const { errors } = validate(edited(seeds['pod-env'], { 'spec/containers/0/env/0/name': 'a=b' }));
    expect(fields(errors)).toEqual(['.spec.containers[0].env[0].name']);
  });
});

it.each([
  ['pod', 'spec'],
  ['deployment', 'spec/template/spec'],
])('in a %s, a stated token volume of unknown name may be what a mount names', (seed, spec) => {
  const sources = [{ serviceAccountToken: { expirationSeconds: 3607, path: 'token' } }];
  const manifest = edited(seeds[seed], {
    [`${spec}/volumes`]: [{ name: UNKNOWN, projected: { sources } }],
    [`${spec}/containers/0/volumeMounts`]: [{ name: 'token', mountPath: '/token' }],
  });
  expect(validate(manifest).errors).toEqual([]);
});

it.each([{ apiVersion: UNKNOWN }, { kind: UNKNOWN }])(
  'what may be a Namespace may state any name label: %j',
  (open) => {
    const labelled = (key) => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'a', labels: { [key]: '-' } },
      ...open,
    });
    expect(validate(labelled('kubernetes.io/metadata.name')).errors).toEqual([]);
    expect(fields(validate(labelled('team')).errors)).toEqual(['.metadata.labels.team']);
  },
);

it("a user's check runs where the server only decodes", () => {
  const pinned = defineRule({
    id: 'pinned-images',
    description: 'A policy demands a tag on each image.',
    on: type('core.Container', '.image'),
    check: (image) => !image.includes(':') && 'must have a tag',
  });
  const { errors } = validate(seeds['stateful-set'], { kubernetesVersion: '1.33', rules: [pinned] });
  expect(fields(errors)).toEqual(['.spec.template.spec.containers[0].image']);
});

describe('a valid manifest whose merge is not', () => {
  const { plan, predict: store } = createEngine({ kubernetesVersion: '1.34' });
  const resources = 'spec/template/spec/containers/0/resources';

  it("is blocked: a limit below another manager's request", () => {
    const theirs = edited(seeds.deployment, { [resources]: { requests: { cpu: '2' } } });
    const live = edited(store(theirs, undefined, 'ssa-merge', { fieldManager: 'theirs' }), {
      'metadata/uid': 'a',
    });
    const ours = edited(seeds.deployment, { [resources]: { limits: { cpu: '1' } } });
    expect(validate(ours).valid).toBe(true);
    expect(plan(ours, live, 'ssa-merge', { fieldManager: 'ours', uid: 'a' })).toMatchObject({
      action: 'blocked',
      message: expect.stringContaining('resources.requests.cpu must be at most its limit'),
    });
  });
});
