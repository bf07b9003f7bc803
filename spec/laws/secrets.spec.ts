import fc from 'fast-check';
import * as library from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { objectOf, versionOf, widget, widgetCrd } from '../support/custom.js';
import {
  applied,
  base64,
  configMap,
  LAST_APPLIED,
  managed,
  object,
  secret,
  updated,
} from '../support/objects.js';
import { changesOf, lines } from '../support/outcome.js';
import { forAll } from '../support/property.js';
import { OURS } from '../support/modes.js';
import { anyMode } from '../support/seeds.js';

const { createEngine, diff, DriftError, formatReport } = library;
const custom = createEngine({ crds: [widgetCrd()] });

const setOf = (items) => ({ type: 'array', 'x-kubernetes-list-type': 'set', items });
const anyObject = {
  type: 'object',
  'x-kubernetes-map-type': 'atomic',
  'x-kubernetes-preserve-unknown-fields': true,
};
const withSets = createEngine({
  crds: [
    widgetCrd({
      versions: [versionOf('v1', objectOf({ objects: setOf(anyObject), texts: setOf({ type: 'string' }) }))],
    }),
  ],
});

/** Each value holds this, so that a part of one is found too. */
const MARK = '731905862';
const TRACES = [MARK, ...['', 'a', 'aa'].map((shift) => base64(shift + MARK).slice(4, 11))];
const leaksIn = (text) => TRACES.filter((trace) => text.includes(trace));

const anyValue = fc
  .tuple(fc.constantFrom('', 'a', 'pw', 'line\n'), fc.nat(2))
  .map(([start, end]) => `${start}${MARK}${end}`);
const anyMap = (value) =>
  fc.dictionary(fc.constantFrom('password', 'tls.key', 'kind', '__proto__'), value, {
    minKeys: 1,
    maxKeys: 2,
  });

const wellFormed = fc.record(
  {
    data: anyMap(anyValue.map(base64)),
    stringData: anyMap(anyValue),
    type: fc.constantFrom('Opaque', 'example.com/other'),
    immutable: fc.boolean(),
  },
  { requiredKeys: [] },
);
const anyMisfit = fc.oneof(
  anyValue,
  fc.constant(Number(MARK)),
  anyValue.map((value) => [value]),
  anyValue.map((value) => [{ name: 'password', value }]),
  anyMap(anyValue),
  anyMap(anyMap(anyValue)),
  anyMap(fc.constant(Number(MARK))),
  anyMap(anyValue.map((value) => [value])),
);
const malformed = fc.dictionary(
  fc.constantFrom('data', 'stringData', 'stringdata', 'binaryData', 'spec', 'status'),
  anyMisfit,
  { minKeys: 1, maxKeys: 2 },
);

const COPIES = {
  none: () => undefined,
  lastApplied: (body) => ({ [LAST_APPLIED]: `${JSON.stringify(secret(body))}\n` }),
  cutShort: (body) => ({ [LAST_APPLIED]: JSON.stringify(secret(body)).slice(0, -1) }),
  otherTool: (body) => ({ 'kapp.k14s.io/original': JSON.stringify(body) }),
};
const anySecret = fc
  .tuple(fc.oneof(wellFormed, malformed), fc.constantFrom(...Object.keys(COPIES)))
  .map(([body, copy]) => secret({ ...body, metadata: { annotations: COPIES[copy](body) } }))
  .map((value) => JSON.parse(JSON.stringify(value)));
const anyWellFormed = wellFormed.map(secret);

const recorded = (holder) => ({
  ...holder,
  metadata: { ...holder.metadata, annotations: { [LAST_APPLIED]: JSON.stringify(holder) } },
});
const kindless = (value) => ({ ...value, apiVersion: undefined, kind: undefined });

/** Where a Secret can be. Each takes one, or undefined for none. */
const HOLDERS = {
  'on its own': [anySecret, library, (value) => value],
  'in an embedded resource': [anySecret, custom, (embedded) => widget({ embedded })],
  'in preserved unknown fields': [anySecret, custom, (value) => widget({ free: { deep: { value } } })],
  'in a list of a kind without a schema': [
    anySecret,
    library,
    (value) => widget({ objects: [configMap({ a: 'b' }), ...(value ? [value] : [])] }),
  ],
  'in a List in a kind without a schema': [
    anySecret,
    library,
    (value) => widget({ all: { apiVersion: 'v1', kind: 'List', items: value ? [value] : [] } }),
  ],
  'in a SecretList in a kind without a schema': [
    anyWellFormed,
    library,
    (value) =>
      widget({ all: { apiVersion: 'v1', kind: 'SecretList', items: value ? [kindless(value)] : [] } }),
  ],
  'in a ControllerRevision': [
    anySecret,
    library,
    (data) => object('apps/v1', 'ControllerRevision', { revision: 1, data }),
  ],
  'in an object that records its last apply': [
    anyWellFormed,
    custom,
    (embedded) => recorded(widget({ embedded })),
  ],
  'as an item of a set': [
    anyWellFormed,
    withSets,
    (value) => widget({ objects: [{ a: 1 }, value ?? {}], texts: ['a', JSON.stringify(value ?? {})] }),
  ],
  'as YAML in a ConfigMap': [
    anyWellFormed,
    library,
    (value) => configMap({ 'secret.yaml': value ? stringify(value) : '' }),
  ],
  'as JSON in a ConfigMap': [
    anyWellFormed,
    library,
    (value) => configMap({ 'secret.json': JSON.stringify(value) }),
  ],
};

const ENTRIES = [
  [],
  [applied('ours', 'data.password', 'stringData.password', 'spec.embedded.data.password')],
  [updated('someone', 'data.password', 'data.kind', 'spec.embedded', 'spec.objects')],
  [{ manager: 'broken' }],
];

/** All that the library shows of a pair. A plan's predicted object and requests are the caller's to guard. */
function shownOf(engine, desired, live, mode, options) {
  const planning = { ...options, ifExists: 'attach', prune: true };
  const calls = [
    () => engine.diff(desired, live, mode, options),
    () => engine.diff(desired, live, mode, { ...options, lastApplied: live }),
    () => engine.diffAll([desired, desired, JSON.stringify(desired)], [live], mode, options),
    () => engine.plan(desired ?? null, live, mode, planning),
    () => engine.planAll([desired], [live], mode, { ...planning, replace: true }),
    () => engine.diff(JSON.stringify(desired), [live], mode),
  ];
  return calls.flatMap((call) => {
    try {
      const result = call();
      const json = JSON.stringify(result, (key, value) =>
        key === 'predicted' || key === 'requests' ? undefined : value,
      );
      return [json, ...['text', 'markdown', 'unified'].map((style) => formatReport(result, { style }))];
    } catch (error) {
      if (!(error instanceof DriftError)) throw error;
      return [error.stack + JSON.stringify(error)];
    }
  });
}

describe('no Secret value is shown', () => {
  const anyOptions = fc.record(
    {
      fieldManager: fc.constantFrom('ours', 'kubectl'),
      explain: fc.boolean(),
      ignore: fc.constantFrom([{ field: '.*.*' }], [{ field: '.spec.*.data.password' }]),
    },
    { requiredKeys: ['fieldManager', 'explain'] },
  );
  for (const [name, [anyHeld, engine, hold]] of Object.entries(HOLDERS)) {
    it(name, () => {
      const side = fc.option(anyHeld, { nil: undefined, freq: 4 });
      forAll(
        fc.tuple(side, side, fc.constantFrom(...ENTRIES), anyMode, anyOptions),
        ([wanted, found, entries, mode, options]) => {
          const live = hold(found) && managed(hold(found), ...entries);
          for (const text of shownOf(engine, hold(wanted), live, mode, options))
            expect(leaksIn(text), text.slice(Math.max(0, text.indexOf(leaksIn(text)[0]) - 200))).toEqual([]);
        },
        name === 'on its own' ? 200 : 40,
      );
    });
  }

  it('where live list items name no kind', () => {
    const live = kindless(secret({ data: { password: base64(MARK) } }));
    const list = { apiVersion: 'v1', kind: 'SecretList', items: [live] };
    for (const found of [live, list])
      for (const text of shownOf(library, secret({}), found, 'strict', { ...OURS, explain: true }))
        expect(leaksIn(text), text).toEqual([]);
  });

  it.each([
    { apiVersion: 'core/v1' },
    { apiVersion: 'V1' },
    { apiVersion: 'apps/v1' },
    { kind: 'secret' },
    { kind: 'Secrets' },
    { kind: 'Secert' },
    { metadata: { name: 'app', stringData: { indented: MARK } } },
  ])('where a manifest has the slip %j', (slip) => {
    const desired = { ...secret({ stringData: { password: MARK } }), ...slip };
    for (const text of shownOf(library, desired, undefined, 'strict', OURS))
      expect(leaksIn(text), text).toEqual([]);
  });
});

describe('what is shown of a Secret', () => {
  const [desired, live] = [
    secret({ stringData: { password: `${MARK}1` } }),
    secret({ data: { password: base64(`${MARK}2`), old: '' } }),
  ];

  it('names the changed keys, in the terms of the stored object', () => {
    expect(changesOf(diff(desired, live, 'strict'))).toEqual(['remove .data.old', 'replace .data.password']);
    expect(lines(diff(desired, live, 'owned', { ignore: [{ field: '.data' }] }).ignored)).toEqual([
      'replace .data.password',
    ]);
  });

  it('holds the values with revealSecrets, which the search above would find', () => {
    const report = diff(desired, live, 'owned', { revealSecrets: true });
    expect(report.changes).toMatchObject([{ desired: base64(`${MARK}1`), live: base64(`${MARK}2`) }]);
    forAll(anyValue, (value) => expect(leaksIn(base64(value))).not.toEqual([]), 50);
  });

  it('leaves its labels and type, and a ConfigMap, readable', () => {
    const typed = secret({ type: 'example.com/other', metadata: { labels: { a: 'b' } } });
    expect(diff(typed, secret({}), 'owned').changes.map((change) => change.desired)).toEqual([
      { a: 'b' },
      'example.com/other',
    ]);
    expect(diff(configMap({ a: MARK }), configMap({ a: '' }), 'owned').changes).toMatchObject([
      { desired: MARK },
    ]);
  });
});
