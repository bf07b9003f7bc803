import { isDefinition } from '../schema/crd.js';
import { MASKED } from '../types.js';
import { isSettled, rootChange, type Entry, type ShownChange } from './entries.js';

/** What a reviewer should see first, in order. */
export const RANK = {
  removal: 0,
  replacement: 1,
  conflict: 2,
  rollout: 3,
  image: 4,
  ordinary: 5,
  created: 6,
  repeated: 7,
  long: 8,
  definition: 9,
  settled: 10,
} as const;

export const isNotable = (rank: number): boolean => rank < RANK.ordinary;

/** A CRD's changes are mostly generated, and come after those of the objects that people write. */
export const isOfDefinition = ({ report: { resource } }: Entry): boolean =>
  isDefinition(resource.apiVersion, resource.kind);

/** An image with its registry and a tag or digest, alone or as the value of a flag. */
const FULL_IMAGE = /^(?:--?[\w.-]+=)?((?:[\w-]+\.)+[a-z]+(?::\d+)?(?:\/[\w.-]+)+[:@]\w[\w.:@-]*)$/;
const LONGEST_IMAGE = 500;

/**
 * The two images of a change to a field named `image`, which custom resources use as containers do. Operators also get
 * the images that they run from flags and environment variables, where only the text shows that it is an image.
 */
export function imagesOf(change: ShownChange): [string, string] | undefined {
  if (change.op !== 'replace') return undefined;
  const { live, desired } = change;
  if (typeof live !== 'string' || typeof desired !== 'string' || live === MASKED) return undefined;
  if (change.field.endsWith('.image')) return [live, desired];
  const [before, after] = [live, desired].map(
    (text) => text.length <= LONGEST_IMAGE && FULL_IMAGE.exec(text)?.[1],
  );
  return before && after && before !== after ? [before, after] : undefined;
}

export function rankOf(entry: Entry): number {
  const { state, plan, report, changes } = entry;
  const op = rootChange(entry)?.op;
  if (op === 'remove' || state === 'delete' || state === 'release') return RANK.removal;
  const mayReplace = plan?.action === 'unknown' && plan.mayReplace;
  if (state === 'replace' || mayReplace || changes.some(({ immutable }) => immutable))
    return RANK.replacement;
  if (state === 'blocked' || report.conflicts.length) return RANK.conflict;
  if (report.hints?.rollsOut) return RANK.rollout;
  if (changes.some(imagesOf)) return RANK.image;
  if (op === 'add') return RANK.created;
  return isSettled(entry) ? RANK.settled : RANK.ordinary;
}
