import { listItemsOf, trailOf, type Place } from '../compare/place.js';
import { kindsOf, withEmbedded, type View } from '../model/embedded.js';
import { itemsById, stepOf } from '../model/keys.js';
import type { Node } from '../model/node.js';
import { hidesKeys, rootViewOf } from '../model/secret-paths.js';
import { MASKED } from '../types.js';
import { isObject, put, sortedKeys, type Json, type JsonObject, type Maybe } from '../values/json.js';
import type { ListItem } from '../values/path-pattern.js';
import type { Path, Step } from '../values/path.js';
import { isWrappedSecret } from '../values/pulumi.js';
import { isUnknown, PENDING, UNKNOWN } from '../values/unknown.js';
import type { WriteContext } from '../write/context.js';
import { SecretCopies } from './secret-copies.js';

/** The path and values of a place, as a report may show them. */
export interface Shown {
  path: Path;
  show(value: Json): Json;
  /** The order of a list, as each item's keys, or as the items themselves if their keys are not unique. */
  showOrder(list: Json[]): Json;
}

const NO_VIEW: View = [];
const NO_ITEMS: ListItem[] = [];

/** Copies values for a report: with sorted keys, and with secret values masked unless revealed. */
export class Secrets {
  private root: Place | undefined;
  private embeds: boolean | undefined;
  private copies: SecretCopies | null | undefined;
  private viewByAnyName: View | undefined;

  constructor(
    private readonly context: WriteContext,
    private readonly revealed: boolean,
  ) {}

  at(place: Place): Shown {
    const path: Path = [];
    let view = NO_VIEW;
    let secret = false;
    let isOpaque = false;
    const trail = trailOf(place);
    this.root = trail[0];
    for (const at of trail) {
      const { parent, step, node } = at;
      const above = view;
      if (parent) {
        const isSimple =
          typeof step === 'string' && view.length === 1 && !parent.node.mayEmbed && view[0] === parent.node;
        view = isSimple
          ? node.alone
          : this.below(
              this.withEmbedded(this.withEmbedded(view, parent.live), parent.next),
              step,
              listItemsOf(at),
            );
        path.push(isOpaque ? MASKED : this.step(view, step, secret));
      } else view = startingAt(node, this.rootViewFor(place));
      secret ||= this.hides(view);
      isOpaque ||= secret && (hidesKeys(view) || isMisspelt(above));
    }
    // If either side is recognizably secret, assume that the other side is too.
    secret ||= this.holdsSecret(place.live) || this.holdsSecret(place.next);
    const show = (value: Json): Json => {
      // The value may contain subtrees that both sides share, which the comparison has skipped and so not checked.
      if (typeof value === 'object') this.context.requirePlain(value);
      return this.copy(view, value, secret, isOpaque);
    };
    const keysOf = (item: Json, index: number): Json =>
      (stepOf(place.node, item, index) as { key: JsonObject }).key;
    return { path, show, showOrder: (list) => show(hasDistinctKeys(place) ? list.map(keysOf) : list) };
  }

  /** A value that only live has may be a wrapped secret under its former name, so it is masked under any name. */
  private rootViewFor({ next }: Place): View {
    const { kind, pair, rootView } = this.context;
    if (!pair.wrapped || next !== undefined) return rootView;
    const fields = (): string[] => pair.wrapped!.map(({ fieldByAnyName }) => fieldByAnyName);
    return (this.viewByAnyName ??= [...new Set([...rootView, ...rootViewOf(kind, fields())])]);
  }

  /** Masks the path of a conflict, for which no values are available. */
  path(root: Node, path: Path): Path {
    let view = startingAt(root, this.context.rootView);
    let secret = false;
    return path.map((step) => {
      const shown = this.step((view = this.below(view, step, itemNamedBy(step))), step, secret);
      secret ||= this.hides(view);
      return shown;
    });
  }

  /** Masks one step. A list item is named by its key values, which may be secret too. `view` is the item's. */
  private step(view: View, step: Step, secret: boolean): Step {
    if (typeof step !== 'object') return step === PENDING ? UNKNOWN : step;
    return 'key' in step
      ? { key: this.copy(view, step.key, secret) as JsonObject }
      : { value: this.copy(view, step.value, secret) };
  }

  private hides(view: View): boolean {
    if (this.revealed) return false;
    for (const node of view)
      if (node.secret || (node.name === 'annotations' && this.embedsSecret())) return true;
    return false;
  }

  /** Whether either object embeds a secret object. If so, tools may have copied its values into the annotations. */
  private embedsSecret(): boolean {
    const wraps = (value: Maybe): boolean => {
      if (typeof value !== 'object' || value === null) return false;
      const isSecret = (node: Node): boolean => node.members.rest.secret;
      return (
        (isObject(value) && 'metadata' in value && kindsOf(this.context.model, value).some(isSecret)) ||
        Object.values(value).some(wraps)
      );
    };
    const { root } = this;
    if (!root?.node.prunes) return false;
    if (this.embeds === undefined) this.context.requirePlain([root.live ?? null, root.next ?? null]);
    return (this.embeds ??= wraps(root.live) || wraps(root.next));
  }

  private holdsSecret(value: Maybe): boolean {
    if (this.revealed || typeof value !== 'string') return false;
    if (this.copies === undefined) this.copies = SecretCopies.of(this.context);
    return this.context.model.knowledge.holdsSecret(value) || this.copies?.areIn(value) === true;
  }

  /** The schema nodes of a field or a list item. A rule that selects the item on either side applies to both sides. */
  private below(view: View, step: Step, items: ListItem[] = NO_ITEMS): View {
    if (typeof step === 'string')
      return view.length === 1 ? view[0]!.member(step).alone : view.map((node) => node.member(step));
    if (view.length === 1 && items.length > 0 && !view[0]!.selects) return view[0]!.item.alone;
    return [...new Set(view.flatMap((node) => items.map(({ item, index }) => node.itemFor(item, index))))];
  }

  private withEmbedded(view: View, value: Maybe): View {
    return this.revealed ? view : withEmbedded(this.context.model, view, value);
  }

  private copy(view: View, value: Json, secret: boolean, isOpaque = false): Json {
    if (isUnknown(value)) return UNKNOWN;
    const hidden = secret || this.hides(view);
    if (typeof value !== 'object' || value === null) {
      if (hidden || this.holdsSecret(value)) return MASKED;
      // A report is plain JSON, and a JavaScript number cannot hold this integer exactly.
      return typeof value === 'bigint' ? String(value) : value;
    }
    if (hidden && (isOpaque || hidesKeys(view))) return MASKED;
    if (isWrappedSecret(value)) this.context.restartUnlessPlain();
    if (Array.isArray(value))
      return value.map((item, index) => this.copy(this.below(view, index, [{ item, index }]), item, hidden));
    const inner = this.withEmbedded(view, value);
    const copy: JsonObject = {};
    const hidesAll = isMisspelt(view);
    for (const key of sortedKeys(value)) {
      const child = value[key];
      if (child !== undefined)
        put(copy, isUnknown(key) ? UNKNOWN : key, this.copy(this.below(inner, key), child, hidden, hidesAll));
    }
    return copy;
  }
}

/** The view of the whole object, with `root` in place of its kind's node. */
function startingAt(root: Node, view: View): View {
  return view.length === 1 ? root.alone : view.with(0, root);
}

/** A secret field that is not in the schema, such as the misspelling `stringdata`, is treated as a map of strings. */
function isMisspelt(view: View): boolean {
  return view.some((node) => node.secret && node.role === 'undeclared');
}

function itemNamedBy(step: Step): ListItem[] {
  return [{ item: typeof step !== 'object' ? null : 'key' in step ? step.key : step.value, index: -1 }];
}

function hasDistinctKeys({ node, live }: Place): boolean {
  return Boolean(node.keys?.length) && itemsById(node, live).size === (live as Json[]).length;
}
