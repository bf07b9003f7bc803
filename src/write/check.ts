import type { Binding } from '../model/bindings.js';
import type { Node } from '../model/node.js';
import type { CheckContext } from '../rule-api/context.js';
import { invalidRule } from '../rule-api/define-rule.js';
import { refusalsIn } from '../rule-api/refusals.js';
import type { Refusal } from '../rule-api/rule.js';
import type { Json, JsonObject, Maybe } from '../values/json.js';
import { parseRelease } from '../values/release.js';
import { checkContextOf, type MovingContext } from './check-context.js';
import { WriteContext } from './context.js';
import type { WriteRefusal } from './refusal.js';
import { runRule } from './run-rule.js';
import { walk, type Visitor } from './walk.js';

const placeOf = ({ at = [] }: Refusal): string => JSON.stringify(at);

/** An enclosing value that an `unchecked` clause exempts from the built-in checks. */
interface Exemption {
  readonly depth: number;
  /** False if no `kubernetesVersion` is given and at least one supported release does validate the value. */
  readonly inEveryRelease: boolean;
  /** The value's path, if it is exempt only where the live value is invalid already. */
  readonly ifLiveFailsAt: CheckContext<Json>['path'] | undefined;
}

/** A CEL rule can read any part of its values, including parts that the diff skipped, so they must be plain JSON. */
export function requirePlainForCel(context: WriteContext, node: Node, value: Maybe, old: Maybe): void {
  if (node.schema['x-kubernetes-validations']) context.requirePlain([value ?? null, old ?? null]);
}

/** Runs the `check` rules on the values of one object. */
class Checker implements Visitor {
  /** Whether the running check has called `since`, so that its result may depend on the release. */
  private askedRelease = false;
  private readonly exemptions: Exemption[] = [];
  private readonly forRules: MovingContext;
  private liveRefusals: readonly WriteRefusal[] | undefined = undefined;

  constructor(
    private readonly context: WriteContext,
    private readonly before: JsonObject | undefined,
    object: JsonObject,
    private readonly onlyChanges: boolean,
  ) {
    this.forRules = checkContextOf(context, before, object, (release) => {
      this.askedRelease = true;
      return context.model.since(release);
    });
  }

  private amended(changes: Partial<CheckContext<Json>>): CheckContext<Json> {
    return { ...this.forRules, path: this.forRules.path, ...changes };
  }

  enters(node: Node, value: Json, old: Maybe): boolean {
    if (this.onlyChanges && value === old) return false;
    // Skip ignored objects such as `status`. An ignored scalar, such as the name, is still validated.
    return typeof value === 'object' ? !node.unowned : node.checks.length > 0;
  }

  visit(node: Node, value: Json, old: Maybe): Json {
    const { context, forRules, exemptions } = this;
    const { checks } = node;
    while (exemptions.length > 0 && exemptions.at(-1)!.depth >= context.path.length) exemptions.pop();
    if (checks.length === 0) return value;
    if (!context.isPlainJson) requirePlainForCel(context, node, value, old);
    forRules.schema = node.schema;
    forRules.oldValue = old;
    for (const binding of checks) {
      const { rule, clause } = binding;
      if (clause.unchecked) this.exempt(binding, value);
      if (!clause.check) continue;
      this.askedRelease = false;
      const result = runRule(context, rule, clause.check, value, forRules);
      if (result || this.askedRelease) this.record(binding, value, refusalsIn(result));
    }
    return value;
  }

  /**
   * The context overrides for each release that the cluster might run, oldest first. With `kubernetesVersion`, or if
   * the check did not call `since`, there is only one.
   */
  private releases(): Partial<CheckContext<Json>>[] {
    const { model } = this.context;
    if (model.versioned || !this.askedRelease) return [{}];
    return model.knowledge.schemas.releases.map((minor) => ({
      since: (release) => parseRelease(`1.${minor}`) >= parseRelease(release, 0),
    }));
  }

  private exempt({ rule, clause: { unchecked } }: Binding, value: Json): void {
    const { context, forRules } = this;
    const answerIn = (given: CheckContext<Json>): unknown =>
      unchecked === true || runRule(context, rule, unchecked as () => unknown, given, value);
    this.askedRelease = false;
    const inNewest = answerIn(forRules);
    const inOldest = this.askedRelease ? answerIn(this.amended(this.releases()[0]!)) : inNewest;
    if (!inNewest && !inOldest) return;
    this.exemptions.push({
      depth: context.path.length,
      inEveryRelease: Boolean(inNewest && inOldest),
      ifLiveFailsAt: inNewest === 'if-live-fails' ? forRules.path : undefined,
    });
  }

  /** The live object is checked only once a refusal depends on it. */
  private holds({ ifLiveFailsAt: at }: Exemption): boolean {
    if (!at || !this.before) return !at;
    if (!this.liveRefusals) {
      const { model, pair, settings, isPlainJson } = this.context;
      this.context.requirePlain(this.before);
      const aside = new WriteContext(
        model,
        { ...pair, desired: this.before, live: undefined },
        settings,
        isPlainJson,
      );
      runChecks(aside, undefined, this.before);
      this.liveRefusals = aside.log.refusals;
    }
    return this.liveRefusals.some(({ path }) => at.every((step, index) => path[index] === step));
  }

  private record({ rule, clause }: Binding, value: Json, newest: Refusal[]): void {
    const { context } = this;
    const releases = this.releases();
    if (newest.length === 0 && releases.length === 1) return;
    // A user's check models validating admission, which sees every value, so exemptions do not apply to it.
    const exemptions = context.model.knowledge.rules.some(({ id }) => id === rule.id)
      ? this.exemptions.filter((exemption) => this.holds(exemption))
      : [];
    if (exemptions.some(({ inEveryRelease }) => inEveryRelease)) return;
    const rerun = (changes: Partial<CheckContext<Json>>): Refusal[] =>
      refusalsIn(runRule(context, rule, clause.check!, value, this.amended(changes)));
    const refusals = newest.length > 0 ? newest : rerun(releases[0]!);
    if (refusals.length === 0) return;
    // Releases may word the same error differently, so they count as agreeing if they refuse the same field.
    const byRelease =
      releases.length > 1 ? releases.map((release) => new Set(rerun(release).map(placeOf))) : [];
    for (const refusal of refusals) {
      if (!Array.isArray(refusal.at ?? []))
        throw invalidRule(
          rule.id,
          'returned an `at` that is not an array',
          "Give its steps, as in ['spec', 'replicas'].",
        );
      context.refuse(
        refusal,
        exemptions.length > 0 || !byRelease.every((places) => places.has(placeOf(refusal))),
      );
    }
  }
}

/**
 * Runs the `check` rules and records why the server would refuse to store `after`. With `onlyChanges`, it skips the
 * subtrees that `after` shares with `before`. The checks model the validation in
 * `BeforeCreate` and `BeforeUpdate` of k8s.io/apiserver's `pkg/registry/rest`.
 */
export function runChecks(
  context: WriteContext,
  before: JsonObject | undefined,
  after: JsonObject,
  onlyChanges = false,
): void {
  walk(context.kind.root, after, before, new Checker(context, before, after, onlyChanges), context);
}
