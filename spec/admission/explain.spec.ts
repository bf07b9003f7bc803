import { createEngine, diff, formatReport } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { object, patch, podMutations, policy, setting } from './policies.js';
import { corner, INJECTED, PROXY } from './recorded-corners.js';

const MODES = ['strict', 'owned', 'ssa-merge', 'client-side'];
const OURS = { fieldManager: 'ours' };

describe('explain', () => {
  const reasons = (name, mode, by) => {
    const { desired, live, cluster } = corner(name);
    const options = {
      ...OURS,
      explain: true,
      ...(by === 'lastStored' && { lastApplied: desired, lastStored: live }),
    };
    const { explained } = createEngine(by === 'cluster' ? { cluster } : {}).diff(
      desired,
      live,
      mode,
      options,
    );
    return Object.fromEntries(explained.map(({ field, description }) => [field, description]));
  };

  describe.for(MODES)('in %s', (mode) => {
    it.for([
      [INJECTED, PROXY, 'The MutatingAdmissionPolicy'],
      [INJECTED, '.spec.containers[name="app"].resources.limits', 'The LimitRange "limits"'],
      [INJECTED, '.spec.priorityClassName', 'The PriorityClass "usual"'],
      ['a claim gets the default class', '.spec.storageClassName', 'The StorageClass "disk"'],
      ['a Pod gets its limits and pull secrets', '.spec.imagePullSecrets', 'The ServiceAccount "a"'],
    ])('%s: names the cause of %s', ([name, field, cause]) => {
      expect(reasons(name, mode, 'cluster')[field]).toContain(cause);
      expect(reasons(name, mode, 'lastStored')[field]).toContain('lastStored');
    });
  });
});

describe('admittedBy', () => {
  const SPEC = '.spec.template.spec';
  const web = (spec = {}, container = {}, labels = undefined) =>
    object('apps/v1', 'Deployment', 'web', {
      labels,
      spec: { template: { spec: { containers: [{ name: 'app', image: 'web:1', ...container }], ...spec } } },
    });
  /** The names in the `admittedBy` of each change. */
  const namesIn = ({ changes }) =>
    Object.fromEntries(
      changes.map(({ field, admittedBy }) => [
        field,
        admittedBy?.map(({ description }) => description.split('"')[1]),
      ]),
    );
  const reportOf = (policies, desired, live, options = { explain: true }, mode = 'strict') => {
    const cluster = Object.entries(policies).flatMap(([name, spec]) => policy(name, spec));
    return createEngine({ cluster }).diff(desired, live, mode, options);
  };
  const { mirror, digest, sidecar } = podMutations('spec.template.spec');

  it.for(MODES)('names each policy behind a change in %s, and none behind another', (mode) => {
    const desired = web({ hostname: 'new' }, { resources: { limits: { cpu: 0.5 } } });
    const live = web({ hostname: 'old' }, { resources: { limits: { cpu: '1' } } });
    live.metadata.managedFields = [];
    expect(namesIn(reportOf({ digest, mirror, sidecar }, desired, live, { explain: true }, mode))).toEqual({
      [`${SPEC}.containers[name="app"].image`]: ['digest', 'mirror'],
      [`${SPEC}.containers[name="app"].resources.limits.cpu`]: undefined,
      [`${SPEC}.containers[name="proxy"]`]: ['sidecar', 'digest', 'mirror'],
      [`${SPEC}.hostname`]: undefined,
      [`${SPEC}.volumes`]: ['sidecar'],
    });
  });

  it('names a policy that removes a value or reorders a list', () => {
    const same = web({}, { env: [{ name: 'A' }, { name: 'B' }] }, { debug: 'on', app: 'web' });
    const ENV = '/spec/template/spec/containers/0/env';
    const policies = {
      drop: { mutations: [patch('op: "remove", path: "/metadata/labels/debug"')] },
      sort: { mutations: [patch(`op: "move", from: "${ENV}/1", path: "${ENV}/0"`)] },
      value: { mutations: [patch(`op: "add", path: "${ENV}/0/value", value: "b"`)] },
    };
    expect(namesIn(reportOf(policies, same, same))).toEqual({
      '.metadata.labels.debug': ['drop'],
      [`${SPEC}.containers[name="app"].env`]: ['sort'],
      [`${SPEC}.containers[name="app"].env[name="B"].value`]: ['value'],
    });
  });

  it('does not name a policy that only shifts the changed item', () => {
    const first = {
      mutations: [patch('op: "add", path: "/spec/template/spec/containers/0/args/0", value: "-v"')],
    };
    const causes = (stated, held) =>
      Object.values(namesIn(reportOf({ first }, web({}, { args: stated }), web({}, { args: held }))));
    expect(causes(['a', 'b'], ['-v', 'a', 'c'])).toEqual([undefined]);
    expect(causes(['a'], ['-v', 'a', 'c'])).toEqual([undefined]);
    expect(causes(['a', 'b'], ['-v', 'a'])).toEqual([undefined]);
    expect(causes(['a'], ['a'])).toEqual([['first']]);
  });

  it('names a LimitRange, and the last write', () => {
    const { desired, live, cluster } = corner(INJECTED);
    const lastStored = structuredClone(live);
    const CPU = '.spec.containers[name="app"].resources.limits.cpu';
    live.spec.containers.find(({ name }) => name === 'app').resources.limits.cpu = '3';
    const options = { ...OURS, explain: true };
    expect(namesIn(createEngine({ cluster }).diff(desired, live, 'strict', options))).toEqual({
      [CPU]: ['limits'],
    });
    expect(
      diff(desired, live, 'strict', { ...options, lastApplied: desired, lastStored }).changes,
    ).toMatchObject([{ field: CPU, admittedBy: [{ rule: 'last-stored' }] }]);
  });

  it('is printed, and is absent without explain', () => {
    const team = { mutations: [setting('metadata', 'labels: {"team": "shop"}')] };
    expect(formatReport(reportOf({ team }, web(), web()))).toContain(
      'admission: .metadata.labels: The MutatingAdmissionPolicy "team" makes this change. [mutating-policies]',
    );
    expect(reportOf({ team }, web(), web(), {}).changes[0]).not.toHaveProperty('admittedBy');
  });
});
