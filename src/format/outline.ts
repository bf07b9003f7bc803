import type { SetError } from '../types.js';
import { isSettled, rootChange, type Contents, type Entry } from './entries.js';
import { identity, visible, word } from './escape.js';
import { countLines, type Group } from './fit.js';
import { groupBy } from './group-by.js';
import { objectSection, warningText, type Section } from './object-section.js';
import { overviewLines } from './overview.js';
import { leftOut, list, together, type Printer } from './printer.js';
import { isNotable, isOfDefinition, RANK } from './priority.js';
import { repeatSection } from './repeat-section.js';
import { findRepeats, MIN_REPEATS, NO_REPEATS } from './repeats.js';
import { summary } from './summary.js';
import { SCREEN, tiersOf } from './tiers.js';

function errorText({ side, index, resource, code, message }: SetError): string {
  return `${side}[${index}]${resource ? `, ${identity(resource)}` : ''}: ${visible(message)} [${word(code)}]`;
}

/** In a set, an object without changes is only counted, unless there is more to say of it than warnings. */
function isOnlyCounted(entry: Entry, printer: Printer): boolean {
  const { conflicts, explained, ignored } = entry.report;
  return isSettled(entry) && !conflicts.length && !explained?.length && !(printer.ignored && ignored.length);
}

/** The warnings that are listed once at the end: those of many objects, and those of objects without a section. */
function sharedWarnings(entries: Entry[], listed: Set<Entry>): Map<string, string> {
  const uses = entries.flatMap((entry) =>
    Array.from(new Set(entry.report.warnings.map(warningText)), (text) => ({ entry, text })),
  );
  const shared = groupBy(uses, ({ text }) => text).filter(
    (same) => same.length >= MIN_REPEATS || same.some(({ entry }) => !listed.has(entry)),
  );
  return new Map(
    shared.map(([{ entry, text }, ...others]) => [
      text,
      `${identity(entry.report.resource)}${others.length ? ` and ${others.length} more` : ''}: ${text}`,
    ]),
  );
}

/** The rank of an object's section, which is later than the object's own if it would crowd out others. */
function sectionRank(entry: Entry, { rank, parts }: Section): number {
  const isLong = countLines(parts) > SCREEN;
  // The overview names a removed object, so its whole content need not come before others' changes.
  if (isNotable(rank) && !(isLong && rootChange(entry))) return rank;
  if (isOfDefinition(entry) && !isSettled(entry)) return RANK.definition;
  return isLong ? RANK.long : rank;
}

/** A section for each object and each group of repeated changes, the most important first. */
function sectionsOf(listed: Entry[], warnings: Map<string, string>, printer: Printer): Section[] {
  // A patch has a file for each object, so it repeats what they share.
  const repeats = printer.style.isPatch ? NO_REPEATS : findRepeats(listed);
  const hasSection = new Set<Entry>();
  const objects = listed.flatMap((entry) => {
    const own = entry.report.warnings.map(warningText).filter((text) => !warnings.has(text));
    const section = objectSection(entry, { changes: repeats.ownChanges(entry), warnings: own }, printer);
    if (!section.parts.length) return [];
    hasSection.add(entry);
    return { ...section, rank: sectionRank(entry, section) };
  });
  const repeated = repeats.groups.map((group) => repeatSection(group, hasSection, printer));
  return [...objects, ...repeated].sort((a, b) => a.rank - b.rank);
}

/** Everything there is to say about the input, as lines in groups that can be cut. */
export function outline(contents: Contents, printer: Printer): Group {
  const { entries, isSet, errors, orphans } = contents;
  const { style, wording, values } = printer;
  const listing = (title: string, lines: string[], noun: string): Group[] =>
    list(printer, lines, noun).map((items) =>
      together([together([items], style.fence)], [style.heading(undefined, title), []]),
    );
  const notes = (sign: string, texts: string[]): string[] => texts.map((text) => style.note(sign, text));

  const listed = isSet ? entries.filter((entry) => !isOnlyCounted(entry, printer)) : entries;
  const warnings = sharedWarnings(entries, new Set(listed));
  const sections = sectionsOf(listed, warnings, printer);
  const tiers = tiersOf(sections, printer);
  const overview =
    isSet && entries.length > 1 && countLines(tiers) > SCREEN
      ? overviewLines(contents, sections, printer)
      : [];

  const hasValues = values && listed.some(({ changes }) => changes.length);
  return {
    head: [style.prose(summary(contents, wording)), ...(hasValues ? [style.prose(wording.legend)] : [])],
    items: [
      ...listing('Errors: these objects are not compared', notes('!', errors.map(errorText)), 'error'),
      ...listing('Overview', overview, 'line'),
      ...tiers,
      ...listing(wording.orphans, notes('?', orphans.map(identity)), 'orphan'),
      ...listing('Warnings', notes('!', [...warnings.values()]), 'warning'),
    ],
    keep: 0,
    leftOut: (n) => style.prose(leftOut(n, 'section')),
  };
}
