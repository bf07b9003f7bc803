import * as library from 'kube-drift';
import { validate } from 'kube-drift/validate';
import { describe, expect, it } from 'vitest';
import { widget } from '../support/custom.js';
import { DIFF_MODES, OURS } from '../support/modes.js';
import { applied, APP, base64, configMap, deployment, managed, object, secret } from '../support/objects.js';
import { changesOf, errorOf } from '../support/outcome.js';

const { diff, diffAll, formatReport, MASKED, plan, predict } = library;
const tracked = (live) => managed(live, applied(OURS.fieldManager, 'metadata.labels.a'));

/** A policy and its binding, which set the label `copy` on every object. `param` names a Secret. */
function policy(expression, param) {
  const rule = { apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*'] };
  const labelling = `Object{metadata: Object.metadata{labels: {"copy": ${expression}}}}`;
  const admission = (kind, spec) =>
    object('admissionregistration.k8s.io/v1', kind, { metadata: { name: 'copy' }, spec });
  return [
    admission('MutatingAdmissionPolicy', {
      paramKind: param && { apiVersion: 'v1', kind: 'Secret' },
      matchConstraints: { resourceRules: [rule] },
      mutations: [{ patchType: 'ApplyConfiguration', applyConfiguration: { expression: labelling } }],
    }),
    admission('MutatingAdmissionPolicyBinding', {
      policyName: 'copy',
      paramRef: param && { name: param, namespace: 'default' },
    }),
  ];
}

/** Each result and message that may be shown to people, for one pair. */
function shownFor(desired, live) {
  const calls = DIFF_MODES.flatMap((mode) => [
    () => diff(desired, live, mode, { ...OURS, explain: true }),
    () => diff(desired, live, mode, OURS),
    () => diffAll([desired], [live], mode, OURS),
    () => diffAll([configMap({}, { name: 'other' })], [desired], mode, OURS),
    () => ({ ...plan(desired, live, mode, OURS), requests: undefined, predicted: undefined }),
    () => formatReport(diff(desired, live, mode, OURS)),
  ]);
  return [...calls, () => validate(desired)].map((call) => {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof library.DriftError)) throw error;
      return { message: error.message, path: error.path };
    }
  });
}

describe('a secret value that YAML read as a map', () => {
  const HOLDERS = {
    stringData: (password) => secret({ stringData: { password } }),
    data: (password) => secret({ data: { password } }),
    'a misspelt field': (password) => secret({ stringdata: { password } }),
    'an annotation': (password) => secret({ metadata: { annotations: { password } } }),
    'an embedded Secret': (password) => widget({ inner: secret({ stringData: { password } }) }),
  };

  it.each(Object.entries(HOLDERS))('shows none of its keys in %s', (_name, holding) => {
    for (const value of [{ 'sample-new': null }, [{ 'sample-new': { 'sample-inner': 1 } }]])
      for (const live of [undefined, tracked(holding('b2xk')), tracked(holding({ 'sample-old': null }))])
        expect(JSON.stringify(shownFor(holding(value), live))).not.toContain('sample-');
  });

  it('nor in the path of an error', () => {
    const broken = HOLDERS.stringData({ 'sample-new': Infinity });
    expect(errorOf(() => diff(broken, null, 'strict')).path).toEqual(['stringData', 'password']);
  });
});

describe("Pulumi's secret wrapper", () => {
  const wrapped = (value) => ({
    '4dabf18193072939515e22adb298388d': '1b47061264138c4ac30d75fd1eb44270',
    value,
  });
  const app = (token, level = 'info') =>
    deployment({
      container: {
        env: [
          { name: 'TOKEN', value: token },
          { name: 'LEVEL', value: level },
        ],
      },
    });

  it('is compared and sent as its value', () => {
    expect(diff(app(wrapped('sample-a')), app('sample-a'), 'strict')).toMatchObject({
      drifted: false,
      warnings: [],
    });
    expect(diff(app('sample-a'), app(wrapped('sample-a')), 'strict').drifted).toBe(false);
    expect(predict(app(wrapped('sample-a')))).toEqual(predict(app('sample-a')));
  });

  it('masks its place on both sides, and no other', () => {
    expect(diff(app(wrapped('sample-a'), 'debug'), app('sample-b'), 'owned').changes).toMatchObject([
      { field: `${APP}.env[name="TOKEN"].value`, desired: MASKED, live: MASKED },
      { desired: 'debug', live: 'info' },
    ]);
    expect(diff(app(wrapped('a')), app('b'), 'owned', { revealSecrets: true }).changes[0].desired).toBe('a');
  });

  it.each([
    ['a value', (value) => app(wrapped(value))],
    ['a map', (value) => configMap(wrapped({ token: value }))],
    ['an item', (value) => deployment({ container: { args: ['--token', wrapped(value)] } })],
    ['a list', (value) => deployment({ container: { env: wrapped([{ name: value, value }]) } })],
    [
      'a repeated key',
      (value) => deployment({ container: { env: [{ name: wrapped(value) }, { name: wrapped(value) }] } }),
    ],
    ['a list key', (value) => deployment({ container: { env: [{ name: wrapped(value) }] } })],
  ])('is never shown around %s', (_name, holding) => {
    const plain = predict(holding('sample-old'), null, 'ssa-merge', { fieldManager: 'them' });
    for (const live of [undefined, plain, tracked(holding('sample-old'))])
      expect(JSON.stringify(shownFor(holding('sample-new'), live))).not.toContain('sample-');
  });

  it.each([
    ['an env var', (name, value) => deployment({ container: { env: [{ name, value }] } })],
    ['a container', (name, value) => deployment({ container: { name, env: [{ name: 'TOKEN', value }] } })],
    ['a key', (name, value) => configMap({ [name]: value })],
    ['a key without a schema', (name, value) => widget({ tokens: { [name]: value } })],
  ])('masks the former value when %s is renamed', (_name, holding) => {
    const live = predict(holding('before', 'sample-old'), null, 'ssa-merge', OURS);
    const shown = JSON.stringify(shownFor(holding('after', wrapped('sample-new')), live));
    expect(shown).toContain('before');
    expect(shown).not.toContain('sample-');
  });

  it('masks each of very many', () => {
    const many = (wrap) =>
      configMap(Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`k${at}`, wrap])));
    const { changes } = diff(many(wrapped('a')), many('b'), 'strict');
    expect(changes.filter(({ desired, live }) => desired === MASKED && live === MASKED)).toHaveLength(5000);
  });

  it('masks its value where live has it in another field', () => {
    const live = deployment({ container: { args: ['--verbose', '--token=sample-a'] } });
    expect(diff(app(wrapped('sample-a')), live, 'strict').changes[0].live).toEqual(['--verbose', MASKED]);
  });

  it('in lastApplied masks the value that is dropped', () => {
    const lastApplied = configMap({ token: wrapped('sample-old') });
    const report = diff(configMap({ a: '1' }), configMap({ a: '1', token: 'sample-old' }), 'owned', {
      lastApplied,
    });
    expect(report.changes).toMatchObject([{ op: 'remove', live: MASKED }]);
  });

  it('in lastApplied masks the value in an object that is removed', () => {
    const last = app(wrapped('sample-old'));
    const live = tracked(app('sample-old'));
    live.metadata.uid = 'uid-1';
    const reports = [
      plan(null, live, 'owned', { ...OURS, lastApplied: last }).report,
      library.planAll([], [live], 'owned', { ...OURS, prune: true, lastApplied: [last] }).plans[0].report,
      diffAll([configMap({})], [live], 'owned', { lastApplied: [last] }).reports[1],
    ];
    for (const { changes } of reports)
      expect(changes[0].live.spec.template.spec.containers[0].env).toEqual(
        app(MASKED).spec.template.spec.containers[0].env,
      );
  });
});

describe("a copy of a Secret's value", () => {
  const [old, next] = ['sample-old', 'sample-next'].map(base64);
  const holding = (pin, labels) => secret({ metadata: { labels }, data: { pin } });
  const copying = (expression, more, binding) =>
    library.createEngine({ cluster: [...more, ...policy(expression, binding)] });

  it('is masked in a label, in plain text, in base64 and cut short', () => {
    const labels = { plain: 'v-sample-old-and-long-enough', team: 'shop' };
    const pin = base64('sample-old-and-long-enough');
    const live = holding(pin, { ...labels, encoded: pin.replace(/=/g, ''), cut: pin.slice(0, 20) });
    expect(diff(holding(next), live, 'strict').changes[1].live).toEqual({
      plain: MASKED,
      encoded: MASKED,
      cut: MASKED,
      team: 'shop',
    });
  });

  it('is masked where a policy writes it', () => {
    const engine = copying('object.data.pin.replace("=", "")', []);
    const live = engine.predict(holding(old));
    expect(old).toContain(live.metadata.labels.copy);
    expect(engine.diff(holding(next), live, 'owned').changes[1]).toMatchObject({
      desired: MASKED,
      live: MASKED,
    });
  });

  it('is masked where a policy takes it from its params', () => {
    const engine = copying(
      'params.data.pin.replace("=", "")',
      [{ ...holding(next), metadata: { name: 'pin' } }],
      'pin',
    );
    expect(
      engine.diff(configMap({}), configMap({}, { labels: { copy: old } }), 'owned').changes,
    ).toMatchObject([{ field: '.metadata.labels.copy', desired: MASKED, live: MASKED }]);
  });

  it('is not quoted by a policy that fails on it', () => {
    for (const expression of [
      '{"a": "b"}[V]',
      'string(int(V))',
      'string(quantity(V))',
      'string(duration(V))',
      'string(url(V))',
      'string(ip(V))',
      '"a".find(V + "(")',
    ]) {
      const { warnings } = copying(expression.replace('V', 'object.data.pin'), []).diff(
        holding(next),
        holding(old),
        'strict',
      );
      expect(warnings.map(({ code }) => code)).toEqual(['admission']);
      expect(warnings[0].message).not.toContain(next.slice(0, 8));
    }
  });
});

describe("Pulumi's unresolved Output", () => {
  const text = (method) => `Calling [${method}] on an [Output<T>] is not supported.\n\nTo get the value...`;
  class Output {
    __pulumiOutput = true;
    toJSON = () => text('toJSON');
    toString = () => text('toString');
  }

  it.each([new Output(), `https://${new Output()}`, JSON.stringify({ a: new Output() })])(
    'is refused: %#',
    (url) => {
      const error = errorOf(() => plan(configMap({ url }), null, 'owned', OURS));
      expect([error.code, error.path]).toEqual(['invalid-object', ['data', 'url']]);
      expect(error.remedy).toContain('UNKNOWN');
    },
  );

  it('can be mended where its text was stored', () => {
    const live = tracked(configMap({ url: text('toJSON') }));
    expect(changesOf(plan(configMap({ url: 'a' }), live, 'owned', OURS).report)).toEqual([
      'replace .data.url',
    ]);
    expect(changesOf(diffAll([secret({})], [live], 'strict').reports[1])).toEqual(['remove .']);
  });
});

it.each(['\n::error::a', '::error::a', '\u001b[2J', '\u202e', '\u0085', '\u2028'])(
  'no message holds the name %j as it stands',
  (text) => {
    const named = configMap({}, { name: text });
    const objects = [
      named,
      configMap({}, { namespace: text }),
      object('v1', text),
      object(text, 'ConfigMap'),
      configMap({ [text]: 1 }),
      configMap({ [text]: Infinity }),
      { ...configMap(), [text]: 1 },
      deployment({ container: { name: text, image: 1 } }),
    ];
    const messages = [];
    for (const desired of objects)
      for (const live of [undefined, desired, named, managed(desired, applied(text, 'data.a'))])
        JSON.stringify(
          shownFor(desired, live),
          (key, value) => (key === 'message' && messages.push(value), value),
        );
    expect(messages.length).toBeGreaterThan(100);
    expect([...new Set(messages.filter((message) => /[^ -~]|^::/.test(message)))]).toEqual([]);
  },
);
