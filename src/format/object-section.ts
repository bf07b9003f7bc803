import type { Change, Conflict, Explanation, Warning } from '../types.js';
import type { Maybe } from '../values/json.js';
import { changeLines, writer } from './change-lines.js';
import { isSettled, rootChange, type Entry, type ShownChange } from './entries.js';
import { count, counted, identity, inline, visible, word } from './escape.js';
import type { Part } from './fit.js';
import { list, type Printer } from './printer.js';
import { RANK, rankOf } from './priority.js';

/** A heading and what stands below it, before it is placed and folded. */
export interface Section {
  readonly rank: number;
  /** The object, unless the section is about several. */
  readonly entry?: Entry;
  readonly heading: string[];
  readonly parts: Part[];
  /** Parts that follow in a block of their own. */
  readonly appendix?: { readonly label: string; readonly parts: Part[] };
}

export function signOf(entry: Entry): string {
  const rank = rankOf(entry);
  if (entry.state === 'blocked' || rank === RANK.replacement || rank === RANK.conflict) return '!';
  return rank === RANK.removal ? '-' : rank === RANK.created ? '+' : isSettled(entry) ? '=' : '~';
}

/** What happens to the object, such as `to update, rolls out`. It holds no object text. */
export function statusOf({ state, plan, report, changes }: Entry, { wording, isSet }: Printer): string {
  const isImmutable = state !== 'replace' && changes.some((change) => change.immutable);
  return [
    wording.states[state],
    ...(plan?.action === 'unknown' && plan.mayReplace
      ? ['may be replaced']
      : isImmutable
        ? ['must be replaced']
        : []),
    ...(report.hints?.rollsOut && (isSet || plan) && state !== 'blocked' ? ['rolls out'] : []),
    ...counted(report.conflicts.length, 'conflict'),
  ].join(', ');
}

export const warningText = ({ code, message }: Warning): string => `${visible(message)} [${word(code)}]`;

const conflictText = (conflict: Conflict): string =>
  `conflict: ${visible(conflict.field)} is owned by ${writer(conflict.manager, conflict)}`;

function explanationText(explanation: Explanation, { values, wording }: Printer): string {
  const { field, description, rule, live, desired } = explanation;
  const sides = [live, desired].map(
    (value, at) => `${wording.sides[at]} ${value === undefined ? 'absent' : inline(value)}`,
  );
  return `no drift: ${visible(field)}${values ? ` (${sides.join(', ')})` : ''}: ${visible(description)} [${word(rule)}]`;
}

function admissionTexts({ field, admittedBy = [] }: Change): string[] {
  return admittedBy.map(
    ({ description, rule }) => `admission: ${visible(field)}: ${visible(description)} [${word(rule)}]`,
  );
}

function ignoredText(change: ShownChange, { values, wording }: Printer): string {
  const brief = (value: Maybe): string => (value === undefined ? 'absent' : inline(value, 120));
  const live = brief('live' in change ? change.live : undefined);
  const desired =
    change.op === 'unknown' ? 'not known yet' : brief('desired' in change ? change.desired : undefined);
  const [from, to] = wording.sides;
  return `ignored: ${visible(change.field)}${values ? ` (${from} ${live}, ${to} ${desired})` : ''}`;
}

/** What of an object is not shown together with other objects. */
export interface OwnPart {
  readonly changes: readonly ShownChange[];
  readonly warnings: readonly string[];
}

/** The section of one object. It has no parts if there is nothing to say of this object alone. */
export function objectSection(entry: Entry, own: OwnPart, printer: Printer): Section {
  const { style, wording } = printer;
  const { plan, report, changes, renamedFrom } = entry;
  const { resource, conflicts, ignored, explained = [] } = report;
  const notes = (sign: string, texts: readonly string[], noun: string): Part[] =>
    list(
      printer,
      texts.map((text) => style.note(sign, text)),
      noun,
    );
  const status = [
    statusOf(entry, printer),
    ...(rootChange(entry) ? [] : counted(changes.filter((change) => !change.uncertain).length, 'change')),
    ...(ignored.length ? [`${ignored.length} ignored`] : []),
  ];
  const parts = [
    ...(plan?.action === 'blocked'
      ? [style.note('!', `blocked: ${visible(plan.message)} [${word(plan.reason)}]`)]
      : []),
    ...(renamedFrom
      ? [
          style.note(
            '#',
            `takes the place of ${word(renamedFrom.name)}, which is ${plan ? 'deleted' : wording.removed}`,
          ),
        ]
      : []),
    ...notes('!', conflicts.map(conflictText), 'conflict'),
    ...notes(
      '!',
      own.warnings.map((warning) => `warning: ${warning}`),
      'warning',
    ),
    ...changeLines(own.changes, printer, style.files(renamedFrom ?? resource, resource, wording.sides)),
    ...notes('#', report.changes.flatMap(admissionTexts), 'cause'),
    ...notes(
      '=',
      printer.ignored ? ignored.map((change) => ignoredText(change, printer)) : [],
      'ignored change',
    ),
    ...notes(
      '=',
      explained.map((each) => explanationText(each, printer)),
      'explanation',
    ),
  ];
  const shared = changes.length - own.changes.length;
  if (shared && parts.length)
    parts.push(style.note('#', `and ${count(shared, 'change')} shared with other objects`));
  if (!changes.length && !parts.length) parts.push(style.note('=', 'no field differs'));
  // The heading of a lone object starts with its kind only if that is spelled as Kubernetes spells kinds.
  const sign = printer.isSet || !/^[A-Z][A-Za-z\d]*$/.test(resource.kind) ? signOf(entry) : undefined;
  return {
    rank: rankOf(entry),
    entry,
    heading: style.heading(identity(resource), status.join(', '), sign),
    parts,
  };
}
