import { DEFAULT_NAMESPACE, describe, pairOf, type Pair } from '../input/pair.js';
import { goEscaped } from '../managed-fields/field-set.js';
import type { Model } from '../model/model.js';
import type { PlanRequest } from '../types.js';
import { DriftError } from '../values/errors.js';
import { dig, unicodeEscape, withMember, type Json, type JsonObject } from '../values/json.js';
import { jsonText } from '../values/large-integers.js';
import { holdsUnknown, isUnknown } from '../values/unknown.js';

/** Reads a precondition from the live object. It is undefined for a predicted object, where the value is unknown. */
export function guardOf(live: JsonObject | undefined, name: 'uid' | 'resourceVersion'): string | undefined {
  const value = dig(live, 'metadata', name);
  return typeof value === 'string' && value !== '' && !isUnknown(value) ? value : undefined;
}

/** Every request body is made here. */
export function serialize(body: unknown): string {
  return jsonText(body);
}

/** Escapes text so that it stays a single segment of a URL path, whatever characters it contains. */
function segment(text: string): string {
  return /^[\w.-]*$/.test(text) ? text : encodeURIComponent(text.replace(/[\ud800-\udfff]/gu, '\ufffd'));
}

/** Explains why an object's URL cannot be built, or returns undefined if it can. */
export function whyNoUrl({ kind, resource }: Pair): { problem: string; remedy: string } | undefined {
  if (kind.plural === undefined) {
    return {
      problem: `${resource.apiVersion} has no such kind here, so its URL is not known`,
      remedy: 'Pass its CRD in crds, or among the manifests.',
    };
  }
  // HTTP clients resolve the segments `.` and `..`, which would change the path.
  const { apiVersion, namespace = '-', name } = resource;
  const hasBadSegment = /\/\.{0,2}\//.test(`/${apiVersion}/${kind.plural}/${name}/`);
  if (!hasBadSegment && !/^\.{0,2}$/.test(namespace) && !name.includes('/')) return undefined;
  return {
    problem: 'its name or namespace is missing, or cannot be part of a URL',
    remedy: 'State a valid metadata.name.',
  };
}

function collectionOf({ kind, resource: { apiVersion, namespace } }: Pair): string {
  const scope = namespace === undefined ? '' : `/namespaces/${segment(namespace)}`;
  const version = /^[\w./-]*$/.test(apiVersion) ? apiVersion : apiVersion.split('/').map(segment).join('/');
  return `/${kind.group ? 'apis' : 'api'}/${version}${scope}/${segment(kind.plural!)}`;
}

function pathOf(pair: Pair): string {
  return `${collectionOf(pair)}/${segment(pair.resource.name)}`;
}

export function urlOf(model: Model, object: unknown): string {
  const pair = pairOf(model, object, undefined, undefined);
  if (pair.kind.namespaced) pair.resource.namespace ??= DEFAULT_NAMESPACE;
  const fault = holdsUnknown(pair.resource)
    ? { problem: 'its identity is not known yet', remedy: 'Ask again once it is.' }
    : whyNoUrl(pair);
  if (fault)
    throw new DriftError('invalid-object', `${describe(pair.resource)}: ${fault.problem}`, fault.remedy);
  return pathOf(pair);
}

export function applyRequest(
  pair: Pair,
  manager: string,
  force: boolean,
  guards: { uid?: string; resourceVersion?: string },
): PlanRequest {
  const { desired } = pair;
  const metadata = { ...(desired.metadata as JsonObject) };
  if (guards.uid !== undefined) metadata.uid = guards.uid;
  if (guards.resourceVersion !== undefined) metadata.resourceVersion = guards.resourceVersion;
  const manifest = withMember(desired, ['metadata'], metadata);
  return {
    method: 'PATCH',
    path: `${pathOf(pair)}?fieldManager=${segment(manager)}${force ? '&force=true' : ''}`,
    contentType: 'application/apply-patch+yaml',
    // The server parses this JSON as YAML, which forbids some unescaped characters and treats others as line breaks.
    body: serialize(manifest).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape),
  };
}

/** No stored object has resourceVersion 1, so this apply creates the object, or fails if one has appeared since. */
export function createRequest(pair: Pair, manager: string): PlanRequest {
  return applyRequest(pair, manager, false, { resourceVersion: '1' });
}

export function postRequest(pair: Pair, manager: string): PlanRequest {
  return {
    method: 'POST',
    path: `${collectionOf(pair)}?fieldManager=${segment(manager)}&fieldValidation=Strict`,
    contentType: 'application/json',
    body: serialize(pair.desired),
  };
}

/**
 * Plans use a JSON Patch instead of a PUT, to preserve fields that the caller's client dropped when it read them. Without
 * strict validation the server would drop a misspelt field, and still remove the one that it was meant to be.
 */
export function patchRequest(pair: Pair, manager: string, operations: Json[]): PlanRequest {
  return {
    method: 'PATCH',
    path: `${pathOf(pair)}?fieldManager=${segment(manager)}&fieldValidation=Strict`,
    contentType: 'application/json-patch+json',
    // A `test` operation passes only if its value is escaped exactly as the server would escape it.
    body: goEscaped(serialize(operations)),
  };
}

export function deleteRequest(
  pair: Pair,
  propagationPolicy: 'Background' | 'Orphan',
  dryRun?: string[],
): PlanRequest {
  const preconditions = { uid: guardOf(pair.live, 'uid') };
  return {
    method: 'DELETE',
    path: pathOf(pair),
    contentType: 'application/json',
    body: serialize({ apiVersion: 'v1', kind: 'DeleteOptions', propagationPolicy, preconditions, dryRun }),
  };
}

/**
 * A dry-run delete, which leaves the propagation policy of an earlier delete unchanged. The server reads `dryRun` from
 * the body of this request, and not from its query.
 */
export function dryRunDeleteRequest(pair: Pair): PlanRequest {
  const request = deleteRequest(pair, 'Background', ['All']);
  return { ...request, path: `${request.path}?dryRun=All` };
}

/** The same write, which the server answers without storing anything. */
export function asDryRun(write: PlanRequest): PlanRequest {
  return { ...write, path: `${write.path}&dryRun=All` };
}
