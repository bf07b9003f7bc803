// The default of one field, from a rule or from the schema. `defaults.ts` applies these to a whole object.
import type { Node } from '../model/node.js';
import type { RuleContext } from '../rule-api/context.js';
import type { Rule } from '../rule-api/rule.js';
import { DriftError } from '../values/errors.js';
import { deepCopy, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { isPlainJson, MAX_DEPTH, MAX_VALUES } from '../values/limits.js';
import { watchUnknowns } from '../values/watch-unknowns.js';
import type { WriteContext } from './context.js';
import { runRule } from './run-rule.js';

/**
 * The default for an unset field of `parent`. If computing the default reads an unknown, the result is that unknown.
 */
export function defaultOf(node: Node, parent: JsonObject, context: WriteContext): Maybe {
  const value = sharedDefaultOf(node, parent, context);
  // A report copies the values that it shows. A predicted or normalized object does not, so copy shared defaults here.
  if (!context.settings.respelling || typeof value !== 'object') return value;
  // A computed default may be a part of the manifest.
  context.requirePlain(value);
  return deepCopy(value);
}

/** The most values that a schema's defaults may add to one object. etcd stores no object near this size. */
const MAX_DEFAULTED = MAX_VALUES / 4;

/**
 * The size of a default, counted in values. Long strings count by their length, since each copy is compared and sent.
 */
function weightOf(value: Json): number {
  if (typeof value === 'string') return 1 + (value.length >> 5);
  if (typeof value !== 'object' || value === null) return 1;
  return Object.entries(value).reduce((sum, [key, inner]) => sum + (key.length >> 5) + weightOf(inner), 1);
}

/**
 * The default that the schema declares for a node. Defaults can nest and so grow without bound, hence the size limit.
 */
export function schemaDefaultOf({ unset, schema }: Node, context: WriteContext): Maybe {
  if (unset === undefined || schema['x-go']) return unset;
  context.trace.defaulted += isPlainJson(unset) ? weightOf(unset) : Infinity;
  if (context.trace.defaulted <= MAX_DEFAULTED && context.path.length <= MAX_DEPTH) return unset;
  const problem = `The defaults of ${context.kind.kind}'s schema add over ${MAX_DEFAULTED} values, or nest without end`;
  throw new DriftError('too-large', problem, 'Pass a schema with smaller defaults.');
}

function sharedDefaultOf(node: Node, parent: JsonObject, context: WriteContext): Maybe {
  const { fallback } = node;
  if (!fallback) return node.role === 'field' ? schemaDefaultOf(node, context) : undefined;
  const { rule, value } = fallback;
  if (typeof value !== 'function') return value;
  const unknown = context.holdsUnknown ? unknownReadBy(rule, value, parent, context) : undefined;
  return unknown ?? (runRule(context, rule, value, parent, context.forRules) as Maybe) ?? node.unset;
}

function unknownReadBy(
  rule: Rule,
  compute: (parent: Json, context: RuleContext) => unknown,
  parent: JsonObject,
  context: WriteContext,
): Maybe {
  let unknown: Maybe;
  runRule(
    context,
    rule,
    compute,
    watchUnknowns(parent, (found) => (unknown = found)),
    context.forRules,
  );
  return unknown;
}
