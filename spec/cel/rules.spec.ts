import { createEngine, UNKNOWN } from 'kube-drift';
import { secretFields } from 'kube-drift/rules';
import { describe, expect, it } from 'vitest';
import { crdOf, objectOf } from './ask.js';
import { refusalsOf } from './refusals.js';
import { int, keyed, object, ruled, set, text } from './writes.js';

const sample = (spec) => objectOf('Sample', 'a', { spec });
const optionsFor = (spec, root?) => ({ crds: [crdOf('Sample', { spec }, root)] });
const messagesOf = (...args) => refusalsOf(...args).map(({ message }) => message);

describe('which change a transition rule makes immutable', () => {
  function immutableFields(schema, old, value) {
    const { changes } = createEngine(optionsFor(schema)).diff(sample(value), sample(old), 'strict');
    return changes.filter(({ immutable }) => immutable).map(({ field }) => field);
  }
  const three = (rule) => ruled(object({ a: int, b: int, c: int }), rule);
  const [ones, twos] = [1, 2].map((n) => ({ a: n, b: n, c: n }));

  it.for([
    ['self.a == oldSelf.a', ['.spec.a']],
    ['self.a == oldSelf.a && self.b >= oldSelf.b', ['.spec.a']],
    ['self.a == oldSelf.a && self.b == oldSelf.b', ['.spec.a', '.spec.b']],
    ['self.a == oldSelf.a || self.b == oldSelf.b', ['.spec.a', '.spec.b']],
    ['self == oldSelf', ['.spec.a', '.spec.b', '.spec.c']],
  ])('is only one that breaks %s', ([rule, fields]) => {
    expect(immutableFields(three(rule), ones, twos)).toEqual(fields);
  });

  it('is each change past the first 100, which are not tried one by one', () => {
    const keys = Array.from({ length: 103 }, (_, at) => `k${100 + at}`);
    const all = (value) => Object.fromEntries(keys.map((key) => [key, value]));
    const schema = ruled({ type: 'object', additionalProperties: int }, 'self.k100 == oldSelf.k100');
    expect(immutableFields(schema, all(1), all(2))).toEqual(
      ['k100', 'k200', 'k201', 'k202'].map((key) => `.spec.${key}`),
    );
  });

  it('is the removed item, where a set may only grow', () => {
    const schema = ruled(set(text), 'oldSelf.all(x, x in self)');
    expect(immutableFields(schema, ['a', 'b'], ['a', 'c'])).toEqual(['.spec[="b"]']);
  });

  it('is the item that shrinks, in a keyed list', () => {
    const rule = 'self.all(x, oldSelf.all(y, x.k != y.k || x.v >= y.v))';
    const items = (a, b) => [
      { k: 'a', v: a },
      { k: 'b', v: b },
    ];
    const schema = ruled(keyed(object({ k: text, v: int }), 'k'), rule);
    expect(immutableFields(schema, items(2, 2), items(3, 1))).toEqual(['.spec[k="b"].v']);
  });

  it('is none where the rule reads an unknown, or cannot be evaluated', () => {
    expect(immutableFields(three('self.a == oldSelf.a'), ones, { ...twos, a: UNKNOWN })).toEqual([]);
    expect(immutableFields(three('self.a.future() == oldSelf.a'), ones, twos)).toEqual([]);
  });

  it("reads a client's Dates as the times that they were", () => {
    const schema = ruled(
      object({ at: { type: 'string', format: 'date-time' }, a: int }),
      'self.at == oldSelf.at',
    );
    const live = sample({ at: new Date('2024-01-01T00:00:00Z'), a: 1 });
    const report = createEngine(optionsFor(schema)).diff(sample({ a: 2 }), live, 'owned');
    expect(report.changes).toMatchObject([{ field: '.spec.a', immutable: false }]);
    expect(report.warnings.map(({ code }) => code)).toEqual(['no-last-applied']);
  });
});

describe('a validation rule', () => {
  it('passes an unknown that it reads, but not a known fault beside one', () => {
    const options = optionsFor(ruled(object({ a: int, b: int }), 'self.a > 0', 'self.a > 0 && self.b > 0'));
    expect(messagesOf(sample({ a: UNKNOWN, b: 1 }), null, options)).toEqual([]);
    expect(messagesOf(sample({ a: UNKNOWN, b: 0 }), null, options)).toEqual([
      'must satisfy the rule self.a > 0 && self.b > 0',
    ]);
  });

  it.for(['self.future()', 'self >'])('is not checked if it cannot be evaluated: %s', (rule) => {
    expect(refusalsOf(sample(1), null, optionsFor(ruled(int, rule)))).toMatchObject([
      { code: 'not-checked' },
    ]);
  });

  it('reads the name at the root, which is unknown if it is generated', () => {
    const options = optionsFor(int, ruled({}, `self.metadata.name == 'default' && self.kind == 'Sample'`));
    const named = (metadata) => refusalsOf({ ...sample(1), metadata }, null, options).length;
    expect([{ name: 'default' }, { name: 'a' }, { generateName: 'a' }].map(named)).toEqual([0, 1, 0]);
  });

  it("is in the warnings of an apply's diff, even if the live value broke it too", () => {
    const engine = createEngine(optionsFor(ruled(int, { rule: 'self > 5', message: 'too small' })));
    const warnings = (desired, live) =>
      engine.diff(desired, live, 'client-side', { lastApplied: null }).warnings;
    expect(warnings(sample(2), sample(1))).toEqual([
      {
        code: 'apply-refused',
        message: expect.stringContaining('.spec breaks a rule of its schema: too small'),
      },
    ]);
    expect(warnings(sample(1), sample(1))).toEqual([]);
  });
});

describe('a messageExpression', () => {
  const telling = (schema, messageExpression) =>
    ruled(schema, { rule: 'false', message: 'is wrong', messageExpression });
  const FALLBACK = ['breaks a rule of its schema: is wrong'];
  const pair = object({ user: text, password: text });
  const value = { user: 'admin', password: 'hunter2' };
  const masking = (schema, field) => ({
    ...optionsFor(schema),
    rules: [secretFields({ kind: 'Sample' }, field)],
  });

  it('is not run on a value that holds a masked field, or lies in one', () => {
    expect(
      messagesOf(sample(value), null, masking(telling(pair, 'self.password'), '.spec.password')),
    ).toEqual(FALLBACK);
    expect(
      messagesOf(sample(value), null, masking(object({ user: telling(text, 'self') }), '.spec')),
    ).toEqual(FALLBACK);
  });

  it('is not run on an old value that holds one', () => {
    const schema = ruled(pair, {
      rule: 'self == oldSelf',
      message: 'is wrong',
      messageExpression: 'oldSelf.password',
    });
    expect(messagesOf(sample({ user: 'a' }), sample(value), masking(schema, '.spec.password'))).toEqual(
      FALLBACK,
    );
  });

  it('is not run on an embedded Secret, or on text that holds one', () => {
    const secret = { apiVersion: 'v1', kind: 'Secret', stringData: value };
    const embedded = object({ apiVersion: text, kind: text, stringData: telling(pair, 'self.password') });
    expect(messagesOf(sample(secret), null, optionsFor(embedded))).toEqual(FALLBACK);
    expect(
      messagesOf(sample(JSON.stringify(secret)), null, optionsFor(telling({ type: 'string' }, 'self'))),
    ).toEqual(FALLBACK);
  });

  it('is run beside a masked field', () => {
    const options = masking(object({ user: telling(text, 'self'), password: text }), '.spec.password');
    expect(messagesOf(sample(value), null, options)).toEqual(['breaks a rule of its schema: admin']);
  });
});
