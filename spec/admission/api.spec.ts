import { createEngine, diff, diffAll, DriftError, predict, UNKNOWN } from 'kube-drift';
import { unownedAdditions } from 'kube-drift/rules';
import { validate } from 'kube-drift/validate';
import { describe, expect, it } from 'vitest';
import { CORNERS } from './corners.js';
import { cornerFaults } from './judge-corner.js';
import { object, policy, setting } from './policies.js';
import { corner, corners, INJECTED, PROXY } from './recorded-corners.js';

const MODES = ['strict', 'owned', 'ssa-merge', 'client-side'];
const OURS = { fieldManager: 'ours' };

const fieldsOf = (changes) => changes.map(({ field }) => field);
const warningsOf = ({ warnings }) =>
  warnings.filter(({ code }) => code === 'admission').map(({ message }) => message);
const proxyOf = (pod) => pod.spec.containers.find(({ name }) => name === 'proxy');
const appOf = (pod) => pod.spec.containers.find(({ name }) => name === 'app');
const addEntry = (live, fieldsV1) =>
  live.metadata.managedFields.push({ manager: 'person', operation: 'Update', apiVersion: 'v1', fieldsV1 });
const imageOf = (name) => ({ 'f:spec': { 'f:containers': { [`k:{"name":"${name}"}`]: { 'f:image': {} } } } });

function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

describe('recorded corners', () => {
  it('are all there', () =>
    expect(corners.map(({ story }) => story[0]).sort()).toEqual(Object.keys(CORNERS).sort()));

  it.for(['v1beta1', 'v1'])('get the answer of the server from %s policies', (version) => {
    const inVersion = (one) => ({ ...one, apiVersion: one.apiVersion.replace('v1beta1', version) });
    for (const recorded of corners)
      expect(
        cornerFaults({ ...recorded, cluster: recorded.cluster.map(inVersion) }),
        recorded.story[0],
      ).toEqual([]);
  });

  it('are in sync with what the server stored, by lastStored alone', () => {
    for (const { desired, answers, story } of corners) {
      const live = answers.createByApply.object;
      for (const mode of live ? MODES : []) {
        const { changes } = diff(desired, live, mode, {
          ...OURS,
          lastApplied: desired,
          lastStored: structuredClone(live),
        });
        expect(changes, `${story[0]}, ${mode}`).toEqual([]);
      }
    }
  });
});

describe('cluster', () => {
  const settings = object('v1', 'ConfigMap', 'web', { namespace: 'shop', data: { a: '1' } });
  settings.metadata.managedFields = [];
  const noting = (expression) =>
    policy('note', { mutations: [setting('metadata', `labels: {"a": string(${expression})}`)] });

  it.for([
    ['request.userInfo.username', 'the user'],
    ['authorizer.group("").resource("pods").check("get").allowed()', 'the authorizer'],
    ['namespaceObject.metadata.name', 'the Namespace "shop"'],
  ])('names a policy that reads %s, unless lastStored covers it', ([expression, need]) => {
    const engine = createEngine({ cluster: noting(expression) });
    const last = { lastApplied: settings, lastStored: settings };
    expect(warningsOf(engine.plan(settings, undefined, 'owned', OURS).report)).toEqual([
      expect.stringContaining(need),
    ]);
    for (const mode of MODES) {
      expect(warningsOf(engine.diff(settings, settings, mode))).toEqual([
        expect.stringContaining(`"note" is left out, because it needs ${need}`),
      ]);
      expect(warningsOf(engine.diff(settings, settings, mode, last))).toEqual([]);
    }
  });

  it('shows a denial in each mode, in a plan and in validate', () => {
    const cluster = noting('object.data.missing');
    const engine = createEngine({ cluster });
    const messages = [
      ...MODES.map((mode) =>
        JSON.stringify(engine.diff(settings, settings, mode).warnings).replaceAll('\\', ''),
      ),
      engine.plan(settings, undefined, 'owned', OURS).message,
      validate(settings, { cluster }).errors[0].message,
    ];
    for (const message of messages) expect(message).toContain('"note" denies it');
  });

  it.for([
    ['no array', {}],
    ['text', ['LimitRange']],
    ['an object without a name', [{ apiVersion: 'v1', kind: 'LimitRange' }]],
    ['a malformed LimitRange', [object('v1', 'LimitRange', 'a', { spec: { limits: 5 } })]],
    ['a malformed policy', policy('a', { mutations: 'none' })],
  ])('refuses %s', ([, cluster]) => {
    const pod = object('v1', 'Pod', 'web', { namespace: 'default', spec: { containers: [{ name: 'app' }] } });
    const attempt = () => createEngine({ cluster }).predict(pod);
    expect(attempt).toThrow(DriftError);
    expect(attempt).toThrow(expect.objectContaining({ code: 'invalid-option' }));
  });

  it('changes no frozen input and no instance of a class', () => {
    class Model {}
    const instances = (value) =>
      typeof value !== 'object' || value === null
        ? value
        : Array.isArray(value)
          ? value.map(instances)
          : Object.assign(
              new Model(),
              Object.fromEntries(Object.entries(value).map(([key, child]) => [key, instances(child)])),
            );
    const plain = corner(INJECTED);
    for (const held of [frozen(corner(INJECTED)), instances(plain)]) {
      const { desired, live, cluster } = held;
      for (const [engine, options] of [
        [createEngine({ cluster }), OURS],
        [createEngine(), { lastApplied: desired, lastStored: live }],
      ]) {
        expect(engine.diff(desired, live, 'strict', options).changes).toEqual([]);
        expect(proxyOf(engine.predict(desired, undefined, 'strict', options)).image).toBe('proxy:2');
      }
      expect(JSON.stringify(held)).toBe(JSON.stringify(plain));
    }
  });
});

describe('a set', () => {
  const { desired, live, cluster } = corner(INJECTED);
  const limits = cluster.find(({ kind }) => kind === 'LimitRange');
  const predicted = (manifests, held = []) =>
    createEngine()
      .planAll([desired, ...manifests], held, 'owned', OURS)
      .plans.at(-1).predicted;

  it('learns from its manifests and from its live objects', () => {
    expect(appOf(predicted([limits])).resources).toEqual(appOf(live).resources);
    expect(appOf(predicted([], [limits])).resources).toEqual(appOf(live).resources);
    expect(diffAll([desired, ...cluster], [live], 'strict').reports[0].changes).toEqual([]);
  });

  it('takes no absent object for proof', () => {
    const other = object('scheduling.k8s.io/v1', 'PriorityClass', 'other', { value: 1 });
    expect(predicted([other]).spec.priority).toBe(UNKNOWN);
  });

  it.for([5, UNKNOWN])('learns nothing from limits that are %s', (value) => {
    const { reports, errors } = diffAll([desired, { ...limits, spec: { limits: value } }], [live], 'owned');
    expect([errors, reports[0].changes]).toEqual([[], []]);
  });
});

describe('lastStored', () => {
  it('reports no default that a hand-written live object lacks', () => {
    const secret = (data) => object('v1', 'Secret', 'web', { data });
    const [lastApplied, lastStored] = [secret({ a: 'YQ==' }), secret({ a: 'YQ==', b: 'Yg==' })];
    const { changes } = diff(lastApplied, lastApplied, 'strict', { lastApplied, lastStored });
    expect(fieldsOf(changes)).toEqual(['.data.b']);
  });

  const { desired, live } = corner(INJECTED);
  const last = { lastApplied: desired, lastStored: live };

  it('needs lastApplied, and the same object', () => {
    expect(() => diff(desired, live, 'owned', { lastStored: live })).toThrow('lastStored needs lastApplied');
    const lastStored = { ...live, metadata: { ...live.metadata, name: 'other' } };
    expect(() => diff(desired, live, 'owned', { ...last, lastStored })).toThrow(DriftError);
  });

  it('shows an edited sidecar', () => {
    const edited = structuredClone(live);
    proxyOf(edited).image = 'proxy:3';
    expect(diff(desired, edited, 'strict', last).changes).toMatchObject([
      { field: `${PROXY}.image`, desired: 'proxy:2' },
    ]);
  });

  it('is left out with a warning if it is malformed', () => {
    const lastStored = { ...live, spec: { ...live.spec, tolerations: 5 } };
    const { changes, warnings } = diff(desired, live, 'strict', { ...last, lastStored });
    expect(fieldsOf(changes)).toContain(PROXY);
    expect(warnings.map(({ message }) => message)).toContainEqual(
      expect.stringContaining('lastStored is not used'),
    );
  });

  const secret = (data, more) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a', ...more },
    type: 'Opaque',
    data,
  });

  it('has its secrets masked', () => {
    const [lastApplied, lastStored] = [
      secret({ a: btoa('vault:a') }),
      secret({ a: btoa('hunter2'), b: btoa('swordfish') }),
    ];
    const report = diff(lastApplied, secret({ a: btoa('edited') }), 'strict', {
      lastApplied,
      lastStored,
      explain: true,
    });
    expect(fieldsOf(report.changes)).toEqual(['.data.a', '.data.b']);
    for (const text of ['hunter2', 'swordfish'].flatMap((one) => [one, btoa(one)]))
      expect(JSON.stringify(report)).not.toContain(text);
  });

  it('does not excuse a key that an update has left from stringData, and nor does the preset', () => {
    const manifest = { ...secret(), stringData: { a: 'a' } };
    const fieldsV1 = { 'f:stringData': { 'f:a': {} } };
    const managedFields = [{ manager: 'ours', operation: 'Apply', time: '2026-01-02T00:00:00Z', fieldsV1 }];
    const stored = secret(
      { a: btoa('a'), b: btoa('b') },
      { creationTimestamp: '2026-01-01T00:00:00Z', managedFields },
    );
    const engine = createEngine({ rules: [unownedAdditions] });
    for (const options of [{}, { lastApplied: manifest, lastStored: stored }])
      expect(fieldsOf(engine.diff(manifest, stored, 'strict', options).changes)).toEqual(['.data.b']);
  });
});

describe('the admission warning', () => {
  it('is given once for additions that nobody owns, and not without managedFields', () => {
    const { desired, live } = corner(INJECTED);
    expect(warningsOf(diff(desired, live, 'strict'))).toEqual([
      expect.stringMatching(/no manager owns it.*lastStored or cluster.*unownedAdditions/),
    ]);
    delete live.metadata.managedFields;
    expect(warningsOf(diff(desired, live, 'strict'))).toEqual([]);
  });

  it.for([
    ['mirror.example.com/web:1', 1],
    ['localhost:5000/library/web:1', 1],
    ['web:1@sha256:0a', 1],
    ['mirror.example.com/web@sha256:0a', 1],
    ['web:2', 0],
    ['web:2@sha256:0a', 0],
    ['mirror.example.com/cobweb:1', 0],
  ])('for web:1 and a live %s is given %i times, and never for an edit', ([image, count]) => {
    const { desired, live } = corner(INJECTED);
    appOf(live).image = image;
    expect(warningsOf(diff(desired, live, 'owned'))).toHaveLength(count);
    addEntry(live, imageOf('app'));
    expect(warningsOf(diff(desired, live, 'owned'))).toEqual([]);
  });
});

describe('unownedAdditions', () => {
  const engine = createEngine({ rules: [unownedAdditions] });
  const changesAfter = (edit) => {
    const { desired, live } = corner(INJECTED);
    edit(live);
    return fieldsOf(engine.diff(desired, live, 'strict').changes);
  };

  it('excuses what admission added', () => expect(changesAfter(() => {})).toEqual([]));

  it('shows an injected item that someone has edited', () =>
    expect(changesAfter((live) => addEntry(live, imageOf('proxy')))).toEqual([PROXY]));

  it("shows a person's annotation beside an injected one", () => {
    const annotate = (live) => {
      Object.assign(live.metadata.annotations, { theirs: 'a', injected: 'a' });
      addEntry(live, { 'f:metadata': { 'f:annotations': { 'f:theirs': {} } } });
    };
    expect(changesAfter(annotate)).toEqual(['.metadata.annotations.theirs']);
  });

  it('shows a stale default', () => {
    expect(changesAfter((live) => (appOf(live).imagePullPolicy = 'Always'))).toEqual([
      '.spec.containers[name="app"].imagePullPolicy',
    ]);
    const job = object('batch/v1', 'Job', 'a', { spec: { parallelism: 2, template: { spec: {} } } });
    const live = predict(job, undefined, 'ssa-merge', OURS);
    live.spec.completions = 1;
    expect(fieldsOf(engine.diff(job, live, 'strict').changes)).toEqual(['.spec.completions']);
  });

  it.for([undefined, []])('excuses nothing where managedFields is %j', (entries) =>
    expect(changesAfter((live) => (live.metadata.managedFields = entries))).toContain(PROXY),
  );
});
