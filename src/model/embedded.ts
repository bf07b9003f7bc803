import { isObject, type JsonObject, type Maybe } from '../values/json.js';
import type { Model } from './model.js';
import type { Node } from './node.js';

/**
 * The schema nodes that describe a value: its own first, then those from the kind of any embedded object that contains
 * it.
 */
export type View = readonly Node[];

/**
 * The root nodes of the kind that an embedded object names, looked up both in its own API version and in the core
 * group.
 */
export function kindsOf(model: Model, { apiVersion, kind }: JsonObject): Node[] {
  if (typeof kind !== 'string') return [];
  const name = kind.charAt(0).toUpperCase() + kind.slice(1);
  return (typeof apiVersion === 'string' ? [apiVersion, 'v1'] : ['v1']).map(
    (version) => model.kind(version, name).root,
  );
}

/** Adds the schema of the kind that the value names, if the value may be an embedded object. */
export function withEmbedded(model: Model, view: View, value: Maybe): View {
  if (!view[0]!.mayEmbed || !isObject(value) || !Object.hasOwn(value, 'kind')) return view;
  const kinds = kindsOf(model, value);
  return kinds.length ? [...new Set([...view, ...kinds])] : view;
}
