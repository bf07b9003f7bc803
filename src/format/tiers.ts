// Sections are grouped by importance. Each tier gets its own share of `maxLength`, so that many objects in a later
// one cannot crowd out an earlier one, and Markdown can fold it as a whole.
import { count } from './escape.js';
import { countLines, type Group, type Part } from './fit.js';
import { groupBy } from './group-by.js';
import type { Section } from './object-section.js';
import { leftOut, together, type Printer } from './printer.js';
import { isNotable, RANK } from './priority.js';

/** Lines that a reader sees without scrolling. */
export const SCREEN = 40;

/** The most lines that Markdown leaves unfolded. */
const LONGEST_OPEN = {
  notable: 2 * SCREEN,
  ordinary: SCREEN / 2,
  removed: SCREEN / 4,
  names: 5,
  tier: 2 * SCREEN,
};

/** Each tier ends with the rank `last`. */
const TIERS = [
  { last: RANK.image, label: 'Notable objects' },
  { last: RANK.created, label: 'Other changed or new objects' },
  { last: RANK.repeated, label: 'Changes that objects share' },
  { last: RANK.long, label: 'Long objects' },
  { last: RANK.definition, label: 'CRDs' },
  { last: RANK.settled, label: 'Unchanged objects' },
];
type Tier = (typeof TIERS)[number];

function sectionGroup({ rank, heading, parts, appendix }: Section, { style, isSet }: Printer): Group {
  const block = (items: Part[], most: number, label?: string): Group => {
    const lines = countLines(items);
    const fenced = together(items, style.fence);
    return isSet && lines > most ? together([fenced], style.fold?.(label ?? count(lines, 'line'))) : fenced;
  };
  // The heading says that an object is removed, which matters more than what it held.
  const sort = rank === RANK.removal ? 'removed' : isNotable(rank) ? 'notable' : 'ordinary';
  const blocks = [block(parts, LONGEST_OPEN[sort])];
  if (appendix) blocks.push(block(appendix.parts, LONGEST_OPEN.names, appendix.label));
  return together(blocks, [heading, []]);
}

/** The sections, which are sorted by rank, in their tiers. */
export function tiersOf(sections: Section[], printer: Printer): Group[] {
  const { style } = printer;
  const tierOf = (section: Section): Tier => TIERS.find(({ last }) => section.rank <= last)!;
  return groupBy(sections, tierOf).map((members, at) => {
    const { last, label } = tierOf(members[0]);
    const items = members.map((section) => sectionGroup(section, printer));
    const isFolded = at > 0 && items.length > 1 && countLines(items) > LONGEST_OPEN.tier;
    const [head, foot] = (isFolded && style.fold?.(`${label} (${items.length})`)) || [];
    return {
      head,
      foot,
      items,
      keep: 0,
      yields: last >= RANK.long,
      leftOut: (n) => style.prose(leftOut(n, 'object')),
    };
  });
}
