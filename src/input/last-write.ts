import type { Model } from '../model/model.js';
import { DriftError } from '../values/errors.js';
import { asObject, checkKindless, identityOf, pairIdentified, type Pair } from './pair.js';

/** The previous write as a pair: `lastApplied` is its manifest, and `lastStored` its live object. */
export function lastWriteOf(
  model: Model,
  { kind, resource }: Pair,
  lastApplied: unknown,
  lastStored: object,
): Pair {
  if (!lastApplied) {
    const remedy =
      'Pass the manifest that it is the response to. For a dry run of this manifest, pass this manifest.';
    throw new DriftError('invalid-option', 'lastStored needs lastApplied', remedy, ['lastStored']);
  }
  // Both must be this resource, or another object's fields would be attributed to admission.
  const [desired, live] = [asObject(lastApplied, 'manifest'), asObject(lastStored, 'live object')];
  for (const object of [desired, live])
    pairIdentified(
      model,
      { desired, live: object, liveUnknown: false },
      resource,
      identityOf(object, 'live object'),
      undefined,
    );
  const pair = { kind, resource, desired, live, liveUnknown: false, hasLastStored: true, isLastWrite: true };
  if (live.kind === undefined) checkKindless(model, pair, identityOf(live, 'live object'));
  return pair;
}
