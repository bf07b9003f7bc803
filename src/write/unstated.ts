// While `owned` merges, it looks for a live value that the manifest does not state, and that is neither a default nor
// Kubernetes' own. Only such a value can be a dropped field. If there is none, the record of the last write need not be
// read. If there is one, and no record, the report warns that it may have missed a dropped field.
import type { Node } from '../model/node.js';
import { sameJson } from '../values/equal.js';
import { dig, isEmpty, isObject, member, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { isSimpleText } from '../values/large-integers.js';
import type { WriteContext } from './context.js';
import { isKept } from './kept.js';
import { mergeUnset } from './merge.js';
import { defaultOf } from './default-value.js';

/** More searches of the annotation than this would cost more than parsing it. */
const MAX_SEARCHES = 24;

/** An escape that may hide a character of a name, as Gson's of `=` does. Go escapes only `<`, `>` and `&`. */
const ODD_ESCAPE = /\\u00(?!3[ce]|26)[2-7]/i;

/**
 * Whether the last write may have stated a key or an item of this name. Searching the text of kubectl's annotation is
 * much faster than parsing it, and it rules out most of what others have added.
 */
function mayBeRecorded(name: Maybe, { trace, kind }: WriteContext): boolean {
  const { recordText } = trace;
  if (recordText === undefined || !isSimpleText(name) || kind.root.rewriters.length > 0) return true;
  if (++trace.recordSearches > MAX_SEARCHES) return true;
  // Some JSON writers escape a slash.
  if (recordText.includes(`${name.slice(name.lastIndexOf('/') + 1)}"`)) return true;
  return recordText.includes('\\u00') && ODD_ESCAPE.test(recordText);
}

/** Notes an item of a keyed list that the manifest lacks, unless Kubernetes added it. */
export function seekUnstatedItem(list: Node, live: Json[], index: number, context: WriteContext): void {
  const { trace, settings } = context;
  const item = live[index]!;
  if (!trace.seeksUnstated || isKept(list.itemFor(item, index), item, settings.keeps, context)) return;
  const [key] = list.keys!;
  // A record may omit a key that has a default.
  const isNamed = key !== undefined && dig(item, key) !== list.item.member(key).keyDefault;
  if (!isNamed || mayBeRecorded(dig(item, key), context)) trace.noteUnstated();
}

/** Notes a live field that a replace would not leave as it is. `stated` is the manifest's object, which omits `key`. */
export function seekUnstated(
  parent: Node,
  key: string,
  stated: JsonObject,
  live: Json,
  context: WriteContext,
  depth: number,
): void {
  const { trace, kind, model } = context;
  if (!trace.seeksUnstated) return;
  const node = parent.member(key);
  if (mergeUnset(node, stated, live, context, depth) === live || !mayBeRecorded(key, context)) return;
  // kubectl records `annotations: {}` for a manifest without any, so a map counts only by its keys.
  if (
    node.dropsEmpty &&
    !node.atomicObject &&
    isObject(live) &&
    !Object.keys(live).some((name) => mayBeRecorded(name, context))
  )
    return;
  const { allocatedFields, derivedFields } = model.knowledge;
  if (!trace.seeksPrunable && kind.source === 'bundled' && allocatedFields.includes(key)) return;
  const mayBeDerived =
    kind.root.rewriters.length > 0 || derivedFields.includes(key) || derivedFields.includes(parent.name);
  if (mayBeDerived && !trace.seeksPrunable) trace.unstated = 'unless-derived';
  else trace.noteUnstated();
}

/**
 * The same for a field that the manifest leaves blank: `null`, `undefined` or empty. Even if the live value is the
 * default, pruning may leave the blank in its place, or only a part of it.
 */
export function seekUnderBlank(
  parent: Node,
  key: string,
  stated: JsonObject,
  live: Json,
  context: WriteContext,
  depth: number,
): void {
  const { trace } = context;
  if (!trace.seeksUnstated) return;
  // A `null` that is stored as such gets no default.
  const isStored = stated[key] === null && parent.member(key).nullable;
  if (live !== null && (trace.seeksPrunable || (isStored && typeof live === 'object'))) trace.noteUnstated();
  else seekUnstated(parent, key, stated, live, context, depth);
}

/**
 * Notes a default that may not come back once it is pruned. A replace unsets all unstated fields together, but pruning
 * may take one alone: a computed default then sees its siblings, and a part of a default object has no default.
 */
export function seekFragileDefault(node: Node, merged: JsonObject, live: Json, context: WriteContext): void {
  if (node.fallback === undefined && (node.role !== 'field' || node.unset === undefined)) return;
  const fallback = defaultOf(node, merged, context);
  const comesBack =
    isObject(live) && !node.atomicObject
      ? isObject(fallback) && isEmpty(fallback)
      : !node.keys && sameJson(fallback, live);
  if (!comesBack && mayBeRecorded(node.role === 'field' ? node.name : undefined, context))
    context.trace.noteUnstated();
}

/**
 * Notes an object that pruning its defaults may change. One that the manifest states as `{}` goes with its last field,
 * and an unset field may get a computed default once a sibling is gone.
 */
export function seekFragileObject(
  node: Node,
  stated: JsonObject,
  merged: JsonObject,
  context: WriteContext,
): void {
  const getsDefault = (child: Node): boolean =>
    (member(merged, child.name) ?? null) === null && defaultOf(child, stated, context) !== undefined;
  if ((!node.dropsEmpty && isEmpty(stated)) || node.members.computed?.some(getsDefault))
    context.trace.noteUnstated();
}
