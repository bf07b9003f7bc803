// The server orders policies at random. spec/live/admission.spec.ts shows that, and these cases need no server.
import { createEngine, diff } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { object, patch, policy } from './policies.js';

const fieldsOf = ({ changes }) => changes.map(({ field }) => field);

describe('policies that append to one list', () => {
  const appending = (arg) =>
    policy(arg, { mutations: [patch(`op: "add", path: "/spec/containers/0/args/-", value: "${arg}"`)] });
  const engine = createEngine({ cluster: ['a', 'b', 'c', 'd'].flatMap(appending) });
  const pod = (args, image = 'web:1') =>
    object('v1', 'Pod', 'web', { spec: { containers: [{ name: 'app', image, args: [...args] }] } });

  it.for(['xabcd', 'xdcba', 'xbadc', 'xcadb'])('may have made %s', (args) => {
    expect(fieldsOf(engine.diff(pod('x'), pod(args), 'strict'))).toEqual([]);
    expect(fieldsOf(engine.diff(pod('x', 'web:2'), pod(args), 'owned'))).toEqual([
      '.spec.containers[name="app"].image',
    ]);
    expect(engine.predict(pod('x'), pod(args), 'strict').spec.containers[0].args).toEqual([...args]);
  });

  it.for(['axbcd', 'xabc', 'xabcde'])('cannot have made %s', (args) =>
    expect(engine.diff(pod('x'), pod(args), 'strict').drifted).toBe(true),
  );
});

describe('a policy that needs what a later one adds', () => {
  const settings = (data) => object('v1', 'ConfigMap', 'web', { data });
  const engineWith = (when) =>
    createEngine({
      cluster: [
        ...policy('a', { when, mutations: [patch('op: "add", path: "/data/a", value: object.data.b')] }),
        ...policy('b', { mutations: [patch('op: "add", path: "/data/b", value: "2"')] }),
      ],
    });

  it('may have run', () => {
    const live = settings({ x: '1', a: '2', b: '2' });
    expect(fieldsOf(engineWith('has(object.data.b)').diff(settings({ x: '1' }), live, 'strict'))).toEqual([]);
  });

  it('does not block a create', () => {
    const { predicted } = engineWith([]).plan(settings({ x: '1' }), undefined, 'strict', {
      fieldManager: 'us',
    });
    expect(predicted.data).toEqual({ x: '1', a: '2', b: '2' });
  });
});

describe('lastStored from a dry run', () => {
  const manifest = object('v1', 'Pod', 'web', { spec: { containers: [{ name: 'app', image: 'web:1' }] } });
  const entry = (manager, fieldsV1) => ({ manager, operation: 'Apply', apiVersion: 'v1', fieldsV1 });
  const ours = entry('ours', {
    'f:spec': { 'f:containers': { 'k:{"name":"app"}': { '.': {}, 'f:image': {} } } },
  });
  const stored = (metadata, spec = {}) => ({
    ...manifest,
    metadata: { name: 'web', uid: '1', resourceVersion: '7', managedFields: [ours], ...metadata },
    spec: { ...manifest.spec, ...spec },
  });
  const drift = (live, lastStored, mode) =>
    fieldsOf(diff(manifest, live, mode, { fieldManager: 'ours', lastApplied: manifest, lastStored }));

  it('shows that admission now overwrites its own value, which an older response cannot', () => {
    const live = stored({ labels: { policy: 'v1' } });
    const labels = { policy: 'v2' };
    expect(drift(live, stored({ labels }), 'ssa-merge')).toEqual(['.metadata.labels.policy']);
    expect(drift(live, stored({ labels, resourceVersion: '6' }), 'ssa-merge')).toEqual([]);
  });

  it('keeps an injected volume ahead of a token volume with another name', () => {
    const withToken = (suffix) =>
      stored(
        {},
        {
          volumes: [
            { name: 'cloud', emptyDir: {} },
            { name: `kube-api-access-${suffix}`, projected: {} },
          ],
        },
      );
    expect(drift(withToken('aaaaa'), withToken('bbbbb'), 'strict')).toEqual([]);
  });

  it("tells an injected item from another manager's in a list that the manifest lacks", () => {
    const theirs = entry('person', {
      'f:spec': { 'f:initContainers': { 'k:{"name":"theirs"}': { '.': {} } } },
    });
    const initContainers = ['injected', 'theirs'].map((name) => ({ name, image: 'setup:1' }));
    const live = stored({ managedFields: [ours, theirs] }, { initContainers });
    expect(drift(live, live, 'strict')).toEqual(['.spec.initContainers[name="theirs"]']);
  });
});
