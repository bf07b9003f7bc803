// Generators such as kustomize end the name of a configuration object with a hash of its content, so an edit
// arrives as one object that is created and another that is removed. This joins the two.
import { MASKED, type Difference } from '../types.js';
import { sortedJson } from '../values/equal.js';
import { byText, isObject, member, type JsonObject, type Maybe } from '../values/json.js';
import { printPath } from '../values/path.js';
import type { Entry, ShownChange } from './entries.js';
import { groupBy } from './group-by.js';

/** Kustomize's ten characters, or 5 to 64 letters and digits with a digit among them, as in a cut SHA-256. */
const HASH = /[-.](?:[bcdfghkmt24-9]{10}|(?=[a-z]{0,63}\d)[a-z\d]{5,64})$/;

const isCreated = ({ state }: Entry): boolean => state === 'missing' || state === 'create';
const isRemoved = ({ state }: Entry): boolean => state === 'orphaned' || state === 'delete';

/**
 * The content of an object that is created or removed, if it is plain `data`. Any other object may own a
 * volume, an address or other objects that its successor does not get, so its removal is always shown as one.
 */
function plainDataOf(entry: Entry): JsonObject | undefined {
  const [change] = entry.changes;
  if (change?.field !== '.' || entry.changes.length > 1) return undefined;
  const isAdded = change.op === 'add' && isCreated(entry);
  const value = isAdded
    ? change.desired
    : change.op === 'remove' && isRemoved(entry)
      ? change.live
      : undefined;
  return isObject(value) && value.spec === undefined && (value.data ?? value.binaryData) ? value : undefined;
}

function differences(live: Maybe, desired: Maybe, path: string[], found: ShownChange[]): ShownChange[] {
  const add = (difference: Difference, uncertain = false): number =>
    found.push({ ...difference, path, field: printPath(path), managers: [], immutable: false, uncertain });
  if (isObject(live) && isObject(desired)) {
    for (const key of Object.keys({ ...live, ...desired }).sort(byText))
      differences(member(live, key), member(desired, key), [...path, key], found);
  } else if (live === undefined) {
    if (desired !== undefined) add({ op: 'add', desired });
  } else if (desired === undefined) add({ op: 'remove', live });
  // If one side is secret, the other holds the same sort of thing.
  else if (live === MASKED || desired === MASKED)
    add({ op: 'replace', live: MASKED, desired: MASKED }, live === desired);
  else if (sortedJson(live) !== sortedJson(desired)) add({ op: 'replace', live, desired });
  return found;
}

function renamed(from: Entry, to: Entry): Entry {
  const changes = differences(plainDataOf(from), plainDataOf(to), [], []);
  const [old, { report }] = [from.report, to];
  return {
    ...to,
    report: {
      ...report,
      warnings: [...report.warnings, ...old.warnings],
      ignored: [...report.ignored, ...old.ignored],
      // Only the removed object shows whether the other side is a cluster or an earlier revision.
      hints: { ...report.hints, liveIsManifest: old.hints?.liveIsManifest },
    },
    state: 'renamed',
    changes: changes.filter(({ field }) => field !== '.metadata.name'),
    renamedFrom: old.resource,
  };
}

/** The entries, with each created object that succeeds a removed one joined with it. */
export function joinRenames(entries: Entry[]): Entry[] {
  const nameOf = ({ report }: Entry): string => report.resource.name;
  const hashed = entries.filter((entry) => plainDataOf(entry) && HASH.test(nameOf(entry)));
  if (!hashed.some(isRemoved)) return entries;

  // Earlier versions are often left behind. The predecessor is then the one that other objects stop naming.
  const successors = new Map<unknown, unknown>();
  for (const { changes } of entries)
    for (const change of changes) if (change.op === 'replace') successors.set(change.live, change.desired);

  const joined = new Map<Entry, Entry[]>();
  const families = groupBy(hashed, ({ report: { resource } }) =>
    JSON.stringify([resource.apiVersion, resource.kind, resource.namespace, resource.name.replace(HASH, '')]),
  );
  for (const family of families) {
    const created = new Map<unknown, Entry>(family.filter(isCreated).map((entry) => [nameOf(entry), entry]));
    for (const from of family.filter(isRemoved)) {
      const to = family.length === 2 ? family.find(isCreated) : created.get(successors.get(nameOf(from)));
      if (to && !joined.has(to)) joined.set(from, []).set(to, [renamed(from, to)]);
    }
  }
  return entries.flatMap((entry) => joined.get(entry) ?? entry);
}
