import { pathOf, type Finding } from '../compare/place.js';
import type { Kind, Model } from '../model/model.js';
import type { IgnoreRule } from '../types.js';
import { entryOf } from '../values/maps.js';
import type { Step } from '../values/path.js';
import { advance, type PathPattern } from '../values/path-pattern.js';
import type { WriteContext } from '../write/context.js';
import { faultOfField, faultOfGroup, faultOfKindName, PATTERN_AS_NAME, type Fault } from './ignore-faults.js';

/** The faults that one kind shows, by the text of the rule's member. `null` stands for none. */
type Faults = Record<'kind' | 'group' | 'field' | 'kindlessField', Map<string, Fault | null>>;

type FaultyRule = readonly [rule: IgnoreRule, fault: Fault];

const MAX_TEXTS = 5000;
/** Each report on a kind goes through that kind's faulty rules, so only this many are kept. */
const MAX_FAULTY = 1000;

/** Whether a rule's name is an object's, or a pattern that its author may take to match that. */
function mayMean(given: string | undefined, name = ''): boolean {
  return (
    given === undefined || given === name || (given.includes('*') && name.startsWith(given.split('*')[0]!))
  );
}

function isAt(pattern: PathPattern, { place }: Finding): boolean {
  const follow = (matched: number, step: Step): number =>
    matched < 0 ? matched : advance(pattern, matched, step);
  return pathOf(place).reduce(follow, 0) > 1;
}

/** Warns of the ignore rules that can never match. Each rule is judged once for each kind. */
export class IgnoreWarnings {
  private readonly faults = new WeakMap<Kind, Faults>();
  private readonly byList = new WeakMap<object, WeakMap<Kind, FaultyRule[]>>();
  private readonly fitsByModel = new WeakMap<Model, WeakMap<Fault, boolean>>();

  constructor(private readonly patternOf: (rule: IgnoreRule) => PathPattern) {}

  /** Notes that nobody will change a list of rules, so that a report need not go through it again. */
  markConstant(rules: readonly IgnoreRule[]): void {
    this.byList.set(rules, new WeakMap());
  }

  warn(rules: readonly IgnoreRule[], context: WriteContext, findings: readonly Finding[]): void {
    if (rules.length === 0) return;
    const { model, kind, pair } = context;
    const byKind = this.byList.get(rules);
    let faulty = byKind?.get(kind);
    if (!faulty) {
      faulty = this.faultyAmong(rules, model, kind);
      byKind?.set(kind, faulty);
    }
    for (const [{ name, namespace }, fault] of faulty) {
      const { resource } = pair;
      const { shownBy, message } = fault;
      if (!mayMean(name, resource.name) || !mayMean(namespace, resource.namespace)) continue;
      // The name of a role may hold a star.
      if (fault === PATTERN_AS_NAME && name === resource.name && name.includes('*')) continue;
      if (shownBy && !findings.some((finding) => isAt(shownBy, finding))) continue;
      if (!this.fitsAnotherKind(fault, model)) context.warn('invalid-ignore-rule', message);
    }
  }

  private faultyAmong(rules: readonly IgnoreRule[], model: Model, kind: Kind): FaultyRule[] {
    let faults = this.faults.get(kind);
    if (!faults) {
      faults = { kind: new Map(), group: new Map(), field: new Map(), kindlessField: new Map() };
      this.faults.set(kind, faults);
    }
    const faulty: FaultyRule[] = [];
    for (const rule of rules) {
      // The caller may have edited the array since it was checked.
      const fault = rule && this.faultOf(rule, model, kind, faults);
      if (fault && faulty.push([rule, fault]) >= MAX_FAULTY) break;
    }
    return faulty;
  }

  private faultOf(rule: IgnoreRule, model: Model, kind: Kind, faults: Faults): Fault | null {
    const { kind: named, group, field } = rule;
    const isOtherGroup = group !== undefined && group !== kind.group;
    if (named !== undefined && named !== kind.kind)
      return isOtherGroup ? null : once(faults.kind, named, () => faultOfKindName(named, kind));
    if (isOtherGroup)
      return named === undefined ? null : once(faults.group, group, () => faultOfGroup(group, kind));
    if (rule.name?.includes('*') || rule.namespace?.includes('*')) return PATTERN_AS_NAME;
    if (field === undefined) return null;
    const known = named === undefined ? faults.kindlessField : faults.field;
    return once(known, field, () => faultOfField(model, rule, this.patternOf(rule), kind));
  }

  /** This depends on the model, since a set's own CRDs add to the kinds that are known. */
  private fitsAnotherKind(fault: Fault, model: Model): boolean {
    const fits = entryOf(this.fitsByModel, model, () => new WeakMap<Fault, boolean>());
    return entryOf(fits, fault, () => fault.fitsAnother?.(model) ?? false);
  }
}

function once(known: Map<string, Fault | null>, text: string, judge: () => Fault | undefined): Fault | null {
  let fault = known.get(text);
  if (fault !== undefined) return fault;
  if (known.size >= MAX_TEXTS) known.clear();
  known.set(text, (fault = judge() ?? null));
  return fault;
}
