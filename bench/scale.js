// Whether time grows in line with size, and memory stays flat.
import v8 from 'node:v8';
import vm from 'node:vm';
import { diff, formatReport, plan, predict } from 'kube-drift';
import { race, round, table } from './measure.js';
import { pairOf } from './pairs.js';

const OURS = { fieldManager: 'ours', force: true };
const range = (size, make) => Array.from({ length: size }, (_, at) => make(at));
const configMap = (fields, metadata) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'big', ...metadata },
  ...fields,
});
const template = (container) => ({
  apiVersion: 'v1',
  kind: 'PodTemplate',
  metadata: { name: 'big' },
  template: { spec: { containers: [{ name: 'app', image: 'app:1', ...container }] } },
});
const env = (size, value) => range(size, (at) => ({ name: `V${at}`, value }));
const data = (size, value) => Object.fromEntries(range(size, (at) => [`key-${at}`, value]));
const stored = (manifest, live, fieldManager = 'ours') =>
  predict(manifest, live, 'ssa-merge', { fieldManager });

/** For each shape, the manifest that was applied and the one wanted now. */
const SHAPES = {
  'Keyed list, each item changed': (size) => [
    template({ env: env(size, 'a') }),
    template({ env: env(size, 'b') }),
  ],
  'Keyed list, reversed': (size) => [
    template({ env: env(size, 'a') }),
    template({ env: env(size, 'a').reverse() }),
  ],
  'Keyed list, replaced': (size) => [
    template({ env: env(size, 'a') }),
    template({ env: range(size, (at) => ({ name: `W${at}` })) }),
  ],
  'Atomic list, shuffled and edited': (size) => [
    template({ args: range(size, (at) => `${at % 50}`) }),
    template({ args: range(size, (at) => `${(at * 7) % 60}`) }),
  ],
  'Set, half replaced': (size) =>
    [0, size / 2].map((from) =>
      configMap({}, { finalizers: range(size, (at) => `example.com/${from + at}`) }),
    ),
  'Map, each value changed': (size) => ['a', 'b'].map((value) => configMap({ data: data(size, value) })),
};

function everyCall({ desired, live }) {
  for (const mode of ['strict', 'owned', 'ssa-merge']) diff(desired, live, mode, OURS);
  predict(desired, live, 'ssa-merge', OURS);
  plan(desired, live, 'strict', OURS);
}

function manyManagers(count) {
  const live = range(count, (at) => at).reduce(
    (object, at) =>
      stored(configMap({ data: { [`key-${at}`]: 'a' } }), object, at ? `manager-${at}` : 'ours'),
    undefined,
  );
  return pairOf(configMap({ data: data(count, 'b') }), live);
}

function sharedFields(count) {
  const live = range(count, (at) => at).reduce(
    (object, at) => stored(configMap({ data: { [`key-${at}`]: 'a' } }), object, `manager-${at}`),
    stored(configMap({ data: data(count, 'a') })),
  );
  return pairOf(configMap({ data: { other: 'a' } }), live);
}

function bigFile(lines) {
  const text = (edited) =>
    range(lines, (at) => `line ${at}: ${at === edited ? 'edited' : 'as it was'} ${'x'.repeat(78)}`).join(
      '\n',
    );
  return pairOf(
    configMap({ data: { file: text(lines / 2) } }),
    stored(configMap({ data: { file: text() } })),
  );
}

export function benchScale({ pairs }) {
  const row = table('Growth, in milliseconds', 'Input', 'Size', 'Time', 'At ten times the size', 'Ratio');
  const grow = (name, size, make, run) => {
    const [small, large] = [size, 10 * size].map((count) => race([make(count)], [run], 5)[0] / 1000);
    row(name, size, round(small), round(large), round(large / small));
  };
  for (const [name, shape] of Object.entries(SHAPES)) {
    const make = (size) => {
      const [applied, wanted] = shape(size);
      return pairOf(wanted, stored(applied));
    };
    grow(name, 1000, make, everyCall);
  }
  grow('Managers, each in conflict', 100, manyManagers, everyCall);
  grow('Managers, each sharing a dropped field', 100, sharedFields, everyCall);
  grow('100-byte lines of a ConfigMap, through `formatReport`', 1000, bigFile, ({ desired, live }) =>
    formatReport(diff(desired, live, 'strict')),
  );

  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  const small = pairs.filter(({ text }) => text.length < 5000);
  const heapAfter = (calls) => {
    for (let call = 0; call < calls; call++) {
      const { desired, live } = small[call % small.length];
      diff(desired, live, ['strict', 'owned', 'ssa-merge'][call % 3], OURS);
    }
    collect();
    return process.memoryUsage().heapUsed;
  };
  const warm = heapAfter(50_000);
  console.log(
    `\nA million more diffs change the heap by ${Math.round((heapAfter(1_000_000) - warm) / 1024)} KB.`,
  );
}
