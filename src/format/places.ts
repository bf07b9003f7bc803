// Where the changes of one object are: a change that repeats in it is shown once, and so is the start of long paths.
import type { ShownChange } from './entries.js';
import { groupBy } from './group-by.js';
import { MIN_REPEATS, readingOf } from './repeats.js';

/** A change, and the other fields at which the object has the same change. */
export interface Placed {
  readonly change: ShownChange;
  readonly alsoAt: readonly string[];
}

/** A longer path runs out of a pull request's comment, which hides the end that matters. */
const LONGEST_PATH = 100;
/** A shorter start is not worth a line of its own. */
const SHORTEST_START = 40;

export const onItsOwn = (change: ShownChange): Placed => ({ change, alsoAt: [] });

/** Joins the changes that read the same in fields of the same name. Each group stands where its first change stood. */
export function joinRepeated(changes: readonly ShownChange[]): Placed[] {
  const keyOf = (change: ShownChange): unknown => {
    const reading = readingOf(change);
    return reading ? JSON.stringify([change.immutable, change.managers]) + reading : change;
  };
  const groups = groupBy(changes, ({ field }) => field.slice(field.lastIndexOf('.')))
    .filter((same) => same.length >= MIN_REPEATS)
    .flatMap((same) => groupBy(same, keyOf))
    .filter((same) => same.length >= MIN_REPEATS);
  const others = new Map(groups.map(([first, ...rest]) => [first, rest]));
  const joined = new Set([...others.values()].flat());
  return changes
    .filter((change) => !joined.has(change))
    .map((change) => ({ change, alsoAt: others.get(change)?.map(({ field }) => field) ?? [] }));
}

/** What two paths start with, up to and including a dot. */
function commonStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, a.lastIndexOf('.', length - 1) + 1);
}

/** For each change, the start of its path that is shown once for it and its neighbours, or `''`. It ends before a dot. */
export function sharedStarts(placed: readonly Placed[]): string[] {
  const runs: { start: string; members: Placed[] }[] = [];
  for (const each of placed) {
    const last = runs.at(-1);
    const start = last ? commonStart(last.start, each.change.field) : '';
    if (last && start.length > SHORTEST_START) {
      last.start = start;
      last.members.push(each);
    } else runs.push({ start: each.change.field, members: [each] });
  }
  return runs.flatMap(({ start, members }) => {
    const isShortened =
      members.length > 1 && members.some(({ change }) => change.field.length > LONGEST_PATH);
    return members.map(() => (isShortened ? start.slice(0, -1) : ''));
  });
}
