import { pathOf, type Finding } from '../compare/place.js';
import { toPlainObject } from '../input/plain-pair.js';
import { lastAppliedText, parseLastApplied } from '../managed-fields/last-applied.js';
import type { IgnoreContext } from '../rule-api/context.js';
import type { DiffOptions, IgnoreRule } from '../types.js';
import type { JsonObject } from '../values/json.js';
import { fieldOf } from '../values/path.js';
import type { WriteContext } from '../write/context.js';
import { runRule } from '../write/run-rule.js';
import { defaultManifest, isSameStored } from '../write/stored-form.js';
import { optionalEntries } from '../write/what-to-prune.js';
import { AdmissionSigns } from './admission-signs.js';
import type { EngineState } from './diff.js';
import type { Ignore } from './ignore-rules.js';

/**
 * Everything that is ignored in one object: the engine's `ignore` option, the call's, and the `ignore` effects of
 * rules.
 */
export function ignoresFor(
  engine: EngineState,
  options: DiffOptions,
  context: WriteContext,
  /** The changes of the write. It is undefined when the whole object is being deleted. */
  findings?: readonly Finding[],
): Ignore[] {
  const { kind, resource, liveUnknown } = context.pair;
  if (engine.ignore.length === 0 && !options.ignore && kind.root.ignorers.length === 0) return [];
  const lists: (readonly IgnoreRule[])[] = [engine.ignore, options.ignore ?? []];
  let forRules: IgnoreContext | undefined;
  for (const { rule, clause } of liveUnknown ? [] : kind.root.ignorers) {
    forRules ??= {
      get lastApplied() {
        return lastAppliedOf(options, context);
      },
      planning: engine.planning === true,
      removing: !findings,
      warnOfGuess: (message) => context.warn('no-last-applied', message),
      same: (a, b) =>
        isSameStored(context, defaultManifest(context.aside(), a), defaultManifest(context.aside(), b)),
      unownedAdditions: () => unownedFields(findings ?? [], context),
      ...context.forRules,
    };
    const fields = runRule(context, rule, clause.ignore!, forRules);
    if (Array.isArray(fields)) lists.push(fields.map((field) => ({ field })));
  }
  return lists.flatMap((rules) => engine.ignoreRules.select(rules, resource, kind));
}

function unownedFields(findings: readonly Finding[], context: WriteContext): string[] {
  const signs = new AdmissionSigns(context, optionalEntries(context) ?? []);
  return findings
    .flatMap((finding) => signs.unownedAdditions(finding))
    .map(({ place }) => fieldOf(...pathOf(place)));
}

/** Warns of each ignore rule that seems to be meant for this object, but can never match in it. */
export function warnOfMisspeltRules(
  { ignore, ignoreRules: { warnings } }: EngineState,
  options: DiffOptions,
  context: WriteContext,
  findings: readonly Finding[],
): void {
  warnings.warn(ignore, context, findings);
  if (options.ignore) warnings.warn(options.ignore, context, findings);
}

/** The previous manifest. With `fieldManager`, the annotation is not used, because another tool may have written it. */
function lastAppliedOf(
  { lastApplied, fieldManager }: DiffOptions,
  { kind, desired, live }: WriteContext,
): JsonObject | null | undefined {
  if (lastApplied !== undefined) return lastApplied && toPlainObject(lastApplied, kind, desired);
  return live && fieldManager === undefined ? parseLastApplied(lastAppliedText(live)) : undefined;
}
