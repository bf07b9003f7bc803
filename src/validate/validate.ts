import { asObject, identityOf, pairIdentified } from '../input/pair.js';
import type { Model } from '../model/model.js';
import { documentsOf, isList } from '../schema/documents.js';
import type { Resource } from '../types.js';
import { EMPTY_OBJECT, isObject, type JsonObject, type Maybe } from '../values/json.js';
import { isUnknown, UNKNOWN } from '../values/unknown.js';
import { wrongType } from '../write/shape.js';
import { noSchema, unavailability } from './availability.js';
import type { ValidationKnowledge } from './knowledge.js';
import { notChecked, problem, problemAt, problemsOf, type Found } from './problems.js';
import { refusalsOf } from './refusals.js';
import type { Problem, ValidationResult } from './types.js';

/** What validation needs of one set of options. */
export interface Validator {
  readonly knowledge: ValidationKnowledge;
  /** A model that knows this kind, if the options define it. */
  modelFor(apiVersion: string, kind: string): Model;
}

const textOf = (value: Maybe): string | undefined =>
  isUnknown(value) ? UNKNOWN : typeof value === 'string' && value !== '' ? value : undefined;

/** As much of its identity as a manifest states in the right type. The rest is reported, where a diff would throw. */
function statedIdentity({ apiVersion, kind, metadata }: JsonObject): Partial<Resource> {
  const { name, namespace } = isObject(metadata) ? metadata : EMPTY_OBJECT;
  return {
    apiVersion: textOf(apiVersion),
    kind: textOf(kind),
    name: textOf(name),
    namespace: textOf(namespace),
  };
}

function identityFaults({ apiVersion, kind, metadata }: JsonObject): Found[] {
  const faults: Found[] = [];
  const check = (name: string, value: Maybe): void => {
    if (typeof value === 'string' && value !== '') return;
    const isMissing = value === undefined || value === null || value === '';
    const refusal = isMissing ? { message: 'is required' } : wrongType('a string', value);
    faults.push({ code: isMissing ? 'required' : 'wrong-type', path: [name], message: refusal.message });
  };
  check('apiVersion', apiVersion);
  check('kind', kind);
  if (metadata !== undefined && metadata !== null && !isObject(metadata) && !isUnknown(metadata))
    faults.push({
      code: 'wrong-type',
      path: ['metadata'],
      message: wrongType('an object', metadata).message,
    });
  return faults;
}

/** kubectl creates each item of a `List`, so the list is only as valid as they are. */
function validateItems(validator: Validator, list: JsonObject): ValidationResult {
  const results = documentsOf([list]).map(({ value, implied, error }) => {
    if (error) throw error;
    return validateWith(validator, isObject(value) ? { ...implied, ...value } : value, undefined);
  });
  const all = (part: 'errors' | 'warnings'): Problem[] =>
    results.flatMap((result, index) =>
      result[part].map((found) => ({
        ...found,
        ...problem(
          found.code,
          ['items', index, ...(found.path as (string | number)[])],
          `Item ${index}: ${found.message}`,
        ),
      })),
    );
  const errors = all('errors');
  return { valid: errors.length === 0, errors, warnings: all('warnings') };
}

/** Checks one manifest as the server checks a create or, with a live object, a replace. */
export function validateWith(validator: Validator, given: unknown, live: unknown): ValidationResult {
  const { knowledge } = validator;
  const desired = isUnknown(given) ? { apiVersion: UNKNOWN, kind: UNKNOWN } : asObject(given, 'manifest');
  if (isList(desired) && Array.isArray(desired.items)) return validateItems(validator, desired);
  const identity = statedIdentity(desired);
  const { apiVersion = '', kind = '' } = identity;
  const isNamed = apiVersion !== '' && kind !== '' && apiVersion !== UNKNOWN && kind !== UNKNOWN;
  const model = validator.modelFor(apiVersion, kind);
  const stored =
    isNamed && live !== undefined && live !== null && !isUnknown(live)
      ? asObject(live, 'live object')
      : undefined;
  const wanted = isNamed ? identity : { ...identity, apiVersion: '', kind: '' };
  const sides = { desired, live: stored, liveUnknown: false };
  const pair = pairIdentified(
    model,
    sides,
    wanted,
    stored ? identityOf(stored, 'live object') : wanted,
    undefined,
  );

  const refusals = refusalsOf(knowledge, model, pair);
  const { errors, warnings } = problemsOf(model, pair.kind, identityFaults(desired).concat(refusals));

  let ofKind: Problem | undefined;
  if (apiVersion === UNKNOWN || kind === UNKNOWN)
    ofKind = problemAt('no-schema', [], 'is of an unknown kind, so only its metadata is checked');
  else if (isNamed && pair.kind.source === 'none')
    ofKind = unavailability(knowledge, model, pair.kind) ?? noSchema(model, pair.kind);
  // Without a release, a beta kind that only the older releases serve has a schema.
  else if (!model.versioned && pair.kind.source === 'bundled' && !apiVersion.endsWith('v1'))
    ofKind = unavailability(knowledge, model, pair.kind);
  const isError = pair.kind.source === 'none' && ofKind?.code !== 'no-schema';
  if (ofKind) (isError ? errors : warnings).unshift(ofKind);
  if (model.unknownRelease) warnings.push(problem('unknown-release', [], model.unknownRelease));
  warnings.push(notChecked(refusals));
  return { valid: errors.length === 0, errors, warnings };
}
