import { isGranular } from '../managed-fields/field-set.js';
import { KEEP } from '../model/bindings.js';
import type { Node } from '../model/node.js';
import {
  deepCopy,
  EMPTY_OBJECT,
  isEmpty,
  isObject,
  type Json,
  type JsonObject,
  type Maybe,
} from '../values/json.js';
import { isExactNumber, roundAlike } from '../values/large-integers.js';
import { isPlain } from '../values/limits.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';
import { applyDefaultsAt, isUnset } from './defaults.js';
import { isKept, keptPart } from './kept.js';
import { mergeList, replaceList } from './merge-list.js';
import { mergeObject } from './merge-object.js';
import { defaultOf, schemaDefaultOf } from './default-value.js';
import { isRefusedNull } from './shape.js';
import { seekUnderBlank } from './unstated.js';

/** The `keep` reasons that preserve the live value even when the manifest sets a different one. */
const STATED_IS_KEPT = KEEP.always | KEEP.bookkeeping;

/**
 * Merges a value of the manifest into the live one, before defaults and rewrites. With `replace` it replaces the live
 * value, as in a PUT. Otherwise it merges field by field, like `mergingWalker` in structured-merge-diff's
 * `typed/merge.go`. Whenever the server would store the same value as the live one, this tries to return the live value
 * itself, without a copy. An object that is in sync is therefore returned as is, and later steps can skip shared
 * subtrees by identity.
 */
export function merge(
  node: Node,
  desired: Json,
  live: Maybe,
  replace: boolean,
  context: WriteContext,
  depth: number,
): Maybe {
  if (typeof desired !== 'object' || desired === null)
    return mergeScalar(node, desired, live, replace, context);
  if (desired === live && context.skipsShared) return live;
  context.enter(depth);
  if (Array.isArray(desired)) {
    if (!Array.isArray(live)) return mergeOntoNothing(node, desired, live, context, depth);
    return replace || !node.keys
      ? replaceList(node, desired, live, context, depth + 1)
      : mergeList(node, desired, live, context, depth + 1);
  }
  if (!isObject(live)) return mergeOntoNothing(node, desired, live, context, depth);
  return mergeObject(node, desired, live, replace || node.atomicObject, context, depth + 1);
}

/**
 * Whether a scalar can be compared with `===`. That excludes unknowns, BigInts, and very large or non-finite numbers.
 */
export function isPlainScalar(value: unknown): boolean {
  if (typeof value === 'string') return !isUnknown(value);
  return typeof value === 'boolean' || isExactNumber(value);
}

function mergeScalar(node: Node, desired: Json, live: Maybe, replace: boolean, context: WriteContext): Maybe {
  if (desired !== null && !isPlainScalar(desired)) context.restartUnlessPlain();
  if (desired === live || (desired === null && !replace && holdsMembers(node, live))) return live;
  context.trace.rawDifferences++;
  return !context.settings.respelling && meansTheSame(node, desired, live) ? live : desired;
}

function mergeOntoNothing(
  node: Node,
  desired: Json,
  live: Maybe,
  context: WriteContext,
  depth: number,
): Maybe {
  context.trace.rawDifferences++;
  if (!node.keepsBelow || !isObject(desired)) return desired;
  // Merge field by field even without a live value, so that a field which no write can set stays absent.
  const merged = mergeObject(node, desired, EMPTY_OBJECT, false, context, depth + 1);
  return merged !== EMPTY_OBJECT ? merged : node.dropsEmpty && isEmpty(live) ? live : {};
}

/**
 * Whether the live value is a non-empty granular list or object. Applying `null` or an empty value does not clear it.
 */
function holdsMembers(node: Node, live: Maybe): boolean {
  return (
    live !== undefined &&
    isGranular(node) &&
    (node.keys ? Array.isArray(live) : isObject(live)) &&
    !isEmpty(live)
  );
}

export function meansTheSame({ codec }: Node, a: Maybe, b: Maybe): boolean {
  // Large integers in a schema's defaults were rounded by JSON parsing, even if the live object's are exact.
  if (!codec) return roundAlike(a, b);
  if (typeof a === 'object' || typeof b === 'object' || a === undefined || b === undefined) return false;
  return codec.accepts(a) && codec.accepts(b) && codec.meaning(a) === codec.meaning(b);
}

/** Merges one field, unless it is a list or an object on both sides and no `keep` rule applies to it. */
export function mergeMember(
  parent: Node,
  key: string,
  node: Node,
  siblings: JsonObject,
  live: Maybe,
  replace: boolean,
  context: WriteContext,
  depth: number,
): Maybe {
  const desired = siblings[key];
  if (node.unowned) {
    // An apply ignores the manifest's `status`, but is still refused if the status does not match the schema.
    if (isObject(desired) && desired !== live && context.settings.tracksOwnership && isPlain(desired))
      applyDefaultsAt(node.name, node, desired, undefined, context);
    return live;
  }
  if (!replace && live !== undefined && (desired === undefined || desired === null))
    seekUnderBlank(parent, key, siblings, live, context, depth);
  if (desired === undefined) return replace ? mergeUnset(node, siblings, live, context, depth) : live;
  if (
    node.keep & STATED_IS_KEPT &&
    isKept(node, live ?? desired, context.settings.keeps & STATED_IS_KEPT, context)
  ) {
    context.trace.rawDifferences++;
    return live;
  }
  if (!isUnset(node, desired) || node.role === 'undeclared')
    return merge(node, desired, live, replace, context, depth);
  if (!replace && holdsMembers(node, live)) {
    if (desired !== null) seekUnderBlank(parent, key, siblings, live!, context, depth);
    return live;
  }
  if (desired !== live) context.trace.rawDifferences++;
  if (node.role === 'element' && node.unset !== undefined)
    return merge(node, deepCopy(schemaDefaultOf(node, context)!), live, true, context, depth);
  if (replace) return mergeUnset(node, siblings, live, context, depth);
  if (context.settings.applying && isRefusedNull(node, desired)) return desired;
  if (live === undefined || isKept(node, live, context.settings.keeps, context)) return live;
  // Computed defaults depend on the merged siblings, so they are left to `applyDefaults`.
  return parent.members.computed ? desired : mergeUnset(node, siblings, live, context, depth);
}

/**
 * The value of a field that the manifest leaves unset: the live value if a rule keeps it, otherwise its default, if
 * any.
 */
export function mergeUnset(
  node: Node,
  siblings: JsonObject,
  live: Maybe,
  context: WriteContext,
  depth: number,
): Maybe {
  if (live !== undefined && node.keep !== 0 && isKept(node, live, context.settings.keeps, context))
    return live;
  const fallback = defaultOf(node, siblings, context);
  if (fallback === live) return live;
  if (fallback !== undefined && fallback !== null) return merge(node, fallback, live, true, context, depth);
  if (live === undefined || isUnset(node, live)) return live;
  return node.keepsBelow ? keptPart(node, live, context) : undefined;
}
