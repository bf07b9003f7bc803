import type { Binding } from '../model/bindings.js';
import { counterparts } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { sameJson } from '../values/equal.js';
import { isObject, member, withMember, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from './context.js';
import { DECODE } from './decoded.js';
import { applyDefaults, isUnset } from './defaults.js';
import { isKept } from './kept.js';
import { prune, type Pruning } from './prune.js';
import { KEEP_ALL, KEEP_NOTHING } from './settings.js';

/** What a client sent, or what a webhook or policy returned. */
export interface Request {
  readonly sent: JsonObject;
  /** Whether that is the whole object. An apply's is merged into the live one. */
  readonly isWhole: boolean;
  /** What an apply prunes. */
  readonly pruning?: Pruning | undefined;
}

/** Removes the values that `keep` rules have put into an object, and that the request itself lacks. */
class Uncarrier {
  constructor(
    private readonly context: WriteContext,
    private readonly isWhole: boolean,
    private readonly isCreate: boolean,
  ) {}

  below(node: Node, value: Json, stated: Maybe, live: Maybe): Json {
    if (!node.keepsBelow || isUnknown(stated)) return value;
    if (Array.isArray(value))
      return this.isWhole ? this.items(node, value, Array.isArray(stated) ? stated : []) : value;
    if (!isObject(value)) return value;
    let object = value;
    for (const key in value) {
      const [child, now] = [node.member(key), value[key]];
      if (now === undefined || child.unowned || !(child.keep || child.keepsBelow)) continue;
      const given = isObject(stated) ? member(stated, key) : undefined;
      const was = isObject(live) ? member(live, key) : undefined;
      const isOmitted = given === undefined ? this.isWhole || was === undefined : isUnset(child, given);
      const next = isOmitted && this.isLate(child, now) ? undefined : this.below(child, now, given, was);
      if (next !== now) object = withMember(object, [key], next);
    }
    return object;
  }

  private items(node: Node, list: Json[], stated: Json[]): Json[] {
    const statedItem = counterparts(node, stated);
    const items = list.flatMap((item, index) => {
      const itemNode = node.itemFor(item, index);
      const isGone = this.isLate(itemNode, item) && !stated.some((own) => sameJson(own, item));
      return isGone ? [] : [this.below(itemNode, item, statedItem(item, index), undefined)];
    });
    return items.length === list.length && items.every((item, index) => item === list[index]) ? list : items;
  }

  private isLate(node: Node, value: Json): boolean {
    if (!node.keep) return false;
    const isEarly = ({ keep }: Binding): boolean =>
      keep?.beforeWebhooks === true && (this.isCreate || keep.reason !== 'restored');
    // A diff models some of the server's late work as defaults. Decoding brings the true defaults back.
    return !node.here.some(isEarly) && (!!node.fallback || isKept(node, value, KEEP_ALL, this.context));
  }
}

/**
 * An object as webhooks and policies receive it, or the same object if that is no different. The merge keeps the values
 * that Kubernetes wrote, such as allocated addresses, but the server carries those over only after admission.
 */
export function asReceived(
  write: WriteContext,
  object: JsonObject,
  live: JsonObject | undefined,
  { sent, isWhole, pruning }: Request,
  isCreate: boolean,
): JsonObject {
  const { root } = write.kind;
  const context = write.aside(KEEP_NOTHING);
  const pruned = pruning ? (prune(root, object, sent, pruning, context) ?? {}) : object;
  const left = new Uncarrier(context, isWhole, isCreate).below(root, pruned, sent, live);
  // For a diff, `asDecoded` follows and does this.
  if (left === object || !write.settings.predicting) return left as JsonObject;
  return applyDefaults(root, left, live, write.aside(DECODE)) as JsonObject;
}
