import type { Node } from '../model/node.js';
import { EMPTY_OBJECT, type JsonObject } from '../values/json.js';
import type { WriteContext } from './context.js';
import { applyDefaults } from './defaults.js';
import { merge } from './merge.js';
import { prune, type Pruning } from './prune.js';
import { forReading, KEEP_NOTHING } from './settings.js';
import type { Pruner } from './what-to-prune.js';

/**
 * The object at three stages of a write. They share every unchanged subtree, and are the same object if nothing
 * changes.
 */
export interface Stages {
  /** The live object in stored form. */
  readonly before: JsonObject;
  /** After merging and pruning, and before defaults. This is what the field manager sees. */
  readonly merged: JsonObject;
  readonly after: JsonObject;
}

/** The live object as the server would return it on a read. */
export function defaultLive(context: WriteContext, live: JsonObject): JsonObject {
  return applyDefaults(
    context.kind.root,
    live,
    undefined,
    context.derive(forReading(context.settings)),
  ) as JsonObject;
}

/** The stored form of the manifest on its own, without its identity, status and server-set metadata. */
export function defaultManifest(context: WriteContext, sent: JsonObject): JsonObject {
  const { root } = context.kind;
  const content = merge(root, sent, EMPTY_OBJECT, false, context, 0) as JsonObject;
  return applyDefaults(root, { ...content }, undefined, context) as JsonObject;
}

function hasAlias({ members: { aliases } }: Node, object: JsonObject): boolean {
  return aliases.length > 0 && aliases.some((name) => object[name] !== undefined);
}

/** A diff in `owned` passes a `Pruner`, which is called only if the merge finds a value that could be pruned. */
function mergeAndPrune(
  context: WriteContext,
  sent: JsonObject,
  live: JsonObject,
  given: Pruning | Pruner | undefined,
): JsonObject {
  const { kind, settings, trace } = context;
  const merged = merge(kind.root, sent, live, !settings.applying, context, 0) as JsonObject;
  const pruning = typeof given !== 'function' ? given : trace.unstated ? given() : undefined;
  if (!pruning) return merged;
  trace.hasDropped = true;
  return (prune(kind.root, merged, sent, pruning, context) ?? {}) as JsonObject;
}

/**
 * Merges the request's object into the live one, prunes, and applies defaults. For a prediction, the live object must
 * already be defaulted.
 */
export function mergeAndDefault(
  context: WriteContext,
  sent: JsonObject,
  given: JsonObject,
  pruning?: Pruning | Pruner,
): Stages {
  const { root } = context.kind;
  // The server never returns a write-only alias such as `stringData`. But a hand-written live object can have one, and
  // it may override another field, so resolve it first.
  const live = hasAlias(root, given) ? defaultLive(context, given) : given;
  // With its alias resolved first, a manifest that is in sync needs no copy. An apply, though, owns the alias itself.
  if (hasAlias(root, sent) && !context.settings.tracksOwnership) {
    for (const name of root.members.aliases) context.requirePlain(sent[name] ?? null);
    const resolved = context.model.knowledge.prunable(sent, context.kind.id);
    if (mergeAndPrune(context, resolved, live, pruning) === live)
      return { before: live, merged: live, after: live };
  }
  let merged = mergeAndPrune(context, sent, live, pruning);
  if (merged === live) return { before: live, merged, after: live };
  let [before, base] = [live, live];
  if (!context.settings.predicting) {
    // A diff defaults live only where it differs from the merged object.
    const reading = context.derive(forReading(context.settings));
    before = applyDefaults(root, live, merged, reading) as JsonObject;
    if (reading.trace.altered) {
      // The live object lacked a default, so it was written by hand. Default all of it, as the server would have, and
      // retry.
      base = before = defaultLive(context, live);
      merged = mergeAndPrune(context, sent, base, pruning);
    }
  }
  return { before, merged, after: applyDefaults(root, merged, base, context) as JsonObject };
}

/** Whether two stored objects of the context's kind are semantically equal. */
export function isSameStored(context: WriteContext, a: object, b: object): boolean {
  return (
    merge(context.kind.root, a as JsonObject, b as JsonObject, true, context.aside(KEEP_NOTHING), 0) === b
  );
}
