import { createEngine, diff, UNKNOWN } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { objectOf, versionOf, widget, widgetCrd } from '../support/custom.js';
import { MODES, OURS } from '../support/modes.js';
import { configMap, deployment, object } from '../support/objects.js';
import { changesOf, errorOf, settled, warningsOf } from '../support/outcome.js';

const ID = 1234567890123456789n;
const integer = { type: 'integer' };
const SPEC = objectOf({
  id: integer,
  ratio: { type: 'number' },
  note: { type: 'string' },
  tags: { type: 'array', items: integer, 'x-kubernetes-list-type': 'set' },
  users: {
    type: 'array',
    items: objectOf({ id: integer, role: { type: 'string' } }),
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['id'],
  },
});
const engine = createEngine({ crds: [widgetCrd({ versions: [versionOf('v1', SPEC)] })] });
const stored = (spec, fieldManager = OURS.fieldManager) =>
  engine.predict(widget(spec), null, 'ssa-merge', { fieldManager });
const rounded = (live) =>
  JSON.parse(JSON.stringify(live, (_, value) => (typeof value === 'bigint' ? Number(value) : value)));

describe.each(MODES)('a BigInt in %s', (mode) => {
  const report = (spec, live) => settled(() => engine.diff(widget(spec), live, mode, OURS));
  const everywhere = { id: ID, tags: [ID, ID + 1n], users: [{ id: ID }, { id: ID + 1n }] };

  it('is compared exactly, and reported as decimal text', () => {
    expect(report(everywhere, stored(everywhere))).toMatchObject({ drifted: false, warnings: [] });
    expect(report({ id: ID + 1n }, stored({ id: ID })).changes).toMatchObject([
      { op: 'replace', live: '1234567890123456789', desired: '1234567890123456790' },
    ]);
  });

  it('tells the items of a list apart', () => {
    expect(
      changesOf(report({ ...everywhere, tags: [ID], users: [{ id: ID, role: 'a' }] }, stored(everywhere))),
    ).toEqual([
      'remove .spec.tags[="1234567890123456790"]',
      'add .spec.users[id="1234567890123456789"].role',
      'remove .spec.users[id="1234567890123456790"]',
    ]);
  });

  it('equals the number that it rounds to, with a warning', () => {
    for (const found of [
      report(everywhere, rounded(stored(everywhere))),
      report({ id: Number(ID) }, stored({ id: ID })),
      report({ id: Number(ID) }, rounded(stored({ id: ID }))),
    ]) {
      expect(found.drifted).toBe(false);
      expect(new Set(warningsOf(found))).toEqual(new Set(['rounded-number']));
    }
    expect(changesOf(report({ id: ID + 1000n }, rounded(stored({ id: ID }))))).toEqual(['replace .spec.id']);
  });

  it('is a number where that is exact, and in a float field', () => {
    expect(report({ id: 5n, ratio: 1e18 }, stored({ id: 5, ratio: 1e18 }))).toMatchObject({
      drifted: false,
      warnings: [],
    });
    expect(report({ id: 6n }, stored({ id: 5n })).changes).toMatchObject([{ live: 5, desired: 6 }]);
  });
});

describe.each(MODES)('a %s plan', (mode) => {
  const planned = (spec, live?, options = {}) =>
    engine.plan(widget(spec), live, mode, { ...OURS, ...options });

  it('sends a BigInt exactly, also over a live object that was rounded', () => {
    expect(planned({ id: ID }).requests[0].body).toContain(`"id":${ID}`);
    const live = rounded(stored({ id: ID, note: 'a' }));
    expect(planned({ id: ID, note: 'a' }, live).action).toBe('noop');
    expect(planned({ id: ID, note: 'b' }, live).requests.at(-1).body).toContain(`"id":${ID}`);
  });

  it('is blocked rather than send a rounded number in an integer field', () => {
    const blocked = { action: 'blocked', reason: 'invalid', message: expect.stringContaining('.spec.id') };
    const live = rounded(stored({ id: ID, note: 'a' }));
    expect(planned({ id: Number(ID) })).toMatchObject(blocked);
    expect(planned({ id: Number(ID), note: 'b' }, live)).toMatchObject(blocked);
    expect(planned({ id: 1, note: 'b' }, live, { ignore: [{ field: '.spec.id' }] })).toMatchObject(blocked);
    expect(planned({ id: Number(ID), note: 'a' }, live).action).toBe('noop');
    expect(planned({ ratio: Number(ID) }).action).toBe('create');
  });
});

it('a prediction holds a BigInt, and names it exactly in managedFields', () => {
  const { spec, metadata } = stored({ id: ID, tags: [ID], note: UNKNOWN });
  expect(spec).toEqual({ id: ID, tags: [ID], note: UNKNOWN });
  expect(metadata.managedFields[0].fieldsV1['f:spec']['f:tags']).toEqual({ [`v:${ID}`]: {} });
});

it('a BigInt serves as a quantity and as the bound of a CRD, and does not fit in 32 bits', () => {
  const quota = (memory) => object('v1', 'ResourceQuota', { spec: { hard: { memory } } });
  expect(diff(quota(2n ** 60n), quota('1Ei'), 'strict')).toMatchObject({ drifted: false, warnings: [] });
  const crd = (maximum) => widgetCrd({ versions: [versionOf('v1', { ...integer, maximum })] });
  expect(diff(crd(2n ** 63n - 1n), crd(2 ** 63), 'strict')).toMatchObject({ drifted: false, warnings: [] });
  expect(warningsOf(diff(deployment({ spec: { replicas: ID } }), deployment(), 'strict'))).toEqual([
    'malformed-value',
  ]);
});

describe.each([Infinity, -Infinity, NaN])('%d', (value) => {
  const holders = [(commit) => configMap({ commit }), (commit) => widget({ list: [commit] })];

  it.each(['strict', 'owned'])('is refused in %s, on the side that has it', (mode) => {
    for (const holding of holders) {
      const message = (desired, live) => errorOf(() => diff(holding(desired), holding(live), mode)).message;
      expect(message(value, 'a')).toContain(`${value} in the manifest`);
      expect(message('a', value)).toContain(`${value} in the live object`);
      expect(message(value, value)).toContain('is not JSON');
    }
  });
});

it('a number that looks rounded blocks a plan where there is no type, and a round one does not', () => {
  const { plan } = createEngine({ crds: [widgetCrd()] });
  const actionFor = (id) => plan(widget({ free: { id } }), null, 'owned', OURS).action;
  expect([Number(ID), ID, 1e18].map(actionFor)).toEqual(['blocked', 'create', 'create']);
});
