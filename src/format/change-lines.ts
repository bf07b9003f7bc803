import { MASKED, type Manager } from '../types.js';
import type { JsonObject } from '../values/json.js';
import type { ShownChange } from './entries.js';
import { AFTER_APPLY, count, inline, visible, word } from './escape.js';
import type { Group, Part } from './fit.js';
import { joinRepeated, onItsOwn, sharedStarts, type Placed } from './places.js';
import { leftOut, list, together, type Printer } from './printer.js';
import { valueRuns } from './value-diff.js';

const SIGNS = { add: '+', remove: '-', replace: '~', move: '~', unknown: '?' } as const;

export function writer(name: string, { operation, subresource, time }: Omit<Manager, 'name'>): string {
  const how = word(operation) + (subresource ? ` of ${word(subresource)}` : '');
  return `${word(name)} (${how}${time ? `, ${word(time)}` : ''})`;
}

const writersOf = ({ managers }: ShownChange): string =>
  visible(managers.map((manager) => writer(manager.name, manager)).join(', '));

const contextOf = (context: JsonObject): string =>
  visible(
    Object.entries(context)
      .map(([key, value]) => `${word(key)}: ${inline(value ?? null)}`)
      .join(', '),
  );

function meaningOf(change: ShownChange, isHidden: boolean, { wording }: Printer): string {
  if (isHidden) return change.uncertain ? ' (secret value, which may differ)' : ' (secret value differs)';
  const { added, removed } = wording;
  const meanings = { add: ` (${added})`, remove: ` (${removed})`, replace: '', move: ' (order differs)' };
  return change.op === 'unknown' ? ` ${AFTER_APPLY}` : meanings[change.op];
}

/** What identifies the item that a change is in, unless the change before it is in the same item. */
function newContext({ context, field }: ShownChange, previous: ShownChange | undefined): string | undefined {
  const itemOf = (path: string): string => path.slice(0, path.lastIndexOf('].') + 1) || path;
  const text = context && contextOf(context);
  const isSame =
    previous?.context && itemOf(previous.field) === itemOf(field) && contextOf(previous.context) === text;
  return text && !isSame ? `for ${text}` : undefined;
}

/** A path, with `…` in place of a start that a line above it gives. */
function pathOf(field: string, start: string): string {
  if (start && field.startsWith(`${start}.`)) return `…${visible(field.slice(start.length))}`;
  // Indentation tells a value from a path, so a path must not start with a space.
  return /^[.[]/.test(field) ? visible(field) : inline(field);
}

/** What the lines of a change take from the changes around it. */
interface Surroundings {
  readonly previous: ShownChange | undefined;
  /** The start of its path that is shown once, and whether this change is the first under it. */
  readonly start: string;
  readonly isFirstUnderStart: boolean;
  readonly namesWriters: boolean;
}

function changeGroup(
  { change, alsoAt }: Placed,
  { previous, start, isFirstUnderStart, namesWriters }: Surroundings,
  printer: Printer,
): Group {
  const { style, values, wording } = printer;
  const isHidden = change.op === 'replace' && change.live === MASKED && change.desired === MASKED;
  const runs = values && !isHidden ? valueRuns(change, style.isPatch ? undefined : wording.sides) : [];
  // An addition has no live value, so its managers are those of the atomic value around it.
  const lead = change.op === 'add' ? 'within a value set by' : 'set by';
  const remarks = [
    values && newContext(change, previous),
    change.immutable && 'immutable: the object must be replaced',
    namesWriters && change.managers.length > 0 && `${lead} ${writersOf(change)}`,
    change.remark && visible(change.remark),
  ].filter((remark) => typeof remark === 'string');
  const path = pathOf(change.field, start);
  const title = (path === '.' ? 'the whole object' : path) + meaningOf(change, isHidden, printer);
  const rowGroups = runs.map(({ sign, rows }): Group => ({
    items: rows.map((row) => style.row(sign, row)),
    keep: 1,
    leftOut: (n) => style.row(sign, leftOut(n, 'line')),
  }));
  const lines: Group = {
    head: [
      ...(values && previous ? style.gap : []),
      ...(isFirstUnderStart ? [style.note('#', `… stands for ${pathOf(start, '')}`)] : []),
      ...style.change(SIGNS[change.op], title, remarks, !runs.length),
    ],
    items: rowGroups,
    // Enough runs to reach the first edit on both sides.
    keep: runs.findIndex((run) => run.sign === '-' || run.sign === '+') + 2,
    leftOut: () => style.row('#', '… the rest of this change is left out'),
  };
  if (!alsoAt.length) return lines;
  const places = alsoAt.map((field) => style.row('#', `  ${pathOf(field, start)}`));
  const heading = style.row('#', `the same in ${count(places.length, 'more place')}:`);
  return together([lines, ...list(printer, places, 'place', [heading])]);
}

/** The managers that wrote every live value, where there are several changes and they all name the same. */
function commonWriters(changes: readonly ShownChange[]): string | undefined {
  const written = changes.filter(({ op, managers }) => op !== 'add' || managers.length).map(writersOf);
  return written.length > 1 && written.every((each) => each === written[0]) ? written[0] : undefined;
}

/** Each change with its values, after the lines of `head`. */
export function changeLines(changes: readonly ShownChange[], printer: Printer, head: string[] = []): Part[] {
  const { style, values } = printer;
  const common = style.isPatch ? undefined : commonWriters(changes);
  const placed = values && !style.isPatch ? joinRepeated(changes) : changes.map(onItsOwn);
  const starts = style.isPatch ? [] : sharedStarts(placed);
  const groups = placed.map((each, at) => {
    const start = starts[at] ?? '';
    const isFirstUnderStart = start !== '' && start !== starts[at - 1];
    const previous = placed[at - 1]?.change;
    return changeGroup(each, { previous, start, isFirstUnderStart, namesWriters: !common }, printer);
  });
  const changesInLast = (amount: number): number =>
    placed.slice(-amount).reduce((sum, { alsoAt }) => sum + 1 + alsoAt.length, 0);
  return list(
    printer,
    groups,
    'change',
    common ? [...head, style.note('#', `all set by ${common}`)] : head,
  ).map((group) => ({ ...group, leftOut: (amount) => group.leftOut(changesInLast(amount)) }));
}
