import { asObject, identityOf, type Side } from '../input/pair.js';
import { definedKind, isDefinition } from '../schema/crd.js';
import { documentsOf, isData } from '../schema/documents.js';
import type { Resource, SetError } from '../types.js';
import { DriftError } from '../values/errors.js';
import { isEmpty, type JsonObject } from '../values/json.js';
import { isUnknown } from '../values/unknown.js';
import { withWholeNames } from './built-from-unknown.js';

/** One object of a set, with whichever of its apiVersion, kind, namespace and name it or its list provides. */
export interface Member {
  readonly index: number;
  readonly object: JsonObject;
  readonly identity: Partial<Resource>;
  /** The fields to mask because its kind is a guess. */
  secretFields?: readonly string[];
}

export interface Members {
  readonly members: Member[];
  /** Whether the set, or one of its objects, is not yet known. */
  open: boolean;
  /** The first position that holds an `undefined`. */
  missed?: number;
}

export function setError(
  error: unknown,
  side: SetError['side'],
  index: number,
  identity: Partial<Resource> = {},
): SetError {
  if (!(error instanceof DriftError)) throw error;
  const { apiVersion, kind, name, namespace } = identity;
  const resource =
    apiVersion && kind && name ? { apiVersion, kind, name, ...(namespace && { namespace }) } : undefined;
  return { side, index, ...(resource && { resource }), code: error.code, message: error.message };
}

/** Collects the desired or the live objects. Invalid ones are reported in `errors`. CRDs are also added to `crds`. */
export function membersOf(
  set: unknown,
  side: SetError['side'],
  errors: SetError[],
  crds: Map<string, object>,
): Members {
  const name: Side = side === 'live' ? 'live object' : 'manifest';
  if (!isUnknown(set) && !(isData(set) && (Array.isArray(set) || !isEmpty(set)))) {
    throw new DriftError(
      'invalid-object',
      `The ${side} set is not an array`,
      `Pass an array of ${name}s, empty if there are none.`,
    );
  }
  const found: Members = { members: [], open: false };
  const documents = documentsOf(Array.isArray(set) ? set : [set], (index) => (found.missed ??= index));
  for (const { value, index, implied, error: unreadable } of documents) {
    if (side === 'live' && isUnknown(value)) {
      found.open = true;
      continue;
    }
    try {
      if (unreadable) throw unreadable;
      const object = asObject(side === 'live' ? value : withWholeNames(value), name);
      const identity = identityOf(object, name);
      identity.apiVersion ??= implied?.apiVersion;
      identity.kind ??= implied?.kind;
      found.members.push({ index, object, identity });
      const defines = isDefinition(identity.apiVersion, identity.kind) && definedKind(object);
      if (defines && !isUnknown((object.spec as JsonObject).scope)) crds.set(defines, object);
    } catch (error) {
      errors.push(setError(error, side, index));
    }
  }
  return found;
}
