import { changeLines } from './change-lines.js';
import type { Entry } from './entries.js';
import { count, word } from './escape.js';
import { groupBy } from './group-by.js';
import { statusOf, type Section } from './object-section.js';
import { list, type Printer } from './printer.js';
import { isNotable, isOfDefinition, RANK, rankOf } from './priority.js';
import type { Repeat } from './repeats.js';

const WIDTH = 120;

/** Every object by name, with a line or more for each kind, namespace and status. */
function nameLines(entries: Entry[], printer: Printer): string[] {
  const leadOf = (entry: Entry): string => {
    const { kind, namespace } = entry.report.resource;
    return `${word(kind)}${namespace ? ` in ${word(namespace)}` : ''} (${statusOf(entry, printer)}):`;
  };
  return groupBy(entries, leadOf).flatMap((same) => {
    const rows = [leadOf(same[0])];
    for (const [at, { report }] of same.entries()) {
      const name = word(report.resource.name) + (at < same.length - 1 ? ',' : '');
      if (at > 0 && rows.at(-1)!.length + name.length >= WIDTH) rows.push(`  ${name}`);
      else rows[rows.length - 1] += ` ${name}`;
    }
    return rows.map((row) => printer.style.note('#', row));
  });
}

/** The section of changes that several objects share. It ranks with the objects that it alone speaks for. */
export function repeatSection(
  { entries, changes }: Repeat,
  hasSection: Set<Entry>,
  printer: Printer,
): Section {
  const ranks = entries.filter((entry) => !hasSection.has(entry)).map(rankOf);
  const usual: number = entries.every(isOfDefinition) ? RANK.definition : RANK.repeated;
  const rank = ranks.filter(isNotable).reduce((a, b) => Math.min(a, b), usual);
  const objects = count(entries.length, 'object');
  const what = changes.length > 1 ? `the same ${changes.length} changes` : 'the same change';
  return {
    rank,
    heading: printer.style.heading(undefined, `${objects} have ${what}`, '~'),
    parts: changeLines(changes, printer),
    appendix: {
      label: `The ${objects}`,
      parts: list(printer, nameLines(entries, printer), 'line', printer.style.beforeAppendix),
    },
  };
}
