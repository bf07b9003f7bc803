import type { Kind } from '../model/model.js';
import type { IgnoreRule, Resource } from '../types.js';
import { DriftError } from '../values/errors.js';
import { addTo } from '../values/maps.js';
import { isObject } from '../values/json.js';
import { parsePathPattern, PathSyntaxError, type PathPattern } from '../values/path-pattern.js';
import { IgnoreWarnings } from './ignore-warnings.js';

/** An ignore rule that applies to the current object. */
export interface Ignore {
  readonly pattern: PathPattern;
  readonly manager: string | undefined;
}

const MEMBERS = new Set(['group', 'kind', 'name', 'namespace', 'field', 'manager']);
const MAX_PATTERNS = 5000;
/** Up to this many rules, testing each one is faster than an index lookup. */
const FEW_RULES = 32;

type Scope = Pick<IgnoreRule, 'kind' | 'namespace' | 'name'>;

function keyOf({ kind, namespace, name }: Scope): string {
  return `${kind ?? ''} ${namespace ?? ''} ${name ?? ''}`;
}

function isAbout(rule: IgnoreRule, resource: Resource, group: string): boolean {
  return (
    (rule.kind ?? resource.kind) === resource.kind &&
    (rule.group ?? group) === group &&
    (rule.name ?? resource.name) === resource.name &&
    (rule.namespace ?? resource.namespace) === resource.namespace
  );
}

/** Validates ignore rules, selects those that apply to an object, and caches their parsed `field` patterns. */
export class IgnoreRules {
  readonly warnings = new IgnoreWarnings((rule) => this.compile(rule, 0).pattern);
  private readonly patterns = new Map<string, PathPattern>();
  private readonly indexes = new WeakMap<object, Map<string, IgnoreRule[]>>();
  private lastChecked: unknown;

  /** Throws if a rule is malformed. An array that is passed twice in a row is checked only once. */
  check(rules: unknown): void {
    if (rules === this.lastChecked) return;
    if (!Array.isArray(rules)) throw malformed('ignore is not an array');
    for (let index = 0; index < rules.length; index++) this.compile(rules[index], index);
    this.lastChecked = rules;
  }

  /** Validates and copies rules that will be used for many objects, and indexes them by kind, namespace and name. */
  indexed(given: unknown): readonly IgnoreRule[] {
    this.check(given);
    const rules = (given as IgnoreRule[]).map((rule) => ({ ...rule }));
    this.warnings.markConstant(rules);
    if (rules.length > FEW_RULES) {
      const index = new Map<string, IgnoreRule[]>();
      for (const rule of rules) addTo(index, keyOf(rule), rule);
      this.indexes.set(rules, index);
    }
    return rules;
  }

  /** The rules that apply to one object. */
  select(rules: readonly IgnoreRule[], resource: Resource, { group }: Kind): Ignore[] {
    const selected: Ignore[] = [];
    this.candidates(rules, resource).forEach((rule, index) => {
      // The caller may have edited the array since it was checked.
      const ignore = this.compile(rule, index);
      if (isAbout(rule, resource, group)) selected.push(ignore);
    });
    return selected;
  }

  private candidates(rules: readonly IgnoreRule[], resource: Resource): readonly IgnoreRule[] {
    const index = rules.length > FEW_RULES ? this.indexes.get(rules) : undefined;
    if (!index) return rules;
    const keys = new Set<string>();
    for (const kind of [undefined, resource.kind])
      for (const namespace of [undefined, resource.namespace])
        for (const name of [undefined, resource.name]) keys.add(keyOf({ kind, namespace, name }));
    return [...keys].flatMap((key) => index.get(key) ?? []);
  }

  private compile(given: unknown, index: number): Ignore {
    const { field, manager } = checked(given, index);
    return { pattern: field === undefined ? [] : this.pattern(field, index), manager };
  }

  private pattern(field: string, index: number): PathPattern {
    let pattern = this.patterns.get(field);
    if (pattern) return pattern;
    try {
      pattern = parsePathPattern(field);
    } catch (error) {
      if (!(error instanceof PathSyntaxError)) throw error;
      throw malformed(`ignore[${index}].field ${JSON.stringify(field)} is malformed: ${error.message}`, [
        'ignore',
        index,
        'field',
      ]);
    }
    if (this.patterns.size >= MAX_PATTERNS) this.patterns.clear();
    this.patterns.set(field, pattern);
    return pattern;
  }
}

function malformed(problem: string, path: (string | number)[] = ['ignore']): DriftError {
  const remedy = `A rule looks like { name: 'web', field: '.spec.template.spec.containers[name="app"].image' }.`;
  return new DriftError('invalid-ignore-rule', problem, remedy, path);
}

function checked(rule: unknown, index: number): IgnoreRule {
  if (!isObject(rule)) throw malformed(`ignore[${index}] is not an object`, ['ignore', index]);
  for (const key in rule) {
    if (!MEMBERS.has(key)) throw malformed(`ignore[${index}] has an unknown member`, ['ignore', index, key]);
    if (typeof rule[key] !== 'string' && rule[key] !== undefined)
      throw malformed(`ignore[${index}].${key} is not text`, ['ignore', index, key]);
  }
  if (rule.group === 'core')
    throw malformed(`ignore[${index}].group is 'core', and the core group is ''`, ['ignore', index, 'group']);
  if (rule.field === undefined && !rule.manager)
    throw malformed(`ignore[${index}] has neither field nor manager`, ['ignore', index]);
  return rule as unknown as IgnoreRule;
}
