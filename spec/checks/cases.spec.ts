import { createEngine, defineRule, UNKNOWN } from 'kube-drift';
import { validate } from 'kube-drift/validate';
import { describe, expect, it } from 'vitest';
import { checkRules } from '../../rules/checks/index.js';
import { casesOf, manifestOf, titleOf, topics } from './cases.js';
import { parts, partsRefusing } from './parts.js';
import { edited, seeds } from './seeds.js';

const errorsIn = (manifest, minor) => validate(manifest, { kubernetesVersion: minor && `1.${minor}` }).errors;
const allCases = topics.flatMap(casesOf);

/** An older release may accept a case only because it drops a gated field, which `validate` checks all the same. */
const isAcceptedLately = ({ acceptedBy, refusedBy }) => acceptedBy.at(-1) > (refusedBy.at(-1) ?? 0);

describe.each(topics)('%s', (topic) => {
  const cases = casesOf(topic);

  it('refuses what a real server refused', () => {
    const missed = cases.flatMap((one) =>
      one.refusedBy
        .filter((minor) => errorsIn(manifestOf(one), minor).length === 0)
        .map((minor) => `1.${minor} ${titleOf(one)}`),
    );
    expect(missed).toEqual([]);
  });

  it('accepts what a real server accepted, with or without being told its release', () => {
    const refused = cases.flatMap((one) =>
      [...one.acceptedBy, ...(isAcceptedLately(one) ? [undefined] : [])].flatMap((minor) =>
        errorsIn(manifestOf(one), minor).map(({ message }) => `${minor} ${titleOf(one)}: ${message}`),
      ),
    );
    expect(refused).toEqual([]);
  });
});

it('each case has the answer of some server', () => {
  expect(allCases.filter(({ refusedBy, acceptedBy }) => refusedBy.length + acceptedBy.length === 0)).toEqual(
    [],
  );
});

describe('each check or exemption at each of its targets', () => {
  const UNANSWERED = [
    {
      parts: /^unchecked-fields: (kinds\.status|.*\.managedFields|.*\.configSource)/,
      why: 'They are only for schemaOf: a write leaves these out before it checks.',
    },
    {
      parts: /^check-(required|enums):/,
      why: 'They are generated from markers, and many are of types that only a status holds.',
    },
    {
      parts: /embedded resources|^check-metadata: kinds\.metadata #1$/,
      why: 'They need a CRD or a stored object. spec/live/checks.spec.ts asks the server.',
    },
    {
      parts: /^unchecked-fields: .*(metadata\.name #1|StatefulSetSpec\.template\.spec #2)$/,
      why: 'They need an unknown kind, or an object that an older release stored. See updates.spec.ts.',
    },
    { parts: /kinds\.metadata\.(name|generateName) #6$/, why: 'A LeaseCandidate is not served by default.' },
    {
      parts: /Secret\.stringData/,
      why: 'It is only for schemaOf: the keys are refused once they are in data.',
    },
    {
      parts: /RollingUpdateStatefulSetStrategy\.maxUnavailable/,
      why: 'Its gate is off in the recorded releases.',
    },
  ];
  const needed = new Set(
    allCases.flatMap((one) =>
      one.refusedBy.flatMap((minor) => {
        const refusing = partsRefusing(manifestOf(one), minor);
        return refusing.length === 1 ? refusing : [];
      }),
    ),
  );
  const isExemptionNeeded = (part) =>
    casesOf('unchecked-fields').some((one) =>
      one.acceptedBy.some((minor) => partsRefusing(manifestOf(one), minor, part).length > 0),
    );
  for (const part of parts)
    if (part.startsWith('unchecked-fields') && isExemptionNeeded(part)) needed.add(part);
  const unneeded = [...parts].filter((part) => !needed.has(part));

  it('decides some case as a server did, or is listed with a reason', () => {
    expect(unneeded.filter((part) => !UNANSWERED.some(({ parts: listed }) => listed.test(part)))).toEqual([]);
  });

  it('is no longer listed once a case needs it', () => {
    expect(UNANSWERED.filter(({ parts: listed }) => !unneeded.some((part) => listed.test(part)))).toEqual([]);
  });

  it("is well formed and on a field that exists, as a user's rule must be", () => {
    const copies = checkRules.map((rule) => defineRule({ ...rule }));
    expect(() => createEngine({ rules: copies })).not.toThrow();
  });
});

function* pointersIn(value, prefix = '') {
  if (typeof value !== 'object') return;
  for (const [key, inner] of Object.entries(value)) {
    const pointer = prefix + key.replaceAll('/', '~1');
    yield pointer;
    yield* pointersIn(inner, `${pointer}/`);
  }
}

describe('UNKNOWN', () => {
  it('passes at every place of a valid manifest', () => {
    const refused = Object.entries(seeds).flatMap(([name, seed]) =>
      [...pointersIn(seed)].flatMap((pointer) =>
        errorsIn(edited(seed, { [pointer]: UNKNOWN })).map(({ message }) => `${name} ${pointer}: ${message}`),
      ),
    );
    expect(refused).toEqual([]);
  });

  it('passes in place of any value that a server accepted', () => {
    const refused = allCases.flatMap((one) =>
      Object.keys(one.acceptedBy.length ? one.edits : {})
        .filter((pointer) => one.edits[pointer] !== null)
        .flatMap((pointer) =>
          errorsIn(edited(manifestOf(one), { [pointer]: UNKNOWN }), one.acceptedBy.at(-1)),
        )
        .map(({ message }) => `${titleOf(one)}: ${message}`),
    );
    expect(refused).toEqual([]);
  });

  it('hides no fault that does not depend on it', () => {
    const pod = edited(seeds.pod, {
      'spec/containers/0/image': UNKNOWN,
      'spec/containers/0/name': null,
      'spec/containers/0/ports': UNKNOWN,
      'spec/containers/0/volumeMounts': [{ name: 'gone', mountPath: UNKNOWN }],
      'metadata/labels': { a: UNKNOWN, 'b c': 'd' },
    });
    expect(
      errorsIn(pod)
        .map(({ field }) => field)
        .sort(),
    ).toEqual([
      '.metadata.labels.b c',
      '.spec.containers[0].name',
      '.spec.containers[0].volumeMounts[0].name',
    ]);
  });
});

it('no message quotes the value that it refuses', () => {
  const SECRET = 'hunter2 !/';
  const messages = Object.values(seeds).flatMap((seed) =>
    [...pointersIn(seed)]
      .filter((pointer) => !/^(apiVersion|kind)$/.test(pointer))
      .flatMap((pointer) => errorsIn(edited(seed, { [pointer]: SECRET })).map(({ message }) => message)),
  );
  expect(messages.length).toBeGreaterThan(1000);
  expect(messages.filter((message) => message.includes('hunter2'))).toEqual([]);
});
