import { MASKED } from '../types.js';
import type { Entry, ShownChange } from './entries.js';
import { groupBy } from './group-by.js';

/** A change or a warning is shown once if it repeats this many times. */
export const MIN_REPEATS = 3;

/** Changes that each of these objects has. */
export interface Repeat {
  readonly entries: Entry[];
  readonly changes: ShownChange[];
}

export interface Repeats {
  /** Those with the most objects come first. */
  readonly groups: Repeat[];
  /** An object's changes that are in no group. */
  ownChanges(entry: Entry): readonly ShownChange[];
}

export const NO_REPEATS: Repeats = { groups: [], ownChanges: ({ changes }) => changes };

/** Text that is equal for changes that read the same, but for immutability and the times at which their managers wrote. */
export function readingOf(change: ShownChange): string | undefined {
  const { op, managers, context, remark } = change;
  const values = JSON.stringify(['live' in change && [change.live], 'desired' in change && [change.desired]]);
  // Values that are masked or not yet known may differ from one object to the next.
  if (op === 'unknown' || values.includes(MASKED)) return undefined;
  const writers = managers.map(({ name, operation, subresource }) => [name, operation, subresource]);
  return JSON.stringify([op, writers, context, remark]) + values;
}

/** Finds the changes that repeat across objects, such as a new version label. */
export function findRepeats(entries: readonly Entry[]): Repeats {
  const all = entries.flatMap((entry, index) =>
    entry.renamedFrom ? [] : entry.changes.map((change) => ({ entry, index, change })),
  );
  const repeated = groupBy(all, ({ change }) => change.field)
    .filter((uses) => uses.length >= MIN_REPEATS && uses[0].change.field !== '.')
    .flatMap((uses) => groupBy(uses, (use) => readingOf(use.change) ?? use))
    .filter((uses) => new Set(uses.map(({ index }) => index)).size === uses.length)
    .filter((uses) => uses.length >= MIN_REPEATS);

  const groups = groupBy(repeated, (uses) => uses.map(({ index }) => index).join()).map((sameObjects) => ({
    entries: sameObjects[0].map(({ entry }) => entry),
    changes: sameObjects.map((uses) => {
      const { change } = uses[0];
      const managers = change.managers.map((manager, at) =>
        uses.every((use) => use.change.managers[at]!.time === manager.time)
          ? manager
          : { ...manager, time: undefined },
      );
      const immutable = uses.filter((use) => use.change.immutable).length;
      if (immutable === 0 || immutable === uses.length) return { ...change, managers };
      const remark = [change.remark, `immutable in ${immutable} of these objects`].filter(Boolean).join('; ');
      return { ...change, managers, immutable: false, remark };
    }),
  }));
  const grouped = new Map<Entry, Set<ShownChange>>();
  for (const { entry, change } of repeated.flat())
    grouped.set(entry, (grouped.get(entry) ?? new Set()).add(change));
  return {
    groups: groups.sort((a, b) => b.entries.length - a.entries.length),
    ownChanges: (entry) => entry.changes.filter((change) => !grouped.get(entry)?.has(change)),
  };
}
