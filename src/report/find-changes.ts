import { findingsOf } from '../compare/compare.js';
import { memberPlace, rootPlace, type Finding, type Place } from '../compare/place.js';
import { hasUnknownIdentity, type Pair } from '../input/pair.js';
import type { Model } from '../model/model.js';
import type { DiffOptions, Mode } from '../types.js';
import { extended } from '../values/json.js';
import { PENDING } from '../values/unknown.js';
import { runChecks } from '../write/check.js';
import type { WriteContext } from '../write/context.js';
import { DIFF } from '../write/settings.js';
import { simulateWrite, type WriteResult } from '../write/simulate.js';
import { warnOfGuesses } from './guesses.js';
import { isImmutable } from './immutability.js';
import { maskLastSecrets } from './last-secrets.js';

/** A modelled write, and the places at which it changes the stored object. */
export interface ComparedWrite {
  readonly write: WriteResult;
  readonly root: Place;
  readonly findings: Finding[];
}

/**
 * Simulates the mode's write, and compares the result with the live object. With `isChecked`, the `check` rules run on
 * the changed values.
 */
export function findChanges(
  model: Model,
  pair: Pair,
  mode: Mode,
  options: DiffOptions,
  isPlainJson: boolean,
  isChecked: boolean,
): ComparedWrite {
  const settings = DIFF[mode];
  const write = simulateWrite(model, pair, { mode, options, settings, isPlainJson, checks: 'none' });
  const { context, before, after } = write;
  const root = rootPlace(pair.kind.root, before, after);
  const findings: Finding[] = !before
    ? [{ op: pair.liveUnknown ? 'unknown' : 'add', place: root }]
    : before === after
      ? []
      : findingsOf(root, context);
  // A write that only respells values has nothing new to refuse.
  if (findings.length && isChecked) runChecks(context, before, after, true);
  if (!before) return { write, root, findings };

  // If the server would refuse the PUT, `strict` compares with a newly created object instead, because admission may
  // treat a create differently.
  const isRefused = (finding: Finding): boolean => isImmutable(finding, root, context);
  if (findings.length && mode === 'strict' && write.operation === 'UPDATE' && findings.some(isRefused))
    return findChanges(model, extended(pair, { isRecreated: true }), mode, options, isPlainJson, isChecked);
  if (hasUnknownIdentity(pair.resource)) findings.unshift(...unknownIdentity(root, context));
  warnOfGuesses(write);
  if (findings.length && options.lastApplied) maskLastSecrets(context, options);
  return { write, root, findings };
}

/** Reports unknown identity fields. No write changes them, but they may turn out to name a different object. */
function unknownIdentity(root: Place, context: WriteContext): Finding[] {
  context.restartUnlessPlain();
  const manifest = { ...root, next: context.desired };
  const metadata = memberPlace(manifest, 'metadata');
  const places = [
    memberPlace(manifest, 'apiVersion'),
    memberPlace(manifest, 'kind'),
    memberPlace(metadata, 'name'),
  ];
  if (context.kind.namespaced !== false) places.push(memberPlace(metadata, 'namespace'));
  return places.filter(({ next }) => next === PENDING).map((place) => ({ op: 'unknown', place }));
}
