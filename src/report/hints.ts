// Extra facts that `formatReport` needs and cannot derive from the changes. They are computed only for a drifted
// object.
import { itemPlace, memberPlace, type Place } from '../compare/place.js';
import type { Node } from '../model/node.js';
import { MASKED, type Change, type ReportHints } from '../types.js';
import { isEmpty, isObject, member, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { jsonText } from '../values/large-integers.js';
import { isWithin } from '../values/path.js';
import type { WriteContext } from '../write/context.js';
import type { Secrets } from './secrets.js';

/** The limits of a change's `context`: its number of fields, and the length of each as JSON. */
const MOST_MEMBERS = 4;
const LONGEST_MEMBER = 160;
const FLAG = /^(?:-\w|--[\w.-]{1,60})$/;

/** Returns the value if it is short enough for a `context`. A long list is truncated, and ends in `…`. */
function shortened(value: Json): Maybe {
  const fits = (each: Json): boolean => jsonText(each).length <= LONGEST_MEMBER;
  if (fits(value)) return value;
  const start = Array.isArray(value) ? [...value.slice(0, 4), '…'] : value;
  return fits(start) ? start : undefined;
}

/** Builds a change's `context`: the fields that identify the enclosing items in lists without keys. */
export class ItemContexts {
  private known: Map<Place, [string, Json][]> | undefined = undefined;

  constructor(
    private readonly context: WriteContext,
    private readonly secrets: Secrets,
  ) {}

  around(place: Place): JsonObject | undefined {
    let members = typeof place.step === 'number' ? this.flagBefore(place) : undefined;
    for (let inner = place; inner.parent; inner = inner.parent) {
      if (typeof inner.parent.step !== 'number') continue;
      const { step } = inner;
      members = [...this.identityOf(inner.parent).filter(([name]) => name !== step), ...(members ?? [])];
    }
    return members?.length ? Object.fromEntries(members.slice(-MOST_MEMBERS)) : undefined;
  }

  /** The command-line flag before a changed argument, such as `--level` in `[--level, info]`. */
  private flagBefore({ parent, live, from }: Place): [string, Json][] | undefined {
    if (typeof live !== 'string' || live.startsWith('-') || from < 1) return undefined;
    const flag = (parent!.live as Json[])[from - 1];
    if (typeof flag !== 'string' || !FLAG.test(flag)) return undefined;
    return this.secrets.at(itemPlace(parent!, from - 1, -1)).show(flag) === flag
      ? [['flag', flag]]
      : undefined;
  }

  private identityOf(item: Place): [string, Json][] {
    let members = (this.known ??= new Map()).get(item);
    if (members) return members;
    this.known.set(item, (members = []));
    if (!isObject(item.live)) return members;
    const names = Object.keys(item.live);
    for (const name of this.context.model.knowledge.identifyingFields) {
      const value = names.includes(name) ? item.live[name] : undefined;
      if (value === undefined || isEmpty(value)) continue;
      this.context.requirePlain(value);
      const shown = shortened(this.secrets.at(memberPlace(item, name)).show(value));
      if (shown !== undefined && shown !== MASKED) members.push([name, shown]);
    }
    return members;
  }
}

type Steps = (string | number)[];

/** Appends to `found` the paths of the fields that a new object has and its manifest does not set. */
function findDefaulted(stored: Json, stated: Maybe, path: Steps, found: Steps[]): Steps[] {
  const below = (step: string | number, value: Json, other: Maybe): void => {
    if (typeof value !== 'object') return;
    path.push(step);
    findDefaulted(value, other, path, found);
    path.pop();
  };
  if (Array.isArray(stored)) {
    // If the server has added items, they cannot be paired with the manifest's by index, so the list is skipped.
    if (Array.isArray(stated) && stated.length === stored.length)
      stored.forEach((item, index) => below(index, item, stated[index]));
  } else if (isObject(stored) && isObject(stated)) {
    let moved: Set<string> | undefined;
    for (const key in stored) {
      const other = member(stated, key);
      if (other !== undefined && other !== null) below(key, stored[key]!, other);
      else if (!(moved ??= typesOfMoved(stored, stated)).has(typeof stored[key])) found.push([...path, key]);
    }
  }
  return found;
}

/**
 * The JSON types of the manifest's fields that the stored object lacks. Such a value may have moved, as `stringData`
 * moves to `data`, so a new field of the same type is not assumed to be a default.
 */
function typesOfMoved(stored: JsonObject, stated: JsonObject): Set<string> {
  const gone = Object.keys(stated).filter(
    (key) => stated[key] && !isEmpty(stated[key]) && !Object.hasOwn(stored, key),
  );
  return new Set(gone.map((key) => typeof stated[key]));
}

/** Metadata that every stored object has. `kubectl get` shows all of it except `managedFields`. */
const BOOKKEEPING = ['uid', 'resourceVersion', 'creationTimestamp', 'managedFields'];

/** The hints that come from the live object alone. */
function objectHints(root: Node, live: JsonObject | undefined, revealed: boolean): ReportHints {
  const hints: ReportHints = {};
  const metadata = live?.metadata;
  if (isObject(metadata) && BOOKKEEPING.every((name) => isEmpty(metadata[name]))) hints.liveIsManifest = true;
  const isBase64 = (map: Node): boolean => map.secret && map.members.rest.schema.format === 'byte';
  const base64 = revealed
    ? Object.keys(root.schema.properties ?? {}).filter((name) => isBase64(root.member(name)))
    : [];
  if (base64.length) hints.base64 = base64;
  return hints;
}

function rollsOut({ kind, model }: WriteContext, { next }: Place, changes: Change[]): boolean {
  const field = isObject(next) ? model.knowledge.rolloutField(kind.id, next) : undefined;
  return (
    field !== undefined &&
    changes.some((change) => change.op !== 'unknown' && isWithin(change.field, field)) &&
    // An object that must be deleted and recreated loses its Pods without a rollout.
    !changes.some(({ immutable }) => immutable)
  );
}

export function hintsFor(
  context: WriteContext,
  root: Place,
  changes: Change[],
  revealed: boolean,
): ReportHints | undefined {
  const { live, desired, kind } = context;
  const hints = objectHints(kind.root, live, revealed);
  const [first] = changes;
  if (first?.op === 'add' && first.field === '.') {
    const defaulted = findDefaulted(first.desired, desired, [], []);
    if (defaulted.length) hints.defaulted = defaulted;
  } else if (rollsOut(context, root, changes)) hints.rollsOut = true;
  return isEmpty(hints) ? undefined : hints;
}
