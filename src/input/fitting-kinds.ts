import type { Kind, Model } from '../model/model.js';
import type { Node } from '../model/node.js';
import { groupOf } from '../schema/model.js';
import { jsonName } from '../schema/plain-json.js';
import type { Resource } from '../types.js';
import { dig, isObject, member, type JsonObject, type Maybe } from '../values/json.js';

/**
 * This many levels of fields are enough to tell kinds apart. Deeper down, a newer server may have fields that we lack.
 */
const TELLING_DEPTH = 2;

/** Whether the schema declares each field of the value, down to `depth` levels, and each scalar has a valid format. */
function fits(node: Node, value: Maybe, depth: number): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value !== 'object') return node.codec?.accepts(value) ?? true;
  if (depth === 0) return true;
  if (Array.isArray(value))
    return node.shape === 'list' && value.every((item) => fits(node.item, item, depth));
  return Object.entries(value).every(([key, inner]) => {
    if (inner === undefined || key === 'metadata' || jsonName(node.schema, key)) return true;
    const child = node.member(key);
    return child.role !== 'undeclared' && fits(child, inner, depth - 1);
  });
}

/** Whether the value has each constant default that the server would have stored in it. */
function hasDefaults(node: Node, value: Maybe, depth: number): boolean {
  if (depth === 0) return true;
  if (Array.isArray(value))
    return node.shape === 'list' && value.every((item) => hasDefaults(node.item, item, depth));
  if (!isObject(value)) return true;
  const isStored = ({ name, constant, gate }: Node): boolean =>
    !constant || gate !== undefined || member(value, name) !== undefined;
  return (
    node.members.filled.every(isStored) &&
    node.named.every(([name, child]) => hasDefaults(child, member(value, name), depth - 1))
  );
}

export function isFromServer(object: JsonObject): boolean {
  return Boolean(dig(object, 'metadata', 'uid') ?? dig(object, 'metadata', 'resourceVersion'));
}

/** The kind that a class of `@kubernetes/client-node` stands for, as `V1Secret` does. */
function kindOfClass(object: object): string | undefined {
  const name: unknown = (Object.getPrototypeOf(object) as object | null)?.constructor?.name;
  return /V\d+(?:(?:alpha|beta)\d+)?([A-Z]\w*)$/.exec(typeof name === 'string' ? name : '')?.[1];
}

/** The fields to mask in an object whose kind can only be guessed, in case the guess is wrong. */
export function guessedSecretFields(
  model: Model,
  object: JsonObject,
  guess: string,
): readonly string[] | undefined {
  const fields = model.knowledge.secretFieldsIfKindless(object);
  return fields && kindOfClass(object) !== guess ? fields : undefined;
}

/**
 * The built-in kinds and versions that could match an object that lacks `kind` or `apiVersion`. Custom kinds are not
 * considered, because the server always includes the kind in the items of their lists.
 */
export function kindsFitting(model: Model, object: JsonObject, identity: Partial<Resource>): Kind[] {
  const named = identity.kind ?? kindOfClass(object);
  let kinds = Object.entries(model.knowledge.schemas.kinds)
    .filter(([apiVersion]) => apiVersion === (identity.apiVersion ?? apiVersion))
    .flatMap(([apiVersion, names]) =>
      Object.keys(names)
        .filter((name) => name === (named ?? name))
        .map((name) => model.kind(apiVersion, name)),
    )
    .filter(({ source, root }) => source === 'bundled' && (named || fits(root, object, TELLING_DEPTH)));
  const tieBreakers: ((kind: Kind) => boolean)[] = [({ root }) => fits(root, object, TELLING_DEPTH + 1)];
  const entries = dig(object, 'metadata', 'managedFields');
  const written = Array.isArray(entries) ? entries.map((entry) => dig(entry, 'apiVersion')) : [];
  if (isFromServer(object))
    tieBreakers.push(
      ({ group }) =>
        written.some((apiVersion) => typeof apiVersion === 'string' && groupOf(apiVersion) === group),
      ({ namespaced }) => namespaced === (identity.namespace !== undefined),
      ({ root }) => hasDefaults(root, object, TELLING_DEPTH),
    );
  for (const passes of tieBreakers) if (kinds.some(passes)) kinds = kinds.filter(passes);
  return kinds;
}
