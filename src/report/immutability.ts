import { pathOf, type Finding, type Place } from '../compare/place.js';
import type { Node } from '../model/node.js';
import type { Transition } from '../rule-api/context.js';
import type { Json, JsonObject, Writable } from '../values/json.js';
import { entryOf } from '../values/maps.js';
import { requirePlainForCel } from '../write/check.js';
import type { WriteContext } from '../write/context.js';
import { isGatedOff } from '../write/defaults.js';
import { runRule } from '../write/run-rule.js';

/** The changes below one place share its transition, so that a rule can remember what it has worked out for it. */
function transitionAt(place: Place, root: Place, context: WriteContext): Writable<Transition<Json>> {
  if (place.transition) return place.transition;
  requirePlainForCel(context, place.node, place.next, place.live);
  return (place.transition = {
    before: place.live,
    after: place.next,
    schema: place.node.schema,
    path: [],
    op: 'replace',
    live: root.live as JsonObject,
    next: root.next as JsonObject,
    since: context.model.since,
  });
}

/** Whether an `immutable` rule, at the finding's field or an enclosing one, says that the server refuses the change. */
export function isImmutable({ op, place }: Finding, root: Place, context: WriteContext): boolean {
  if (root.live === undefined) return false;
  // The server drops a gated field before it validates the update.
  if (op === 'add' && isGatedOff(place.node, context)) return false;
  let depth = 0;
  for (let at: Place | undefined = place; at; at = at.parent, depth++) {
    for (const { rule, clause } of at.node.immutables) {
      const { immutable } = clause;
      if (immutable === true) return true;
      const change = transitionAt(at, root, context);
      change.path = depth ? pathOf(place).slice(-depth) : [];
      change.op = op;
      if (runRule(context, rule, immutable!, change)) return true;
    }
  }
  return false;
}

const holdingImmutable = new WeakMap<Node, boolean>();

/** Whether any field below a node has an `immutable` rule. */
export function holdsImmutable(node: Node): boolean {
  return entryOf(holdingImmutable, node, () => searchImmutable(node, new Set()));
}

function searchImmutable(node: Node, seen: Set<Node>): boolean {
  if (seen.size === seen.add(node).size) return false;
  if (node.below.some(({ clause }) => clause.immutable)) return true;
  const children =
    node.shape === 'list'
      ? [node.item]
      : node.shape === 'object'
        ? [...Object.values(node.members.named), node.members.rest]
        : [];
  return children.some((child) => child.immutables.length > 0 || searchImmutable(child, seen));
}
