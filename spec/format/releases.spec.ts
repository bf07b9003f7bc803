// Whole releases through `diffAll` and `planAll`, read as their reviewer reads them.
import { diffAll, formatReport, planAll } from 'kube-drift';
import { describe, expect, it } from 'vitest';
import { chart, definition, object, role, stored, workload } from './chart.js';

const OPTIONS = { fieldManager: 'helm', prune: true, replace: true };
const asLive = (manifests) => manifests.map((each) => stored(each));
const RESULTS = {
  diffAll: (next, last, options?) => diffAll(next, asLive(last), 'strict', options),
  planAll: (next, last, options?) => planAll(next, asLive(last), 'ssa-merge', { ...OPTIONS, ...options }),
  revisions: (next, last, options?) => diffAll(next, last, 'strict', options),
};
const occurrences = (text, part) => text.split(part).length - 1;
const headings = (text) => text.match(/(?<=^[-+~!=] )\S+ \S+/gm);
const configMap = (name, data, metadata?) => object('ConfigMap', name, { data, metadata });

describe.each(Object.entries(RESULTS))('%s', (_name, compare) => {
  it.each(['text', 'markdown'])('shows a version bump briefly, with its images first, in %s', (style) => {
    const text = formatReport(compare(chart('1.3.0'), chart('1.2.0')), { style });
    const lines = text.split('\n');
    expect(lines.length).toBeLessThan(80);
    expect(lines.slice(0, 35).join('\n')).toMatch(/certificate-generator:v1.3.0[^]*controller:v1.3.0/);
    expect(occurrences(text, '"edge-1.3.0"')).toBe(1);
    expect(text).toContain('18 objects have the same 2 changes');
    expect(text).toMatch(/Role in edge \([a-z ]+\): (\w+, ){3}\w+$/m);
  });

  it('starts with removals, replacements and rollouts', () => {
    const job = (image) => chart(image).at(-1);
    const last = [
      configMap('edited', { a: '1' }),
      workload('web'),
      job('1'),
      configMap('dropped', { a: '1' }),
    ];
    const next = [
      configMap('new', {}),
      configMap('edited', { a: '2' }),
      workload('web', { image: 'app:2' }),
      job('2'),
    ];
    expect(headings(formatReport(compare(next, last)))).toEqual([
      'ConfigMap edge/dropped',
      'Job edge/certs',
      'Deployment edge/web',
      'ConfigMap edge/edited',
      'ConfigMap edge/new',
    ]);
  });

  it('does not let new or removed definitions crowd out a workload', () => {
    const definitions = (name) => Array.from({ length: 150 }, (_, at) => definition(`${name}${at}`, 100));
    const env = Array.from({ length: 60 }, (_, at) => ({ name: `SETTING_${at}`, value: 'on' }));
    const next = [...definitions('new'), workload('web', { image: 'app:2', env })];
    const result = compare(next, [...definitions('old'), workload('web')]);
    const text = formatReport(result, { style: 'markdown', maxLength: 20_000 });
    expect(text.length).toBeLessThanOrEqual(20_000);
    expect(text.split('\n').slice(0, 25).join('\n')).toMatch(/old\d+s\.example\.com[^]*image app:1 → 2/);
    expect(text).toContain('SETTING_59');
    expect(text).toMatch(/<details><summary>\d+ lines<\/summary>/);
    expect(occurrences(text, '<details>')).toBe(occurrences(text, '</details>'));
  });

  describe('an object that is renamed by its hash', () => {
    const file = (level) => `${'a = 1\n'.repeat(20)}level = ${level}\n${'b = 2\n'.repeat(20)}`;
    const user = (name) => workload('web', { envFrom: [{ configMapRef: { name } }] });
    const secret = (name, password) => object('Secret', name, { stringData: { password, user: 'admin' } });

    it('is one change with a line diff', () => {
      const last = [configMap('app-5g7h2kt8bd', { 'app.ini': file('info'), same: 'x' })];
      const text = formatReport(
        compare([configMap('app-9cf64mbb2t', { 'app.ini': file('debug'), same: 'x' })], last),
      );
      expect(text).toMatch(/: 1 (renamed|to rename)[.;]/);
      expect(text).toContain('takes the place of app-5g7h2kt8bd');
      expect(text.match(/^ {2}[-+~] .*/gm)).toEqual([
        '  ~ .data.app.ini',
        '  -   level = info',
        '  +   level = debug',
      ]);
    });

    it('succeeds the one that was in use, where older ones are left', () => {
      const last = [
        configMap('app-0a1b2c', { a: '0' }),
        configMap('app-1a1b2c', { a: '1' }),
        user('app-1a1b2c'),
      ];
      const text = formatReport(compare([configMap('app-2a1b2c', { a: '2' }), user('app-2a1b2c')], last));
      expect(text).toContain('takes the place of app-1a1b2c');
      expect(text).toContain('- ConfigMap edge/app-0a1b2c');
    });

    it.each(['text', 'markdown', 'unified'])('stays masked if it is a Secret, in %s', (style) => {
      const result = compare([secret('db-9cf64mbb2t', 'hunter3')], [secret('db-5g7h2kt8bd', 'hunter2')]);
      const text = formatReport(result, { style });
      expect(text).toContain('.data.password (secret value, which may differ)');
      expect(text + JSON.stringify(result.reports ?? result.plans.map((plan) => plan.report))).not.toMatch(
        /hunter|aHVudGVy|admin|YWRtaW4/,
      );
    });

    it('is decoded if it is a revealed Secret', () => {
      const [next, last] = [secret('db-9cf64mbb2t', 'hunter3'), secret('db-5g7h2kt8bd', 'hunter2')];
      const text = formatReport(compare([next], [last], { revealSecrets: true }));
      expect(text).toMatch(/"hunter2"\n.*"hunter3"/);
      expect(text).not.toContain('.data.user');
    });

    it.each([
      [
        'names that end in words',
        configMap('app-backend', { a: '2' }),
        configMap('app-frontend', { a: '1' }),
      ],
      ['another stem', configMap('a-9cf64mbb2t', { a: '2' }), configMap('b-5g7h2kt8bd', { a: '1' })],
      [
        'objects without data',
        role('a-9cf64mbb2t', [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]),
        role('a-5g7h2kt8bd', [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]),
      ],
      ['objects with a spec', workload('web-9cf64mbb2t'), workload('web-5g7h2kt8bd')],
    ])('is not seen in %s', (_case, next, last) => {
      expect(headings(formatReport(compare([next], [last])))).toHaveLength(2);
    });
  });
});

it('reads two revisions as before and after, and a cluster as live', () => {
  const [next, last] = [[configMap('a', { a: '2' }), configMap('b', {})], [configMap('a', { a: '1' })]];
  const revisions = formatReport(RESULTS.revisions(next, last));
  expect(revisions).toMatch(/^Changes \(strict\): 1 changed, 1 added[.;]/);
  expect(revisions).toContain('  -   before: "1"\n  +   after:  "2"');
  expect(formatReport(RESULTS.revisions(next, last), { revisions: false })).toContain('live:     "1"');
  expect(formatReport(RESULTS.diffAll(next, last))).toContain('live:     "1"');
  expect(formatReport(RESULTS.diffAll(next, last), { revisions: true })).toContain('before: "1"');
});

it('tells revisions from a cluster where the only change is a rename', () => {
  const [next, last] = [[configMap('a-9f86d081', { a: '2' })], [configMap('a-60303ae2', { a: '1' })]];
  expect(formatReport(RESULTS.revisions(next, last))).toMatch(
    /^Changes \(strict\): 1 renamed[^]*before: "1"/,
  );
  expect(formatReport(RESULTS.diffAll(next, last))).toMatch(/^Drift \(strict\): 1 renamed[^]*live: +"1"/);
});

it('puts a conflict before a rollout', () => {
  const live = [stored(workload('web')), stored(configMap('a', { a: '1' }), 'editor')];
  const next = [workload('web', { image: 'app:2' }), configMap('a', { a: '2' })];
  const text = formatReport(diffAll(next, live, 'ssa-merge', { fieldManager: 'helm' }));
  expect(headings(text)).toEqual(['ConfigMap edge/a', 'Deployment edge/web']);
});

it('keeps apart changes that only look the same', () => {
  const names = ['a', 'b', 'c', 'd'];
  const live = names.map((name) => stored(configMap(name, { a: '1' }), name === 'd' ? 'editor' : 'helm'));
  const text = formatReport(
    diffAll(
      names.map((name) => configMap(name, { a: '2' })),
      live,
      'strict',
    ),
  );
  expect(text).toContain('ConfigMap in edge (drifted): a, b, c\n'.trimEnd());
  expect(text).toMatch(/ConfigMap edge\/d .*\n.*\n.*set by editor/);

  const secrets = (value) => names.map((name) => object('Secret', name, { stringData: { a: name + value } }));
  expect(formatReport(RESULTS.diffAll(secrets(2), secrets(1)))).not.toContain('the same');
});

it('gives each object its own file in a unified diff', () => {
  const text = formatReport(RESULTS.diffAll(chart('1.3.0'), chart('1.2.0')), { style: 'unified' });
  expect(occurrences(text, '\n--- live/')).toBe(18);
  expect(occurrences(text, '"edge-1.3.0"')).toBe(18);
});

it.each([
  ['r.example.com:5000/app:1@sha256:a', 'r.example.com:5000/app:2@sha256:b', 'r.example.com:5000/app:1 → 2'],
  ['app:1@sha256:a', 'app:1@sha256:b', 'app:1@sha256:a → @sha256:b'],
  ['app:1@sha256:a', 'app:1', 'app:1@sha256:a → app:1'],
  ['app:1', 'mirror.example.com/app:1', 'app:1 → mirror.example.com/app:1'],
  ['app:1', 'app', 'app:1 → app'],
])('sums up the change from %s to %s', (from, to, line) => {
  const result = RESULTS.diffAll(
    [workload('web', { image: to }), definition('a', 50)],
    [workload('web', { image: from })],
  );
  expect(formatReport(result)).toContain(`#   image ${line}\n`);
  expect(formatReport(result, { values: false })).not.toContain('app:1');
});
