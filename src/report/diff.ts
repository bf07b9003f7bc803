import type { Finding } from '../compare/place.js';
import type { Pair } from '../input/pair.js';
import { toPlainPair } from '../input/plain-pair.js';
import { conflictsOf } from '../managed-fields/conflicts.js';
import { entriesOf } from '../managed-fields/entries.js';
import { KUBECTL, lastAppliedText } from '../managed-fields/last-applied.js';
import { afterTakeOver } from '../managed-fields/take-over.js';
import type { Model } from '../model/model.js';
import type {
  Change,
  Conflict,
  Difference,
  DiffOptions,
  DriftReport,
  IgnoreRule,
  Manager,
  Mode,
  Resource,
  Warning,
} from '../types.js';
import { byText, type Json } from '../values/json.js';
import { NOT_PLAIN_JSON } from '../values/limits.js';
import { printPath, printStep } from '../values/path.js';
import { holdsUnknown } from '../values/unknown.js';
import { describeRefusal, isCertain } from '../write/refusal.js';
import type { WriteResult } from '../write/simulate.js';
import { optionalEntries } from '../write/what-to-prune.js';
import { AdmissionSigns } from './admission-signs.js';
import { nameAdmission } from './admitted-changes.js';
import { warnOfCauses } from './causes.js';
import { explain } from './explain.js';
import { findChanges, type ComparedWrite } from './find-changes.js';
import { hintsFor, ItemContexts } from './hints.js';
import type { Ignore, IgnoreRules } from './ignore-rules.js';
import { partitionIgnored, type Partition } from './ignore.js';
import { ignoresFor, warnOfMisspeltRules } from './ignores-for.js';
import { isImmutable } from './immutability.js';
import { releaseWarnings } from './release-warning.js';
import { Secrets, type Shown } from './secrets.js';

/** What an engine's functions share. */
export interface EngineState {
  readonly model: Model;
  readonly ignore: readonly IgnoreRule[];
  readonly ignoreRules: IgnoreRules;
  /** Whether its reports are made for plans. */
  readonly planning?: boolean;
}

/** A report, with the intermediate results that a plan needs. */
export interface DiffResult extends ComparedWrite {
  readonly report: DriftReport;
  readonly partition: Partition;
}

const NOTHING: Partition = { changes: [], ignored: [] };

/**
 * Diffs one pair. It first uses the caller's objects directly, and restarts on plain JSON copies only if it meets a
 * value that is not plain JSON.
 */
export function diffPair(engine: EngineState, pair: Pair, mode: Mode, options: DiffOptions): DiffResult {
  if (options.ignore !== undefined) engine.ignoreRules.check(options.ignore);
  if (!options.explain) {
    try {
      return buildReport(engine, pair, mode, options, false);
    } catch (error) {
      if (error !== NOT_PLAIN_JSON) throw error;
    }
  }
  return buildReport(engine, toPlainPair(pair), mode, options, true);
}

function buildReport(
  engine: EngineState,
  pair: Pair,
  mode: Mode,
  options: DiffOptions,
  isPlainJson: boolean,
): DiffResult {
  // The two apply modes say whether the server would refuse the apply. A plan checks its prediction instead, unless it
  // waits for an unknown value.
  const isChecked = engine.planning
    ? mode !== 'strict' && isPlainJson && holdsUnknown(pair.desired)
    : mode === 'ssa-merge' || mode === 'client-side';
  const compared = options.takeOver
    ? findChanges(engine.model, ...afterTakeOver(engine.model, pair, mode, options), isPlainJson, isChecked)
    : findChanges(engine.model, pair, mode, options, isPlainJson, isChecked);
  const { write, root, findings } = compared;
  const { context } = write;
  const { warnings, refusals } = context.log;
  const { kind, resource, live } = pair;
  if (kind.source === 'none') {
    const assumed = 'its defaults and list keys are not known, and each list is one value';
    context.warn(
      'no-schema',
      `There is no schema for ${kind.apiVersion} ${kind.kind}: ${assumed}. Pass its CRD in crds.`,
    );
  }
  if (engine.model.unknownRelease) warnings.push(...releaseWarnings(engine.model));
  if (refusals.length && mode !== 'strict') {
    for (const refusal of refusals.filter(isCertain))
      context.warn('apply-refused', `The server would refuse this apply: ${describeRefusal(refusal)}`);
  }
  if (options.ignore || engine.ignore.length) warnOfMisspeltRules(engine, options, context, findings);
  const report = emptyReport(resource, mode, warnings);
  let partition = NOTHING;
  const mayConflict = write.entries !== undefined && context.trace.differing !== undefined;
  if (findings.length || mayConflict || options.explain) {
    const secrets = new Secrets(context, options.revealSecrets === true);
    // A change names the original manager of the live value, even if `takeOver` has transferred its entry for the
    // write.
    const blamed = options.takeOver
      ? { ...compared, write: { context, entries: entriesOf(live) } }
      : compared;
    if (findings.length)
      partition = addChanges(report, blamed, ignoresFor(engine, options, context, findings), secrets);
    const hints = report.drifted && hintsFor(context, root, report.changes, options.revealSecrets === true);
    if (hints) report.hints = hints;
    if (mayConflict) report.conflicts = describeConflicts(write, options.fieldManager ?? KUBECTL, secrets);
    if (options.explain) {
      nameAdmission(write, partition.changes, report.changes);
      report.explained = live
        ? explain(write, live, mode, options, [...report.changes, ...report.ignored], secrets)
        : [];
    }
  }
  if (warnings.length > 1) warnings.sort((a, b) => byText(a.code, b.code) || byText(a.message, b.message));
  return { write, root, findings, report, partition };
}

export function emptyReport(resource: Resource, mode: Mode, warnings: Warning[] = []): DriftReport {
  return { mode, resource, drifted: false, changes: [], conflicts: [], ignored: [], warnings };
}

/** Adds each finding to the report's `changes` or `ignored`. */
export function addChanges(
  report: DriftReport,
  {
    write: { context, entries },
    root,
    findings,
  }: Omit<ComparedWrite, 'write'> & { write: Pick<WriteResult, 'context' | 'entries'> },
  ignores: Ignore[],
  secrets: Secrets,
): Partition {
  const signs = new AdmissionSigns(context, entries ?? optionalEntries(context) ?? []);
  const managersOf = ({ place }: Finding): Manager[] => signs.managersAt(place) ?? [];
  const itemContexts = new ItemContexts(context, secrets);
  const describe = (finding: Finding): Change => {
    const shown = secrets.at(finding.place);
    const change = differenceOf(finding, shown) as Change;
    change.path = shown.path;
    change.field = printPath(shown.path);
    change.managers = managersOf(finding);
    change.immutable = isImmutable(finding, root, context);
    const around = itemContexts.around(finding.place);
    if (around) change.context = around;
    return change;
  };
  const partition = ignores.length
    ? partitionIgnored(findings, ignores, managersOf, context)
    : { changes: findings, ignored: [] };
  report.changes = partition.changes.map(describe);
  report.ignored = partition.ignored.map(describe);
  report.drifted = report.changes.length > 0;
  if (root.live) for (const finding of partition.changes) warnOfCauses(finding, context);
  signs.warn(partition.changes, report.changes);
  return partition;
}

function differenceOf({ op, place: { live, next } }: Finding, { show, showOrder }: Shown): Difference {
  switch (op) {
    case 'add':
      return { op, desired: show(next!) };
    case 'remove':
      return { op, live: show(live!) };
    case 'replace':
      return { op, desired: show(next!), live: show(live!) };
    case 'move':
      return { op, desired: showOrder(next as Json[]), live: showOrder(live as Json[]) };
    case 'unknown':
      return live === undefined ? { op } : { op, live: show(live) };
  }
}

function describeConflicts(
  { context, merged, entries }: WriteResult,
  manager: string,
  secrets: Secrets,
): Conflict[] {
  const { model, kind, desired: manifest, trace } = context;
  const live = context.live!;
  if (manager === KUBECTL && lastAppliedText(live)) context.requirePlain(live);
  return conflictsOf({ model, kind, manager, live, manifest, merged, differing: trace.differing }, entries!)
    .map(({ entry: { manager, operation, subresource }, path: raw }): Conflict => {
      const path = secrets.path(context.kind.root, raw);
      const field = path.map(printStep).join('');
      return subresource
        ? { manager, operation, subresource, path, field }
        : { manager, operation, path, field };
    })
    .sort((a, b) => byText(a.field, b.field) || byText(a.manager, b.manager));
}
