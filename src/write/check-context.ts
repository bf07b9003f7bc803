import type { CheckContext, RuleContext } from '../rule-api/context.js';
import type { Schema } from '../schema/model.js';
import type { Json, JsonObject, Maybe, Writable } from '../values/json.js';
import { indexesOf, type WriteContext } from './context.js';
import { holdsSecret } from './holds-secret.js';
import { Correlation } from './ratcheting.js';

/**
 * The part of a rule's context that only checks have. One instance serves a whole walk, which updates `oldValue` and
 * `schema` as it moves. It is a class because creating an object literal with a getter takes microseconds.
 */
class Place {
  oldValue: Maybe = undefined;
  schema: Schema;
  readonly #write: WriteContext;

  constructor(
    write: WriteContext,
    readonly object: JsonObject,
  ) {
    this.#write = write;
    this.schema = write.kind.root.schema;
  }

  get path(): (string | number)[] {
    return indexesOf(this.#write.path);
  }
}

export type MovingContext = Writable<CheckContext<Json>>;

export function checkContextOf(
  write: WriteContext,
  before: JsonObject | undefined,
  object: JsonObject,
  since: RuleContext['since'],
): MovingContext {
  const { model, kind, forRules } = write;
  let correlation: Correlation | undefined;
  const place = new Place(write, object);
  return Object.assign(place, forRules, {
    since,
    isUnchanged: () =>
      forRules.operation === 'UPDATE' &&
      (correlation ??= new Correlation(kind.root, object, before)).isUnchanged(place.path),
    holdsSecret: () => holdsSecret(model, write.rootView, object, place.path, place.oldValue),
  });
}
