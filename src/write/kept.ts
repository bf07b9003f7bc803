import { isLeaf } from '../managed-fields/field-set.js';
import { KEEP } from '../model/bindings.js';
import type { Node } from '../model/node.js';
import { isObject, type Json, type Maybe } from '../values/json.js';
import type { WriteContext } from './context.js';
import { runRule } from './run-rule.js';

/** Whether a `keep` rule preserves this live value. `keeps` is a bit mask of the reasons that count in this write. */
export function isKept(node: Node, live: Json, keeps: number, context: WriteContext): boolean {
  if (!(node.keep & keeps)) return false;
  let reasons = node.keepOutright & keeps;
  for (let at = 0; reasons === 0 && at < node.here.length; at++) {
    const { rule, keep } = node.here[at]!;
    if (keep?.if && KEEP[keep.reason] & keeps && runRule(context, rule, keep.if, live, context.forRules))
      reasons = KEEP[keep.reason];
  }
  if (reasons === KEEP.created) context.trace.needsCreate = true;
  // Pruning can reach inside a kept value, so the search for dropped fields must not pass over one.
  if (reasons !== 0 && context.trace.seeksPrunable && !isLeaf(node, live)) context.trace.noteUnstated();
  return reasons !== 0;
}

/** What `keep` rules preserve of a value that the write removes: the whole value, a part of it, or undefined. */
export function keptPart(node: Node, value: Json, context: WriteContext): Maybe {
  const { keeps } = context.settings;
  if (node.unowned || isKept(node, value, keeps, context)) return value;
  if (!node.keepsBelow) return undefined;
  if (Array.isArray(value)) {
    const items = value.filter((item, index) => isKept(node.itemFor(item, index), item, keeps, context));
    return items.length === 0 ? undefined : items.length === value.length ? value : items;
  }
  if (!isObject(value)) return undefined;
  const kept: [string, Json][] = [];
  let isWhole = true;
  for (const key in value) {
    const child = value[key];
    const part = child === undefined ? child : keptPart(node.member(key), child, context);
    if (part !== undefined) kept.push([key, part]);
    if (part !== child) isWhole = false;
  }
  return kept.length === 0 ? undefined : isWhole ? value : Object.fromEntries(kept);
}
