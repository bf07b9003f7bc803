import type { Lifetime, ValidationKnowledge } from '../../src/validate/knowledge.js';
import { dig } from '../../src/values/json.js';
import schemas from '../generated/schemas.json' with { type: 'json' };
import generated from '../generated/removed.json' with { type: 'json' };
import { formatNamed } from './formats.js';

/** These kinds and their Go types were removed before the oldest release that the generator reads. */
const LONG_GONE = {
  'extensions/v1beta1': { PodSecurityPolicy: '16' },
  'policy/v1beta1': { PodSecurityPolicy: '25' },
};

function lifetimeOf(apiVersion: string, kind: string): Lifetime {
  const textIn = (table: object): string | undefined => dig(table, apiVersion, kind) as string | undefined;
  const [, since] = / since=(\d+)/.exec(textIn(schemas.kinds) ?? '') ?? [];
  const [, removed, replacement] =
    /^(\d+)(?: (.+))?/.exec(textIn(generated.removed) ?? textIn(LONG_GONE) ?? '') ?? [];
  return { since: Number(since) || undefined, removed: Number(removed) || undefined, replacement };
}

const time = (fraction: string): string =>
  String.raw`^\d{4}-\d\d-\d\dT(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d${fraction}(?:Z|[+-]\d\d:\d\d)$`;

export const validationKnowledge: ValidationKnowledge = {
  formatNamed,
  numberFormatsSince: '1.36',
  // The feature gate CRDValidationRatcheting is on by default from this release.
  ratchetingSince: '1.30',
  lifetimeOf,
  scalars: {
    Bytes: { type: ['string'], pattern: String.raw`^[A-Za-z0-9+/\r\n]*(?:=[\r\n]*){0,2}$` },
    IntOrString: { type: ['integer', 'string'], minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
    MicroTime: { type: ['string'], pattern: time(String.raw`[.,]\d{6}`) },
    Quantity: {
      type: ['string', 'number'],
      pattern: String.raw`^\s*(?=\S)[+-]?\d*(?:\.\d*)?(?:[KMGTPE]i|[eE][+-]?\d+|[numkMGTPE])?\s*$`,
    },
    Time: { type: ['string'], pattern: time(String.raw`(?:[.,]\d+)?`) },
  },
  // A Secret's stringData is checked as part of its data.
  statedPath: (manifest, path) =>
    path[0] === 'data' &&
    manifest.kind === 'Secret' &&
    dig(manifest, 'stringData', String(path[1])) !== undefined
      ? ['stringData', ...path.slice(1)]
      : path,
};
