import { isSettled, type Contents, type Entry } from './entries.js';
import { count, counted, identity, visible } from './escape.js';
import { groupBy } from './group-by.js';
import { signOf, statusOf, type Section } from './object-section.js';
import { imagesOf, isNotable, isOfDefinition, rankOf } from './priority.js';
import type { Printer } from './printer.js';

/** Objects of one rank, and images of one object, past which the rest are counted. */
const MOST_NAMED = 8;

/** An image as `[repository, tag, digest]`, each with the character before it. */
function partsOf(image: string): [string, string, string] {
  const at = image.includes('@') ? image.indexOf('@') : image.length;
  const colon = image.lastIndexOf(':', at);
  const end = colon > image.lastIndexOf('/', at) ? colon : at;
  return [image.slice(0, end), image.slice(end, at), image.slice(at)];
}

/** Such as `nginx:1.26 → 1.27`. Digests are shown only where nothing else differs. */
function imageLine([live, desired]: [string, string]): string {
  const [[repository, tag], [nextRepository, nextTag]] = [partsOf(live), partsOf(desired)];
  if (repository + tag === nextRepository + nextTag)
    return `${live} → ${desired.slice(repository.length + tag.length) || desired}`;
  const next = repository === nextRepository && nextTag ? nextTag.slice(1) : nextRepository + nextTag;
  return `${repository}${tag} → ${next}`;
}

/** A line for each object that a reviewer should not miss, with the images that change in it, and a count of the rest. */
export function overviewLines(
  { entries, orphans }: Contents,
  sections: Section[],
  printer: Printer,
): string[] {
  const { style, values } = printer;
  const first = <T>(items: readonly T[], noun: string, lines: (item: T) => string[]): string[] => {
    const more = items.length - MOST_NAMED;
    // Counting one item takes as much room as naming it.
    if (more <= 1) return items.flatMap(lines);
    return [...items.slice(0, MOST_NAMED).flatMap(lines), style.note('#', `  … ${count(more, noun)}`)];
  };
  const entryLines = (entry: Entry): string[] => {
    const pairs = values ? entry.changes.map(imagesOf).filter((pair) => pair !== undefined) : [];
    return [
      style.note(signOf(entry), `${identity(entry.report.resource)}: ${statusOf(entry, printer)}`),
      ...first([...new Set(pairs.map(imageLine))], 'more image', (line) => [
        style.note('#', `  image ${visible(line)}`),
      ]),
    ];
  };
  const ranks = groupBy(
    entries.filter((entry) => isNotable(rankOf(entry))),
    rankOf,
  );
  const isOrdinary = (entry: Entry): boolean => !isSettled(entry) && !isNotable(rankOf(entry));
  const withSection = sections.flatMap(({ entry }) =>
    entry && isOrdinary(entry) && !isOfDefinition(entry) ? entry : [],
  );
  const ordinary = entries.filter(isOrdinary);
  const definitions = ordinary.filter(isOfDefinition).length;
  const rest = [
    ...counted(definitions, 'CRD'),
    ...counted(ordinary.length - definitions - withSection.length, 'object').map(
      (objects) => `${objects} with only shared changes`,
    ),
  ];
  return [
    ...first(orphans, 'more orphan', (orphan) => [style.note('?', `${identity(orphan)}: orphan`)]),
    ...ranks
      .sort(([a], [b]) => rankOf(a) - rankOf(b))
      .flatMap((same) => first(same, 'more such object', entryLines)),
    ...first(withSection, 'more object', entryLines),
    ...(rest.length ? [style.note('#', `further down: ${rest.join(', ')}`)] : []),
  ];
}
