import type { Clause, Keep, KeepReason, Rule, Target } from '../rule-api/rule.js';
import { inEveryVersion } from '../schema/bundled.js';
import { groupOf, withoutGroup, type KindSchema, type Schema } from '../schema/model.js';
import type { Json } from '../values/json.js';
import {
  advance,
  nextKeys,
  parsePathPattern,
  type ListItem,
  type PathPattern,
} from '../values/path-pattern.js';
import type { Step } from '../values/path.js';

/**
 * A rule's clause, with its progress along its target path. It applies at the node where the whole path has matched.
 */
export interface Binding {
  readonly rule: Rule;
  readonly clause: Clause<Json>;
  /** The clause's `keep`, in its long form. */
  readonly keep: Keep | undefined;
  readonly pattern: PathPattern;
  /** How many tokens of the pattern have matched so far. */
  readonly matched: number;
}

/** A bit for each `KeepReason`, so that a write's settings can select the reasons that apply to it. */
export const KEEP = {
  always: 1,
  unstated: 2,
  created: 4,
  restored: 8,
  bookkeeping: 16,
  readOnly: 1 | 16,
  // Unowned values need no bit, because every write skips them.
  unowned: 0,
} satisfies Record<KeepReason, number>;

/** The bindings that continue through one step. Without a step, those that continue through every key or item. */
export function descend(bindings: readonly Binding[], step?: Step, listItem?: ListItem): Binding[] {
  const continuing: Binding[] = [];
  for (const binding of bindings) {
    const { pattern, matched } = binding;
    const isWildcard = pattern[matched]!.type === 'any';
    const next = isWildcard
      ? matched + 1
      : step === undefined
        ? -1
        : advance(pattern, matched, step, listItem);
    if (next >= 0) continuing.push({ ...binding, matched: next });
  }
  return continuing;
}

/** One target of one clause. */
export interface Attachment {
  readonly rule: Rule;
  readonly clause: Clause<Json>;
  readonly target: Target;
  /** Created on first use, since most programs use only a few kinds. */
  binding?: Binding;
}

function bindingOf(attachment: Attachment): Binding {
  const { rule, clause, target } = attachment;
  return (attachment.binding ??= {
    rule,
    clause,
    keep: typeof clause.keep === 'string' ? { reason: clause.keep } : clause.keep,
    pattern: parsePathPattern(target.path ?? '.'),
    matched: 0,
  });
}

export function targetsOf({ on }: Clause<Json>): readonly Target[] {
  return Array.isArray(on) ? (on as readonly Target[]) : [on as Target];
}

function isAbout(target: Target, kind: KindSchema): boolean {
  return (
    'kind' in target &&
    (target.kind === '*' || target.kind === kind.kind) &&
    (target.group === undefined || target.group === groupOf(kind.apiVersion)) &&
    (target.if?.(kind) ?? true)
  );
}

/** A clause with `admit`. One that names types or schemas, rather than kinds, may apply anywhere in an object. */
export interface Admitter {
  readonly rule: Rule;
  readonly clause: Clause<Json>;
  readonly anywhere: boolean;
}

/** An engine's rules, indexed by their targets. */
export class RuleIndex {
  private readonly byType = new Map<string, Attachment[]>();
  private readonly byKind: Attachment[] = [];
  private readonly bySchema: Attachment[] = [];
  private readonly admitters: Admitter[] = [];
  /** The names of the kinds that configure admission, without their groups. */
  readonly admissionKinds = new Set<string | undefined>();
  /** The rules that have a `check`. */
  readonly checking = new Set<Rule>();
  /** The targets on kinds that clauses with `secret: true` have. */
  readonly masks: Attachment[] = [];

  constructor(rules: readonly Rule[]) {
    for (const rule of rules) {
      for (const clause of rule.clauses) {
        const targets = targetsOf(clause);
        for (const target of targets) {
          this.listFor(target).push({ rule, clause, target });
          if (clause.secret && 'kind' in target) this.masks.push({ rule, clause, target });
        }
        if (clause.check) this.checking.add(rule);
        if (typeof clause.admit === 'object')
          for (const kind of clause.admit.reads) this.admissionKinds.add(withoutGroup(kind));
        if (clause.admit)
          this.admitters.push({ rule, clause, anywhere: targets.some((one) => !('kind' in one)) });
      }
    }
  }

  private listFor(target: Target): Attachment[] {
    if (!('type' in target)) return 'kind' in target ? this.byKind : this.bySchema;
    let list = this.byType.get(target.type);
    if (!list) this.byType.set(target.type, (list = []));
    return list;
  }

  forType(name: string): Binding[] {
    const type = name[0] === '?' ? name.slice(1) : name;
    const general = inEveryVersion(type);
    const specific = general === type ? undefined : this.byType.get(type);
    return (this.byType.get(general) ?? []).concat(specific ?? []).map(bindingOf);
  }

  forKind(kind: KindSchema): Binding[] {
    return this.byKind.filter(({ target }) => isAbout(target, kind)).map(bindingOf);
  }

  forSchema(schema: Schema): Binding[] {
    return this.bySchema.filter(({ target }) => 'where' in target && target.where(schema)).map(bindingOf);
  }

  /** The admission clauses that may apply to a kind, in the order in which they run. */
  admittersOf(kind: KindSchema): Admitter[] {
    return this.admitters.filter(
      ({ clause, anywhere }) => anywhere || targetsOf(clause).some((target) => isAbout(target, kind)),
    );
  }
}

/**
 * The check clauses in the order in which they run. `unchecked` comes first, because it also exempts its own value. A
 * clause runs once, even if several of its targets match.
 */
export function checksAmong(bindings: readonly Binding[]): Binding[] {
  return bindings
    .filter(
      ({ clause }, index) =>
        (clause.check ?? clause.unchecked) &&
        bindings.findIndex((other) => other.clause === clause) === index,
    )
    .sort((a, b) => Number(!a.clause.unchecked) - Number(!b.clause.unchecked));
}

export function keepBits(bindings: readonly Binding[]): number {
  return bindings.reduce((bits, { keep }) => bits | (keep ? KEEP[keep.reason] : 0), 0);
}

export function selectsSome({ pattern, matched }: Binding): boolean {
  const token = pattern[matched]!;
  return token.type === 'step' ? typeof token.step !== 'string' : nextKeys(pattern, matched).hasWildcard;
}
