import { KEEP } from '../model/bindings.js';
import type { Kind, Model } from '../model/model.js';
import type { Node } from '../model/node.js';
import { dig, isEmpty, isObject, omit, type JsonObject, type Maybe } from '../values/json.js';
import { UNKNOWN } from '../values/unknown.js';
import { fieldsOfFew, takenBy, type Apply } from './conflicts.js';
import { isApplyBy, sortEntries, type Entry } from './entries.js';
import { appliedFields, subtractFields, uniteFields, type FieldSet } from './field-set.js';
import { currentEntries } from './reconcile.js';
import { removedFields, touchedFields } from './touched.js';
import { viewFor } from './versions.js';

/** The server merges the oldest Update entries when there are more than this (`DefaultMaxUpdateManagers`). */
const MAX_UPDATES = 10;

function entryOf(
  manager: string,
  operation: Entry['operation'],
  apiVersion: string,
  fieldsV1: FieldSet,
  time?: Entry['time'],
): Entry {
  const fieldsType = 'FieldsV1';
  return time
    ? { manager, operation, apiVersion, time, fieldsType, fieldsV1 }
    : { manager, operation, apiVersion, fieldsType, fieldsV1 };
}

/** The JSON form of an empty Go struct. `live` shows which nil fields this release serializes as `null`. */
function blank(node: Node, live: Maybe): JsonObject {
  const object: JsonObject = {};
  for (const [name, child] of node.named) {
    if (child.role !== 'field' || !child.schema['x-go']) continue;
    const held = dig(live, name);
    if (child.unset !== undefined) object[name] = isObject(child.unset) ? blank(child, held) : child.unset;
    else if (held === null) object[name] = null;
  }
  return object;
}

/** Removes the top-level fields that no update can change. Like `status`, they never get a manager. */
function ownable({ root }: Kind, fields: FieldSet | undefined): FieldSet | undefined {
  let left = fields;
  for (const key in fields) if (root.member(key.slice(2)).keep & KEEP.always) left = omit(left!, key);
  return isEmpty(left) ? undefined : left;
}

/**
 * The first apply to an object without `managedFields` assigns all existing fields to the manager `before-first-apply`.
 * See `skipnonapplied.go` in k8s.io/apimachinery's `pkg/util/managedfields/internal`.
 */
export function beforeFirstApply(kind: Kind, live: JsonObject): Entry[] {
  return recordCreate(kind, 'before-first-apply', live);
}

/** The `managedFields` after a POST. `live` is the created object, with its defaults. */
export function recordCreate(kind: Kind, manager: string, live: JsonObject): Entry[] {
  const fields = ownable(kind, touchedFields(kind.root, { metadata: {}, ...blank(kind.root, live) }, live));
  return fields ? [entryOf(manager, 'Update', kind.apiVersion, fields, UNKNOWN)] : [];
}

function isUpdateBy(entry: Entry, manager: string, apiVersion: string | undefined): boolean {
  return (
    entry.manager === manager &&
    entry.operation === 'Update' &&
    entry.apiVersion === apiVersion &&
    !entry.subresource
  );
}

/** Removes from each entry the fields that a write changed or removed, and drops the entries that become empty. */
function removeOwnership(
  model: Model,
  kind: Kind,
  entries: Entry[],
  before: JsonObject,
  after: JsonObject,
  taken: FieldSet | undefined,
): Entry[] {
  const left: Entry[] = [];
  for (const entry of entries) {
    const view = viewFor(model, kind, entry, before, after);
    const lost = view ? uniteFields(touchedFields(...view), removedFields(...view)) : taken;
    const fieldsV1 = subtractFields(entry.fieldsV1, lost);
    if (fieldsV1) left.push(fieldsV1 === entry.fieldsV1 ? entry : { ...entry, fieldsV1 });
  }
  return left;
}

/**
 * The `managedFields` after a forced apply. The entry's time is updated only if `moved`, which says that the merge
 * changed the object. See `Updater.Apply` in structured-merge-diff's `merge/update.go`.
 */
export function recordApply(apply: Apply, entries: Entry[], moved: boolean): Entry[] {
  const { model, kind, manager, live, manifest, merged } = apply;
  const otherManagers = currentEntries(
    model,
    kind,
    entries.filter((entry) => !isApplyBy(entry, manager)),
  );
  const taken = uniteFields(
    takenBy(apply, otherManagers),
    removedFields(kind.root, live, merged, fieldsOfFew(otherManagers)),
  );
  const recorded = removeOwnership(model, kind, otherManagers, live, merged, taken);
  const fields = ownable(kind, appliedFields(kind.root, manifest, false));
  const time = moved ? UNKNOWN : entries.find((entry) => isApplyBy(entry, manager))?.time;
  if (fields) recorded.push(entryOf(manager, 'Apply', kind.apiVersion, fields, time));
  return sortEntries(recorded);
}

/**
 * The `managedFields` after a PUT. `sent` is the request's object, with its defaults. See `Updater.Update` in
 * structured-merge-diff's `merge/update.go`.
 */
export function recordUpdate(
  model: Model,
  kind: Kind,
  manager: string,
  entries: Entry[],
  live: JsonObject,
  sent: JsonObject,
): Entry[] {
  const touched = touchedFields(kind.root, live, sent);
  const recorded = removeOwnership(
    model,
    kind,
    currentEntries(model, kind, entries),
    live,
    sent,
    uniteFields(touched, removedFields(kind.root, live, sent)),
  );
  if (!touched) return recorded;
  const ours = recorded.find((entry) => isUpdateBy(entry, manager, kind.apiVersion));
  const entry = entryOf(manager, 'Update', kind.apiVersion, uniteFields(ours?.fieldsV1, touched)!, UNKNOWN);
  return capUpdates(sortEntries([...recorded.filter((other) => other !== ours), entry]));
}

/**
 * Merges the oldest Update entries of each API version into one called `ancient-changes`. See `capmanagers.go` in
 * k8s.io/apimachinery's `pkg/util/managedfields/internal`.
 */
function capUpdates(sorted: Entry[]): Entry[] {
  let entries = sorted;
  const updates = sorted.filter((entry) => entry.operation === 'Update');
  const oldest = new Map<string | undefined, Entry>();
  let count = updates.length;
  for (const entry of updates) {
    if (count <= MAX_UPDATES) break;
    const earlier = oldest.get(entry.apiVersion);
    const fields = uniteFields(earlier?.fieldsV1, entry.fieldsV1)!;
    const bucket = earlier
      ? entryOf('ancient-changes', 'Update', entry.apiVersion!, fields, entry.time)
      : entry;
    oldest.set(entry.apiVersion, bucket);
    if (!earlier) continue;
    entries = [...entries.filter((other) => other !== earlier && other !== entry), bucket];
    count--;
  }
  return sortEntries(entries);
}
