import type { Kind, Model } from '../model/model.js';
import { hasMember } from '../model/reach.js';
import { isData } from '../schema/documents.js';
import { groupOf } from '../schema/model.js';
import type { WrappedSecret } from '../schema/plain-json.js';
import type { Resource } from '../types.js';
import { DriftError } from '../values/errors.js';
import { oneLine } from '../values/escape.js';
import { EMPTY_OBJECT, isEmpty, isObject, omit, put, type JsonObject, type Maybe } from '../values/json.js';
import { isWrappedSecret } from '../values/pulumi.js';
import { isUnknown, UNKNOWN } from '../values/unknown.js';
import { guessedSecretFields, kindsFitting } from './fitting-kinds.js';

/** A manifest and its live object, which have been checked to be the same resource. */
export interface Pair {
  readonly kind: Kind;
  readonly resource: Resource;
  readonly desired: JsonObject;
  readonly live: JsonObject | undefined;
  /** Whether the live object, or even its existence, is not yet known. */
  readonly liveUnknown: boolean;
  /** The fields to mask beyond the kind's own: wrapped secrets, and what may be secret in an object without a kind. */
  readonly secretFields?: readonly string[];
  /** In a plain JSON copy: the values that had a secret wrapper in either object. */
  readonly wrapped?: readonly WrappedSecret[];
  /**
   * In a plain JSON copy with an integer above 2^53: the manifest's paths that equal the live value only after
   * rounding.
   */
  readonly rounded?: readonly (string | number)[][];
  /** True if the caller passed `lastStored`. */
  readonly hasLastStored?: boolean;
  /** True if this pair is the previous write: `desired` is `lastApplied`, and `live` is `lastStored`. */
  readonly isLastWrite?: boolean;
  /** Set where the server is known to refuse a PUT, so that the manifest is treated as creating a new object. */
  readonly isRecreated?: boolean;
}

/** The namespace that kubectl uses for a namespaced object that specifies none. */
export const DEFAULT_NAMESPACE = 'default';

export type Side = 'manifest' | 'live object';

export function asObject(value: unknown, side: Side): JsonObject {
  if (isObject(value)) return value;
  const remedy = Array.isArray(value)
    ? 'Pass one object, or use diffAll or planAll.'
    : isUnknown(value)
      ? 'State at least its apiVersion and kind.'
      : typeof value === 'string'
        ? 'Parse the text first.'
        : 'Pass a Kubernetes object.';
  throw new DriftError('invalid-object', `The ${side} is not an object`, remedy);
}

function text(value: Maybe, side: Side, parent: string | undefined, name: string): string | undefined {
  if (typeof value === 'string') return value === '' ? undefined : isUnknown(value) ? UNKNOWN : value;
  if (value === undefined || value === null) return undefined;
  const path = parent ? [parent, name] : [name];
  throw new DriftError('invalid-object', `The ${side}'s ${name} is not text`, 'Put it in quotes.', path);
}

const UNKNOWN_METADATA: JsonObject = { name: UNKNOWN, namespace: UNKNOWN };

function metadataOf({ metadata }: JsonObject, side: Side): JsonObject {
  if (isObject(metadata)) return metadata;
  if (metadata === undefined || metadata === null) return EMPTY_OBJECT;
  if (isUnknown(metadata)) return UNKNOWN_METADATA;
  throw new DriftError(
    'invalid-object',
    `The ${side}'s metadata is not an object`,
    'Pass a Kubernetes object.',
    ['metadata'],
  );
}

/** The identity fields that an object has. Any of them may be missing. */
export function identityOf(object: JsonObject, side: Side): Partial<Resource> {
  const metadata = metadataOf(object, side);
  return {
    apiVersion: text(object.apiVersion, side, undefined, 'apiVersion'),
    kind: text(object.kind, side, undefined, 'kind'),
    name: text(metadata.name, side, 'metadata', 'name'),
    namespace: text(metadata.namespace, side, 'metadata', 'namespace'),
  };
}

export function hasUnknownIdentity({ apiVersion, kind, name, namespace }: Partial<Resource>): boolean {
  return isUnknown(name) || isUnknown(namespace) || isUnknown(kind) || isUnknown(apiVersion);
}

/** No valid kind or name is longer. */
const LONGEST_NAME = 253;

/** Names an object in a message. Its kind and name come from the caller, so unusual characters are quoted. */
export function describe({ kind = 'object', namespace, name = '' }: Partial<Resource>): string {
  const quoted = (text: string): string => oneLine(JSON.stringify(text.slice(0, 2 * LONGEST_NAME)));
  const isPlainKind = kind.length <= LONGEST_NAME && /^\w+$/.test(kind);
  return `${isPlainKind ? kind : quoted(kind)} ${quoted(namespace ? `${namespace}/${name}` : name)}`;
}

function differ(a: string | undefined, b: string | undefined): boolean {
  return a !== b && a !== undefined && b !== undefined && a !== UNKNOWN && b !== UNKNOWN;
}

/** Whether the server converts the kind to the other version by changing only `apiVersion`. */
function relabels(model: Model, kind: Kind, apiVersion: string): boolean {
  const distinct = kind.conversion?.distinct ?? [];
  if (distinct.includes(apiVersion) || distinct.includes(kind.apiVersion)) return false;
  return (
    kind.relabels && (kind.source !== 'bundled' || model.kind(apiVersion, kind.kind).source === 'bundled')
  );
}

/** An object with `toJSON` is read through that, and anything else that is not data is refused when it is copied. */
const holdsOwnData = (object: JsonObject): boolean =>
  isData(object) && !('toJSON' in object) && !('__pulumiOutput' in object);

/** `{}` is what an empty document or a failed lookup leaves. It would borrow the other side's identity, and be in sync. */
function refuseEmpty(object: JsonObject, side: Side): void {
  if (!holdsOwnData(object) || !isEmpty(isEmpty(object.metadata) ? omit(object, 'metadata') : object)) return;
  const remedy =
    side === 'manifest' ? 'Check what renders it.' : 'Pass undefined if the object does not exist.';
  throw new DriftError('invalid-object', `The ${side} is empty`, remedy);
}

export function pairOf(
  model: Model,
  manifest: unknown,
  given: unknown,
  defaultNamespace: string | undefined,
): Pair {
  const desired = asObject(manifest, 'manifest');
  const liveUnknown = isUnknown(given);
  const live =
    given === undefined || given === null || liveUnknown ? undefined : asObject(given, 'live object');
  const wanted = identityOf(desired, 'manifest');
  const found = live ? identityOf(live, 'live object') : wanted;
  if (wanted.kind === undefined) refuseEmpty(desired, 'manifest');
  if (live && found.kind === undefined) refuseEmpty(live, 'live object');
  const pair = pairIdentified(model, { desired, live, liveUnknown }, wanted, found, defaultNamespace);
  if (!live || found.kind !== undefined) return pair;
  refuseUnrelated(pair);
  checkKindless(model, pair, found);
  return withSecretFields(pair, guessedSecretFields(model, live, pair.kind.kind));
}

/** A client's response or error has none of the kind's fields. As a live object it would match a manifest without content. */
function refuseUnrelated({ kind, resource, live }: Pair): void {
  if (live!.metadata || !holdsOwnData(live!) || isWrappedSecret(live!)) return;
  if (Object.keys(live!).some((key) => hasMember(kind.root, key))) return;
  const remedy = 'Pass the object itself, or undefined if it does not exist.';
  throw new DriftError('invalid-object', `The live object has no field of ${describe(resource)}`, remedy);
}

export function withSecretFields(pair: Pair, secretFields: readonly string[] | undefined): Pair {
  return secretFields ? { ...pair, secretFields } : pair;
}

/** Builds the pair from two objects whose identities have already been read. */
export function pairIdentified(
  model: Model,
  { desired, live, liveUnknown }: Pick<Pair, 'desired' | 'live' | 'liveUnknown'>,
  wanted: Partial<Resource>,
  found: Partial<Resource>,
  defaultNamespace: string | undefined,
): Pair {
  const apiVersion = wanted.apiVersion ?? found.apiVersion;
  const kindName = wanted.kind ?? found.kind;
  if (apiVersion === undefined || kindName === undefined) {
    const missing = apiVersion === undefined ? 'apiVersion' : 'kind';
    throw new DriftError('invalid-object', `The manifest has no ${missing}`, 'State apiVersion and kind.', [
      missing,
    ]);
  }
  const kind = model.kind(apiVersion, kindName);
  const resource: Resource = { apiVersion, kind: kindName, name: wanted.name ?? found.name ?? '' };
  // If the kind's scope is unknown, a live object without a namespace shows that it is cluster-scoped.
  if (kind.namespaced ?? (!live || found.namespace !== undefined)) {
    const namespace = wanted.namespace ?? defaultNamespace ?? found.namespace;
    if (namespace !== undefined) resource.namespace = namespace;
  }
  if (live) checkSame(model, kind, resource, found);
  return { kind, resource, desired, live, liveUnknown };
}

/**
 * Items of a server's list have no `kind`. This throws if such an object looks like a Secret and the manifest is
 * another kind, because they cannot be the same object.
 */
export function checkKindless(model: Model, { kind, resource, live }: Pair, found: Partial<Resource>): void {
  const isDeclared = (key: string): boolean => kind.root.member(key).role === 'field';
  if (kind.source === 'bundled' && Object.keys(live!).every(isDeclared)) return;
  const [only, other] = kindsFitting(model, live!, found);
  if (!only || other || only.id === kind.id || !only.root.members.rest.secret) return;
  const problem = `The manifest is ${describe(resource)}, but the live object names no kind and looks like a ${only.kind}`;
  throw new DriftError('different-resources', problem, 'Pair them by identity, or state its kind.', ['kind']);
}

function checkSame(model: Model, kind: Kind, resource: Resource, found: Partial<Resource>): void {
  const otherVersion = differ(resource.apiVersion, found.apiVersion);
  const otherGroup = otherVersion && groupOf(found.apiVersion!) !== kind.group;
  const field = otherGroup
    ? ['apiVersion']
    : differ(resource.kind, found.kind)
      ? ['kind']
      : differ(resource.name, found.name)
        ? ['metadata', 'name']
        : differ(resource.namespace, found.namespace) && ['metadata', 'namespace'];
  if (field) {
    const [wanted, got] = [resource, found].map(
      (side) => `${otherGroup ? `${side.apiVersion} ` : ''}${describe(side)}`,
    );
    const problem = `The manifest is ${wanted}, but the live object is ${got}`;
    throw new DriftError('different-resources', problem, 'Pair them by identity, as diffAll does.', field);
  }
  if (otherVersion && !relabels(model, kind, found.apiVersion!)) {
    const problem = `The live ${describe(resource)} is ${found.apiVersion}, which the server converts to ${resource.apiVersion} in ways not known here`;
    throw new DriftError('different-versions', problem, `Fetch it as ${resource.apiVersion}.`, [
      'apiVersion',
    ]);
  }
}

/** Throws if `lastApplied` is a different object's manifest, which would cause the wrong fields to be pruned. */
export function checkLastApplied(recorded: JsonObject, live: JsonObject, kind: Kind): void {
  const [was, is] = [identityOf(recorded, 'manifest'), identityOf(live, 'live object')];
  const otherScope = kind.namespaced !== false && differ(was.namespace, is.namespace);
  if (!differ(was.kind, kind.kind) && !differ(was.name, is.name) && !otherScope) return;
  const problem = `lastApplied is ${describe(was)}, but the live object is ${describe(is)}`;
  throw new DriftError('different-resources', problem, "Pass this object's earlier manifest.", [
    'lastApplied',
  ]);
}

/** Returns the object with its `apiVersion`, `kind`, name and namespace set to the resource's. */
export function withIdentity(
  object: JsonObject,
  { apiVersion, kind, name, namespace }: Resource,
): JsonObject {
  if (isUnknown(object.metadata)) return { apiVersion, kind, ...object };
  const stated = isObject(object.metadata) ? object.metadata : EMPTY_OBJECT;
  const isStated = stated !== EMPTY_OBJECT && (stated.name ?? '') === name && stated.namespace === namespace;
  if (isStated && object.apiVersion === apiVersion && object.kind === kind) return object;
  const metadata: JsonObject = {};
  if (name) metadata.name = name;
  if (namespace) metadata.namespace = namespace;
  for (const key in stated) if (key !== 'name' && key !== 'namespace') put(metadata, key, stated[key]!);
  const identified: JsonObject = { apiVersion, kind, metadata };
  for (const key in object) if (!Object.hasOwn(identified, key)) put(identified, key, object[key]!);
  return identified;
}
