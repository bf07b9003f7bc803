import { findingsOf } from '../compare/compare.js';
import { trailOf, type Finding, type Place } from '../compare/place.js';
import type { Change } from '../types.js';
import { sameJson } from '../values/equal.js';
import type { Maybe } from '../values/json.js';
import type { Admission } from '../write/admit.js';
import type { WriteResult } from '../write/simulate.js';
import { RuleTrials } from './rule-trials.js';

/** For `explain`: gives each change the steps of admission that set, rewrite or remove its value in this write. */
export function nameAdmission(write: WriteResult, findings: readonly Finding[], changes: Change[]): void {
  const context = write.context.aside();
  const trials = new RuleTrials(context);
  const differ = (place: Place, live: Maybe, next: Maybe): Finding[] =>
    sameJson(live, next) ? [] : findingsOf({ ...place, live, next }, context);

  /** Admission may shift the items of a list without keys, so such an item is looked for by its value first. */
  function valueBelow(value: Maybe, place: Place): Maybe {
    if (typeof place.step !== 'number' || !Array.isArray(value)) return trials.valueIn(value, [place]);
    const equal = value.find((item) => differ(place, item, place.next ?? place.live).length === 0);
    return equal ?? (place.from < 0 || place.to < 0 ? undefined : value[place.to]);
  }

  findings.forEach(({ op, place }, index) => {
    const trail = trailOf(place).slice(1);
    const isCause = ({ before, after }: Admission): boolean =>
      differ(place, trail.reduce(valueBelow, before), trail.reduce(valueBelow, after)).some(
        // Only a step that adds or moves an item of the list itself changes its order.
        (found) => op !== 'move' || trailOf(found.place).length <= trail.length + 2,
      );
    // A step that is reinvoked is named once.
    const rules = new Map(write.admissions.filter(isCause).map(({ rule }) => [rule.description, rule.id]));
    if (rules.size)
      changes[index]!.admittedBy = Array.from(rules, ([description, rule]) => ({ rule, description }));
  });
}
