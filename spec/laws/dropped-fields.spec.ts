// A diff in `owned` reads the record of the last write only if its merge finds a value that pruning could change.
// `predict` always reads it. These laws hold the one to the other.
import fc from 'fast-check';
import { createEngine, diff, isUnknown } from 'kube-drift';
import { expect, it } from 'vitest';
import { LAST_APPLIED } from '../oracle/own-writes.js';
import { objectOf, versionOf, widget, widgetCrd } from '../support/custom.js';
import { isContainer, mapEntries, pathsIn, pick, valueAt, withAt } from '../support/json.js';
import { OURS } from '../support/modes.js';
import { object } from '../support/objects.js';
import { changesOf, warningsOf } from '../support/outcome.js';
import { forAll } from '../support/property.js';
import { anyIndex, anySeed } from '../support/seeds.js';
import { asManifest, isStatable } from '../support/variations.js';

const text = { type: 'string' };
const pair = objectOf({ a: text, b: { ...text, default: '2' } });
const keyed = {
  type: 'array',
  items: objectOf({ name: text, port: { type: 'integer', default: 1 }, a: text }, { required: ['name'] }),
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['name', 'port'],
};
const both = { a: '1', b: '2' };

/** Each field's schema, and a value that a default or a rule could account for. */
const FIELDS = {
  box: [{ ...pair, default: both }, both],
  nullable: [{ ...pair, nullable: true, default: both }, both],
  hollow: [{ ...pair, default: {} }, { b: '2' }],
  map: [
    { type: 'object', additionalProperties: { ...pair, default: both } },
    { x: both, y: { b: '2' } },
  ],
  parts: [{ ...keyed, default: [{ name: 'x', port: 1 }] }, [{ name: 'x', port: 1 }]],
  tags: [{ type: 'array', items: text, 'x-kubernetes-list-type': 'set', default: ['x', 'y'] }, ['x', 'y']],
  carried: [pair, both],
  byRule: [pair, both],
};
const column = (at) => Object.fromEntries(Object.entries(FIELDS).map(([name, row]) => [name, row[at]]));
const on = (path) => ({ group: 'example.com', kind: 'Widget', path });
const widgets = createEngine({
  crds: [widgetCrd({ versions: [versionOf('v1', objectOf({ ...column(0), name: text }))] })],
  rules: [
    { id: 'carried', description: 'The server carries it over.', on: on('.spec.carried'), keep: 'unstated' },
    { id: 'by-rule', description: 'It has a default.', on: on('.spec'), defaults: { byRule: both } },
  ],
});

const created = (engine, manifest) =>
  mapEntries(engine.predict(manifest, null, 'ssa-merge', OURS), (entries) =>
    entries.filter(([, value]) => !isUnknown(value)),
  );

const blankOf = (value) => (Array.isArray(value) ? [] : isContainer(value) ? {} : undefined);
const anyDrop = fc.tuple(anyIndex, fc.constantFrom('omit', 'omit', 'null', 'empty'));

function dropped(manifest, [at, how]) {
  const paths = pathsIn(manifest).filter((path) => isStatable(path) && path.at(-1) !== 'name');
  if (!paths.length) return manifest;
  const path = pick(paths, at);
  const blank = { omit: undefined, null: null, empty: blankOf(valueAt(manifest, path)) }[how];
  return withAt(manifest, path, typeof path.at(-1) === 'number' ? undefined : blank);
}

const annotated = (live, record) => withAt(live, ['metadata', 'annotations', LAST_APPLIED], record);

/** The live object and the options, for each way to say what we last wrote. */
const RECORDS = {
  fieldManager: (live) => [live, OURS],
  lastApplied: (live, lastApplied) => [live, { ...OURS, lastApplied }],
  annotation: (live, last) => [
    annotated(withAt(live, ['metadata', 'managedFields'], undefined), JSON.stringify(last)),
    {},
  ],
};
const anyRecord = fc.constantFrom(...Object.keys(RECORDS));

/** The changes that a write of a whole stored object would make. */
const changesTo = (engine, stored, live) => changesOf(engine.diff(asManifest(stored), live, 'strict'));

it('a field dropped from a custom resource is drift if the prediction changes', () => {
  const anyName = fc.constantFrom(...Object.keys(FIELDS));
  forAll(
    fc.tuple(anyName, fc.option(anyDrop), anyDrop, anyRecord),
    ([name, earlier, drop, record]) => {
      const whole = widget({ name: 'a', [name]: FIELDS[name][1] });
      const last = earlier ? dropped(whole, [earlier[0], 'omit']) : whole;
      // What our manifest leaves out of the value belongs to nobody.
      const start = withAt(created(widgets, last), ['spec'], created(widgets, whole).spec);
      const [live, options] = RECORDS[record](start, last);
      const desired = dropped(last, drop);
      const predicted = widgets.predict(desired, live, 'owned', options);
      expect(changesOf(widgets.diff(desired, live, 'owned', options))).toEqual(
        changesTo(widgets, predicted, live),
      );
    },
    1500,
  );
});

it('a field dropped from a manifest that stated every default is drift if the prediction changes', () => {
  forAll(
    fc.tuple(anySeed, anyDrop, anyRecord),
    ([{ engine, answers }, drop, record]) => {
      fc.pre(answers.createByApply?.object !== undefined);
      const last = asManifest(answers.createByApply.object);
      const [live, options] = RECORDS[record](created(engine, last), last);
      const desired = dropped(last, drop);
      const report = engine.diff(desired, live, 'owned', options);
      if (!report.drifted)
        expect(changesTo(engine, engine.predict(desired, live, 'owned', options), live)).toEqual([]);
    },
    600,
  );
});

it.each([
  ['Gson', (json) => json.replace('=', '\\u003d')],
  ['PHP', (json) => json.replaceAll('/', '\\/')],
  ['Python', (json) => JSON.stringify(JSON.parse(json), null, 1)],
])('an annotation that %s wrote shows what was dropped', (_, write) => {
  const pod = (env) => object('v1', 'Pod', { spec: { containers: [{ name: 'app', image: 'a', env }] } });
  const last = pod([{ name: 'A' }, { name: 'x/a=b' }]);
  const live = annotated(last, write(JSON.stringify(last)));
  expect(changesOf(diff(pod([{ name: 'A' }]), live, 'owned'))).toEqual([
    'remove .spec.containers[name="app"].env[name="x/a=b"]',
  ]);
});

it('a keep rule on one item of a list holds against pruning, whatever else was dropped', () => {
  const { diff } = createEngine({
    crds: [widgetCrd()],
    rules: [{ id: 'kept', description: 'It comes back.', on: on('.spec.parts[name="b"]'), keep: 'restored' }],
  });
  const lastApplied = widget({ colour: 'red', parts: [{ name: 'a' }, { name: 'b' }] });
  const report = diff(widget({ parts: [{ name: 'a' }] }), lastApplied, 'owned', { lastApplied });
  expect(changesOf(report)).toEqual(['remove .spec.colour']);
});

it('bookkeeping is no drift where a part of it was dropped', () => {
  const { diff } = createEngine({
    crds: [widgetCrd()],
    rules: [
      { id: 'kept', description: 'It is written back.', on: on('.spec.settings'), keep: 'bookkeeping' },
    ],
  });
  const lastApplied = widget({ colour: 'red', settings: both });
  const report = diff(widget({ settings: { a: '1' } }), lastApplied, 'owned', { lastApplied });
  expect(changesOf(report)).toEqual(['remove .spec.colour']);
});

it('without a record, a default under a null that would be stored gets the warning', () => {
  const live = created(widgets, widget({}));
  expect(warningsOf(widgets.diff(widget({}), live, 'owned'))).toEqual([]);
  expect(warningsOf(widgets.diff(widget({ nullable: null }), live, 'owned'))).toEqual(['no-last-applied']);
});
