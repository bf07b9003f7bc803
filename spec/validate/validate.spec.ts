import { V1NetworkPolicy, V1NetworkPolicyIngressRule } from '@kubernetes/client-node';
import fc from 'fast-check';
import { defineRule } from 'kube-drift';
import { kind } from 'kube-drift/rules';
import { validate } from 'kube-drift/validate';
import { describe, expect, it } from 'vitest';
import { DriftError } from '../../src/values/errors.js';
import { UNKNOWN } from '../../src/values/unknown.js';
import { cases, definition, deployment, secret, widget, widgets } from './cases.js';

const crds = [widgets];
const RUNS = { seed: 1, numRuns: 500 };
const brief = (problems) => problems.map(({ code, field }) => `${code} ${field}`);
const errorsOf = (manifest, options = {}) => brief(validate(manifest, { crds, ...options }).errors);
const named = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: 'a' } });

function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))];
}

function replaced(value, [step, ...rest], next) {
  if (step === undefined) return next;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [step]: replaced(value[step], rest, next),
  });
}

/** One of the examples with any JSON at any one place. */
const damaged = fc
  .tuple(fc.constantFrom(...cases.map(({ manifest }) => manifest)), fc.nat(), fc.jsonValue())
  .map(([manifest, n, value]) => replaced(manifest, pathsIn(manifest)[n % pathsIn(manifest).length], value));

function resultOrDriftError(call) {
  try {
    const { valid, errors } = call();
    expect(valid).toBe(errors.length === 0);
  } catch (error) {
    // A built-in rule that throws is a fault of ours.
    if (!(error instanceof DriftError) || error.code === 'invalid-rule') throw error;
  }
}

describe('errors', () => {
  it.each(cases)('$title', ({ manifest, errors }) => {
    const before = structuredClone(manifest);
    expect(errorsOf(manifest)).toEqual(errors);
    expect(manifest).toEqual(before);
  });

  it('suggest the field that was meant', () => {
    expect(validate(deployment({ volumeMount: [] })).errors).toEqual([
      {
        code: 'unknown-field',
        path: ['spec', 'template', 'spec', 'containers', 0, 'volumeMount'],
        field: '.spec.template.spec.containers[0].volumeMount',
        message: expect.stringContaining('Did you mean "volumeMounts"?'),
        suggestion: 'volumeMounts',
      },
    ]);
    expect(validate(deployment({ flavour: 1 })).errors[0].suggestion).toBeUndefined();
  });

  it('tell a key from an index', () => {
    const { errors } = validate(secret({ stringData: { 0: 1, 'a~1': 'x' } }));
    expect(errors.map(({ path }) => path)).toEqual([
      ['stringData', '0'],
      ['stringData', 'a~1'],
    ]);
  });

  it('include a missing or malformed apiVersion and kind', () => {
    expect(errorsOf({ kind: 1 }).sort()).toEqual(['required .apiVersion', 'wrong-type .kind']);
  });

  it('never quote a Secret value', () => {
    const value = 'hunter2 hunter2!';
    const manifest = secret({
      data: { a: value, b: [value] },
      stringData: value,
      immutable: value,
      datum: value,
    });
    const result = validate({ ...manifest, metadata: { name: value, labels: { a: value } } });
    expect(result.errors).toHaveLength(7);
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });

  it('stay on one line, whatever a key holds', () => {
    const { errors, warnings } = validate({ ...named('v1', 'A\n::error::'), metadata: { 'b\u001b[0m': 1 } });
    expect(errors[0].message).toContain('.metadata["b\\u001b[0m"]');
    expect(warnings[0].message).toContain('v1 A\\n::error::');
  });

  it('are all listed, however many', () => {
    expect(validate(deployment({ env: Array(50_000).fill({}) })).errors).toHaveLength(50_000);
  });
});

describe('releases', () => {
  const messageOf = (manifest, kubernetesVersion?) =>
    validate(manifest, { kubernetesVersion }).errors[0].message;

  it('name the replacement of an API that is long gone', () => {
    expect(messageOf(named('extensions/v1beta1', 'Ingress'))).toMatch(
      /1\.22\. Use networking\.k8s\.io\/v1 Ingress/,
    );
    expect(messageOf(named('policy/v1beta1', 'PodSecurityPolicy'))).toMatch(/1\.25\. No API replaces it/);
  });

  it('decide whether a recent removal is an error', () => {
    const spec = { priorityLevelConfiguration: { name: 'a' } };
    const manifest = { ...named('flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema'), spec };
    expect(errorsOf(manifest, { kubernetesVersion: '1.31' })).toEqual([]);
    expect(errorsOf(manifest, { kubernetesVersion: 'v1.32.1-eks' })).toEqual(['removed-api .apiVersion']);
    expect(validate(manifest)).toMatchObject({ valid: true, warnings: [{ code: 'removed-api' }, {}] });
  });

  it('lack the kinds, fields and values of later ones', () => {
    expect(messageOf(named('networking.k8s.io/v1', 'ServiceCIDR'), '1.32')).toMatch(/from Kubernetes 1\.33/);
    const manifest = deployment({}, { resources: {} });
    expect(messageOf(manifest, '1.31')).toMatch(/not a field in Kubernetes 1\.31/);
    expect(errorsOf(manifest)).toEqual([]);
    const quota = { ...named('v1', 'ResourceQuota'), spec: { scopes: ['VolumeAttributesClass'] } };
    expect(errorsOf(quota, { kubernetesVersion: '1.32' })).toEqual(['not-in-enum .spec.scopes[0]']);
    expect(errorsOf(quota, { kubernetesVersion: '1.33' })).toEqual([]);
  });
});

describe('a check that only some releases make', () => {
  const { spec } = deployment({ name: 'Upper', imagePullPolicy: 1 });
  const statefulSet = { ...named('apps/v1', 'StatefulSet'), spec: { ...spec, replicas: -1 } };
  const service = { ...named('v1', 'Service'), metadata: { name: '1st' }, spec: { ports: [{ port: 80 }] } };
  const container = '.spec.template.spec.containers[0]';
  const always = ['invalid-value .spec.replicas', `wrong-type ${container}.imagePullPolicy`];

  it.each([
    [statefulSet, `invalid-name ${container}.name`, always, '1.34', '1.33'],
    [service, 'invalid-name .metadata.name', [], '1.35', '1.36'],
  ])(
    'is a warning about a $kind, unless the release is given',
    (manifest, disputed, errors, strict, lenient) => {
      expect(errorsOf(manifest).sort()).toEqual(errors);
      expect(brief(validate(manifest).warnings)).toEqual([disputed, 'not-checked .']);
      expect(errorsOf(manifest, { kubernetesVersion: strict }).sort()).toEqual([disputed, ...errors]);
      expect(errorsOf(manifest, { kubernetesVersion: lenient }).sort()).toEqual(errors);
    },
  );
});

describe('warnings', () => {
  it('say that a kind has no schema, while its metadata is checked', () => {
    const { errors, warnings } = validate(widget({}, {}, { labels: { a: 1 } }));
    expect(brief(errors)).toEqual(['wrong-type .metadata.labels.a']);
    expect(brief(warnings)).toEqual(['no-schema .kind', 'not-checked .']);
  });

  it.each([
    ['apps/v1', 'Deploymnet'],
    ['v1', 'Deployment'],
  ])('point from %s %s to the built-in kind', (apiVersion, kind) => {
    expect(validate(named(apiVersion, kind)).warnings[0].message).toContain('mean apps/v1 Deployment?');
  });

  it('name the checks that did not run', () => {
    const ruled = (rule) => definition('Widget', { ...sized, 'x-kubernetes-validations': [{ rule }] });
    const sized = { type: 'object', properties: { size: { type: 'integer' } } };
    const unchecked = (manifest, rule) => validate(manifest, { crds: [ruled(rule)] }).warnings.at(-1).message;
    expect(unchecked(widget(), 'self.size > 0')).toMatch(/^Not checked: [^.]*admission[^.]*\.$/);
    expect(unchecked(widget(), 'self.size.isPrime()')).toMatch(/\.spec has a rule that was not run.*isPrime/);
    expect(unchecked(widget({ size: 'a' }), 'self.size > 0')).toMatch(/before CEL rules can run/);
  });
});

describe('unknown values', () => {
  it.each([UNKNOWN, '04da6b54-80e4-46f7-96ec-b56ff0331ba9'])('%s may stand anywhere', (unknown) => {
    for (const { manifest } of cases.filter(({ errors }) => errors.length === 0)) {
      for (const path of pathsIn(manifest)) {
        expect(errorsOf(replaced(manifest, path, unknown)), path.join('.')).toEqual([]);
      }
    }
  });

  it('may be keys, and equal nothing', () => {
    expect(
      errorsOf(deployment({ name: undefined, [UNKNOWN]: 'a' }, { nodeSelector: { [UNKNOWN]: 'a' } })),
    ).toEqual([]);
    expect(
      errorsOf(widget({ tags: [UNKNOWN, UNKNOWN], routes: [{ name: UNKNOWN }, { name: UNKNOWN }] })),
    ).toEqual([]);
  });

  it('hide no other error', () => {
    expect(errorsOf(widget({ size: UNKNOWN, mode: 'x' }))).toEqual(['not-in-enum .spec.mode']);
  });
});

describe('options', () => {
  const pinned = defineRule({
    id: 'pinned-images',
    description: 'Our policy demands a tag.',
    on: kind('apps/Deployment', '.spec.template.spec.containers[*].image'),
    check: (image) => !image.includes(':') && 'must have a tag',
  });

  it("run a user's checks, and leave out disabled ones", () => {
    const manifest = deployment({}, {}, { replicas: -1 });
    const image = 'invalid-value .spec.template.spec.containers[0].image';
    expect(errorsOf(manifest, { rules: [pinned] })).toEqual([image, 'invalid-value .spec.replicas']);
    expect(errorsOf(manifest, { rules: [pinned], disable: ['check-workloads'] })).toEqual([image]);
    expect(errorsOf(manifest)).toEqual(['invalid-value .spec.replicas']);
  });

  it('refuse a rule whose path the CRD lacks', () => {
    const misspelt = defineRule({
      ...pinned,
      clauses: [{ on: kind('example.com/Widget', '.spec.sise'), check: () => 'no' }],
    });
    expect(() => validate(widget(), { crds, rules: [misspelt] })).toThrow(/no such field/);
  });

  it("check what the cluster's admission makes of the manifest", () => {
    const pod = {
      ...named('v1', 'Pod'),
      spec: deployment({ resources: { requests: { cpu: 2 } } }).spec.template.spec,
    };
    const limits = {
      ...named('v1', 'LimitRange'),
      spec: { limits: [{ type: 'Container', default: { cpu: 1 } }] },
    };
    for (const object of [pod, limits]) object.metadata.namespace = 'team';
    expect(errorsOf(pod)).toEqual([]);
    expect(errorsOf(pod, { cluster: [limits] })).toEqual([
      'invalid-value .spec.containers[0].resources.requests.cpu',
    ]);
  });

  it.each([{ kubernetesVersoin: '1.34' }, { disable: ['nothing'] }, { rules: pinned }])(
    'refuse %j',
    (options) => {
      expect(() => validate(deployment(), options)).toThrow(
        expect.objectContaining({ code: 'invalid-option' }),
      );
    },
  );
});

describe('an update', () => {
  const relabelled = (app) => {
    const { spec } = deployment();
    const template = { ...spec.template, metadata: { labels: { app } } };
    return deployment({}, {}, { selector: { matchLabels: { app } }, template });
  };
  const fixed = definition('Widget', {
    type: 'object',
    properties: { size: { type: 'integer', 'x-kubernetes-validations': [{ rule: 'self >= oldSelf' }] } },
  });

  it('may not change an immutable field', () => {
    expect(errorsOf(relabelled('other'))).toEqual([]);
    expect(errorsOf(relabelled('other'), { live: deployment() })).toEqual([
      'immutable .spec.selector.matchLabels.app',
    ]);
    expect(errorsOf(deployment({ image: 'other' }), { live: deployment() })).toEqual([]);
  });

  it('must pass transition rules, and is told so once', () => {
    const options = { crds: [fixed], live: widget({ size: 2 }) };
    expect(errorsOf(widget({ size: 1 }), options)).toEqual(['immutable .spec.size']);
    expect(errorsOf(widget({ size: 3 }), options)).toEqual([]);
  });

  it('passes with an unknown on either side', () => {
    expect(errorsOf(relabelled(UNKNOWN), { live: deployment() })).toEqual([]);
    expect(errorsOf(deployment(), { live: relabelled(UNKNOWN) })).toEqual([]);
    expect(errorsOf(relabelled('other'), { live: UNKNOWN })).toEqual([]);
    for (const { manifest } of cases.filter(({ errors }) => errors.length === 0)) {
      for (const path of pathsIn(manifest)) {
        const unknown = replaced(manifest, path, UNKNOWN);
        expect(errorsOf(unknown, { live: manifest }), path.join('.')).toEqual([]);
        expect(errorsOf(manifest, { live: unknown }), path.join('.')).toEqual([]);
      }
    }
  });

  it('passes with an unknown that may pair the items of a list differently', () => {
    const pod = (...tolerations) => ({
      ...named('v1', 'Pod'),
      spec: deployment({}, { tolerations }).spec.template.spec,
    });
    const [a, b] = [
      { key: 'a', effect: 'NoSchedule' },
      { key: 'b', effect: 'NoSchedule' },
    ];
    expect(errorsOf(pod(b), { live: pod(a) })).toEqual(['immutable .spec.tolerations[0].key']);
    expect(errorsOf(pod(b, { ...a, effect: UNKNOWN }), { live: pod(a) })).toEqual([]);
  });

  it('is refused if the live object is another one', () => {
    const error = expect.objectContaining({ code: 'different-resources' });
    expect(() => validate(deployment(), { live: secret() })).toThrow(error);
  });

  it('gives a result or a DriftError, whatever the two objects', () => {
    const law = (manifest, n, value) => {
      const other = replaced(manifest, pathsIn(manifest)[n % pathsIn(manifest).length], value);
      resultOrDriftError(() => validate(manifest, { crds, live: other }));
      resultOrDriftError(() => validate(other, { crds, live: manifest }));
    };
    fc.assert(fc.property(damaged, fc.nat(), fc.jsonValue(), law), RUNS);
  });
});

describe('input', () => {
  it('may be as a typed client holds it', () => {
    const ingress = [Object.assign(new V1NetworkPolicyIngressRule(), { _from: [{ podSelector: {} }] })];
    const policy = Object.assign(new V1NetworkPolicy(), named('networking.k8s.io/v1', 'NetworkPolicy'), {
      metadata: { name: 'a', creationTimestamp: new Date(0), labels: undefined },
      spec: { ingress },
    });
    expect(errorsOf(policy)).toEqual([]);
  });

  it('is refused if it is no object, or contains itself', () => {
    const cyclic = deployment();
    cyclic.spec.template = cyclic;
    expect(() => validate(cyclic)).toThrow(expect.objectContaining({ code: 'cycle' }));
    expect(() => validate([])).toThrow(expect.objectContaining({ code: 'invalid-object' }));
  });

  it('gives a result or a DriftError, whatever the manifest', () => {
    const law = (manifest) => resultOrDriftError(() => validate(manifest, { crds }));
    fc.assert(fc.property(fc.oneof(damaged, damaged, fc.jsonValue()), law), { ...RUNS, numRuns: 3000 });
    for (const key of ['__proto__', 'constructor', 'toString']) {
      law(named(key, key));
      law(named('v1', key));
      expect(errorsOf(JSON.parse(`{"apiVersion":"v1","kind":"LimitRange","${key}":1}`))).toEqual([
        `unknown-field .${key}`,
      ]);
    }
  });

  it('gives a result or a DriftError, whatever the options', () => {
    const paths = pathsIn(widgets);
    const crd = fc
      .tuple(fc.constantFrom(...paths), fc.jsonValue())
      .map(([path, value]) => replaced(widgets, path, value));
    const junk = fc.record(
      { crds: fc.jsonValue(), openapi: fc.jsonValue(), kubernetesVersion: fc.jsonValue() },
      { requiredKeys: [] },
    );
    const options = fc.oneof(
      crd.map((one) => ({ crds: [one] })),
      junk,
      fc.jsonValue(),
    );
    fc.assert(
      fc.property(options, (given) => resultOrDriftError(() => validate(widget(), given))),
      RUNS,
    );
  });
});

describe('the cache', () => {
  it('reads a CRD once, whatever holds it', () => {
    let reads = 0;
    const crd = new Proxy(widgets, { get: (target, key) => (reads++, target[key]) });
    validate(widget(), { crds: [crd] });
    expect(reads).toBeGreaterThan(0);
    reads = 0;
    expect(validate(widget({ size: 0 }), { crds: [crd] }).valid).toBe(false);
    expect(reads).toBe(0);
  });

  it('does not read it again when another CRD joins it', () => {
    let reads = 0;
    const crd = {
      ...widgets,
      spec: new Proxy(widgets.spec, { ownKeys: (target) => (reads++, Reflect.ownKeys(target)) }),
    };
    validate(widget(), { crds: [crd] });
    expect(reads).toBeGreaterThan(0);
    reads = 0;
    validate(widget(), { crds: [definition('Gadget', { type: 'object' }), crd] });
    expect(reads).toBe(0);
  });

  it('sees a CRD that is added to the same array', () => {
    const growing = [];
    expect(errorsOf(widget({ size: 0 }), { crds: growing })).toEqual([]);
    growing.push(widgets);
    expect(errorsOf(widget({ size: 0 }), { crds: growing })).toEqual(['invalid-value .spec.size']);
  });

  it('tells two CRDs of one kind apart', () => {
    expect(errorsOf(widget())).toEqual([]);
    expect(errorsOf(widget(), { crds: [definition('Widget', { type: 'string' })] })).toEqual([
      'wrong-type .spec',
    ]);
  });

  it('keeps nothing of an object or a result', () => {
    const manifest = deployment();
    validate(manifest).warnings[0].path.push('changed');
    manifest.spec.replicas = 'two';
    const { errors, warnings } = validate(manifest);
    expect(brief(errors)).toEqual(['wrong-type .spec.replicas']);
    expect(warnings[0].path).toEqual([]);
  });
});

it('a List is only as valid as its items', () => {
  const item = (name) => ({ metadata: { name } });
  const list = (...items) => ({ apiVersion: 'v1', kind: 'ConfigMapList', items });
  expect(validate(list(item('a'))).valid).toBe(true);
  expect(validate(list(item('a'), item('B'))).errors).toMatchObject([
    { code: 'invalid-name', field: '.items[1].metadata.name' },
  ]);
});
