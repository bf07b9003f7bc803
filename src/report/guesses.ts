import { simulateReplace, type WriteResult } from '../write/simulate.js';
import { defaultLive, isSameStored } from '../write/stored-form.js';

const NO_LAST_APPLIED = {
  code: 'no-last-applied',
  message:
    'The live object has fields that the manifest does not state. Without fieldManager or lastApplied, one that was dropped from the manifest is not reported.',
} as const;

/** Whether the live object has a field that the manifest does not set, and that a replace would not fill in again. */
function holdsUnstated({ context, after }: WriteResult): boolean {
  const { model, pair, isPlainJson, trace } = context;
  if (trace.unstated !== 'unless-derived') return trace.unstated;

  const { before, after: replaced } = simulateReplace(model, pair, isPlainJson);
  // If the replace has had to default a hand-written live object, the other side needs that too.
  const applied = before === pair.live ? after : defaultLive(context.aside(), after);
  return replaced !== applied && !isSameStored(context, replaced, applied);
}

/** Warns if the input is too incomplete or imprecise to rule out drift that the report does not show. */
export function warnOfGuesses(write: WriteResult): void {
  const { context } = write;
  if (context.trace.lacksRecord && holdsUnstated(write)) context.log.warnings.push({ ...NO_LAST_APPLIED });
  for (const path of context.pair.rounded ?? []) {
    const field = context.field(
      ...path.map((step) => (typeof step === 'string' ? step : { item: null, index: step })),
    );
    context.warn(
      'rounded-number',
      `${field} is past 2^53, and is equal on both sides only as far as a JavaScript number shows. Read both objects with parseManifests to compare it exactly.`,
    );
  }
}
