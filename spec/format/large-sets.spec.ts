// What keeps the report of a large chart readable.
import { diffAll, formatReport } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { chart, definition, object, workload } from './chart.js';
import { change, editor, replace, report } from './inputs.js';

const compare = (next, last, options?) => formatReport(diffAll(next, last, 'strict'), options);
const body = (changes, options?) => formatReport(report(changes), options).split('\n').slice(4);
const overview = (text) => text.split('Overview\n')[1].split('\n\n')[0].split('\n');
const configMap = (name, data) => object('ConfigMap', name, { data });

describe('a change in several places of one object', () => {
  const minimum = (name, rest?) => change('add', `.${name}.minimum`, { desired: 0, ...rest });
  const changes = [minimum('a'), replace('x', 'y', '.b.type'), minimum('c'), minimum('d')];

  it('is shown once, with every place', () => {
    expect(body(changes).slice(0, 7)).toEqual([
      '  + .a.minimum (only in the manifest)',
      '  +   0',
      '  #   the same in 2 more places:',
      '  #     .c.minimum',
      '  #     .d.minimum',
      '',
      '  ~ .b.type',
    ]);
  });

  it.each([
    ['value', { desired: 1 }],
    ['item', { context: { name: 'other' } }],
    ['manager', { managers: [editor] }],
    ['immutability', { immutable: true }],
  ])('is not joined with one of another %s', (_name, rest) => {
    expect(body([minimum('a'), minimum('b'), minimum('c', rest)]).join()).not.toContain('the same');
  });

  it('is not assumed of masked values', () => {
    const masked = ['a', 'b', 'c'].map((name) => replace('(sensitive)', '(sensitive)', `.${name}.token`));
    expect(body(masked).join()).not.toContain('the same');
  });

  it.each([{ values: false }, { style: 'unified' }])('is repeated with %o', (options) => {
    expect(body(changes, options).join()).not.toContain('the same');
  });

  it('counts each place when it is left out', () => {
    const text = formatReport(report([replace('x', 'y'.repeat(200)), ...changes]), { maxLength: 480 });
    expect(text).toContain('… 4 changes left out');
  });
});

describe('long paths', () => {
  const start = (version) => `.spec.versions[${version}].schema.openAPIV3Schema.properties.spec.properties`;
  const added = (field, desired) => change('add', field, { desired });
  const paths = (lines) =>
    lines.filter((line) => /^ {2}[+#] \S/.test(line)).map((line) => line.slice(4).replace(/ \(.*/, ''));
  const long = '.endpoints.items.properties.relabelings.minimum';

  it('give their common start once for each run of neighbours', () => {
    const fields = [0, 1].flatMap((version) => [start(version) + long, `${start(version)}.port`]);
    expect(paths(body([...fields, '.spec.scope'].map(added)))).toEqual([
      ...[0, 1].flatMap((version) => [`… stands for ${start(version)}`, `…${long}`, '….port']),
      '.spec.scope',
    ]);
  });

  it.each([[[start(0) + long]], [[`${start(0)}.a`, `${start(0)}.b`]]])('stay whole in %j', (fields) => {
    expect(paths(body(fields.map(added)))).toEqual(fields);
  });
});

describe('the overview', () => {
  it('names each object with changes of its own, and counts the others', () => {
    const [last, next] = [
      [definition('a', 1), configMap('edited', { a: '1' })],
      [definition('a', 2), configMap('edited', { a: '2' }), configMap('new', {})],
    ];
    expect(overview(compare([...next, ...chart('1.3.0')], [...last, ...chart('1.2.0')])).slice(-3)).toEqual([
      '  ~ ConfigMap edge/edited (v1): changed',
      '  + ConfigMap edge/new (v1): added',
      '  # further down: 1 CRD, 16 objects with only shared changes',
    ]);
  });

  it('has the images that an operator is given in flags and variables', () => {
    const operator = (version) =>
      workload('operator', {
        args: [
          `--reloader=quay.io/a/reloader:v${version}`,
          `--url=https://example.com/a:${version}`,
          `--listen=example.com:808${version}`,
        ],
        env: [{ name: 'PROXY', value: `example.com:5000/proxy:${version}` }],
      });
    const lines = overview(compare([operator(2), ...chart('1.3.0')], [operator(1), ...chart('1.2.0')]));
    expect(lines.filter((line) => /image (?!registry)/.test(line))).toEqual([
      '  #   image quay.io/a/reloader:v1 → v2',
      '  #   image example.com:5000/proxy:1 → 2',
    ]);
  });

  it.each([
    [9, 9],
    [10, 8],
  ])('names, of %i removed objects, %i', (removed, named) => {
    const last = Array.from({ length: removed }, (_, at) => configMap(`old-${at}`, { a: '1' }));
    const lines = overview(compare([configMap('new', {})], last));
    expect(lines.filter((line) => line.includes('old-'))).toHaveLength(named);
  });
});

it('puts even a short change to a CRD after the other objects', () => {
  const text = compare(
    [definition('a', 2), configMap('b', { a: '2' })],
    [definition('a', 1), configMap('b', { a: '1' })],
  );
  expect(text.match(/(?<=^~ )\w+/gm)).toEqual(['ConfigMap', 'CustomResourceDefinition']);
});

it('folds what a removed object held, and not what changes in a workload', () => {
  const data = Object.fromEntries([...'abcdefgh'].map((key) => [key, 'held']));
  const text = compare([workload('web', { image: 'app:2' })], [workload('web'), configMap('old', data)], {
    style: 'markdown',
  });
  const open = text.replace(/<details>[^]*?<\/details>/g, '');
  expect(text).toContain('"held"');
  expect(open).not.toContain('"held"');
  expect(open).toMatch(/ConfigMap edge\/old[^]*"app:2"/);
});
