import type { Admitter, Binding } from '../model/bindings.js';
import type { Node } from '../model/node.js';
import type { AdmitContext } from '../rule-api/admission.js';
import type { RuleContext } from '../rule-api/context.js';
import type { Rule } from '../rule-api/rule.js';
import { edit } from '../values/edit.js';
import { dig, isObject, type Json, type JsonObject } from '../values/json.js';
import { isPlain } from '../values/limits.js';
import { isUnknown } from '../values/unknown.js';
import { likeliestOrder, type Outcome } from './admission-order.js';
import { addsUndeclared, mergeConfiguration } from './configuration.js';
import type { WriteContext } from './context.js';
import { asDecoded, DECODE } from './decoded.js';
import { applyDefaults } from './defaults.js';
import { withInitialValues } from './initial-values.js';
import { merge } from './merge.js';
import type { WriteRefusal } from './refusal.js';
import { runRule } from './run-rule.js';
import { DIFF } from './settings.js';
import { walk, type Visitor } from './walk.js';

/** What one rule did to the object during admission. */
export interface Admission {
  readonly rule: Pick<Rule, 'id' | 'description'>;
  readonly before: JsonObject;
  readonly after: JsonObject;
}

/** One call of the admission chain. */
interface Step {
  readonly rule: Admission['rule'];
  readonly isPlugin: boolean;
  /** Whether it is a policy. Those return a decoded object, and the server runs them in no fixed order. */
  readonly isPolicy: boolean;
  run(this: void, object: JsonObject, forRules: AdmitContext): JsonObject;
}

const isPlugin = ({ clause: { admit } }: Admitter): boolean =>
  typeof admit === 'object' && admit.isPlugin === true;

/**
 * The admission steps of one `admit` clause. A function is one step, which runs on each value at the clause's targets.
 * `fromCluster` gives as many steps as the cluster's configuration calls for.
 */
function stepsOf(admitter: Admitter, forRules: RuleContext, context: WriteContext): Step[] {
  const { rule, clause, anywhere } = admitter;
  const admit = clause.admit!;
  if (typeof admit !== 'function') {
    const steps = runRule(context, rule, () =>
      admit.fromCluster(context.model.cluster!, forRules, context.kind),
    );
    return (steps ?? []).map((step) => ({
      rule: { id: rule.id, description: step.description },
      isPlugin: isPlugin(admitter),
      isPolicy: !isPlugin(admitter),
      run: (object, given) =>
        (runRule(context, rule, () => step.admit(object, given)) ?? object) as JsonObject,
    }));
  }
  const isOurs = (binding: Binding): boolean => binding.clause === clause;
  const enters = (node: Node): boolean =>
    !node.unowned && (anywhere || node.below.some(isOurs) || node.here.some(isOurs));
  const run = (object: JsonObject, given: AdmitContext): JsonObject => {
    const visit = (node: Node, value: Json): Json =>
      node.here.some(isOurs)
        ? (runRule(context, rule, () => edit(value, (draft) => admit(draft, given))) ?? value)
        : value;
    return walk(context.kind.root, object, undefined, { enters, visit }, context) as JsonObject;
  };
  return [{ rule, isPlugin: false, isPolicy: false, run }];
}

/** A step cannot know what an unknown list or map holds, so one that it adds to stays unknown. */
const KEEP_UNKNOWNS: Visitor = {
  enters: (_node, value, old) => typeof value === 'object' && old !== undefined && value !== old,
  visit: (_node, value, old) => (isUnknown(old) ? old! : value),
};

/** Holds the object as it passes through the admission chain, and records each change to it. */
class Chain {
  readonly admissions: Admission[] = [];
  /** The policies that have changed the object. */
  readonly activePolicies: Step[] = [];
  /** The object at the start of the current round of admission. */
  private submitted: JsonObject;
  /** Whether a step that is not one of the server's plugins has changed the object. */
  private isMutated = false;
  /** The context passed to steps. It is reused until a step changes the object. */
  private given: AdmitContext | undefined = undefined;
  private asksAgain = false;
  /** The latest version of the object that was in stored form, that is, decoded and defaulted. */
  private settled: JsonObject;

  constructor(
    private readonly context: WriteContext,
    private readonly forRules: RuleContext,
    public object: JsonObject,
    /** The live object in stored form. */
    private readonly live: JsonObject | undefined,
  ) {
    this.submitted = this.settled = object;
  }

  /** Runs both rounds of admission. */
  run(steps: readonly Step[], admitters: readonly Admitter[]): void {
    const waiting = steps.filter((step) => this.call(step));
    const plugins = this.isMutated ? admitters.filter(isPlugin) : [];
    if (this.isMutated && plugins.length + waiting.length > 0) {
      this.settle();
      this.submitted = this.object;
      this.given = undefined;
      for (const plugin of plugins)
        for (const step of stepsOf(plugin, { ...this.forRules, desired: this.object }, this.context))
          this.call(step);
      for (const step of waiting) this.call(step);
    }
    this.settle();
  }

  /** Runs one step, and says whether it asked to be reinvoked. */
  private call(step: Step): boolean {
    const { rule, run, isPlugin, isPolicy } = step;
    if (!isPolicy) this.settle();
    const given = (this.given ??= this.contextForSteps());
    this.asksAgain = false;
    const admitted = run(given.object, given);
    if (admitted !== given.object) {
      this.isMutated ||= !isPlugin;
      if (isPolicy && !this.activePolicies.includes(step)) this.activePolicies.push(step);
      const { context } = this;
      this.accept(
        rule,
        walk(context.kind.root, admitted, given.object, KEEP_UNKNOWNS, context) as JsonObject,
      );
      if (!isPolicy) this.settle();
    }
    return this.asksAgain;
  }

  /** Records the result of a step, without decoding or defaulting it. */
  accept(rule: Admission['rule'], after: JsonObject): void {
    if (after === this.object) return;
    this.admissions.push({ rule, before: this.object, after });
    this.object = after;
    this.given = undefined;
  }

  /** Brings the object into stored form. Policies decode their own results, so several in a row need this only once. */
  settle(): void {
    const { live, object, settled } = this;
    if (object === settled) return;
    const { kind, settings } = this.context;
    // After a mutation the server runs its own plugins again, so an injected container also gets the token mount. If
    // there is a live object, merging with it restores such values, and lets the result share unchanged subtrees.
    const context = this.context.aside(settings, object);
    const merged = live ? merge(kind.root, object, live, true, context, 0)! : object;
    const stored = applyDefaults(kind.root, merged, live ?? settled, context) as JsonObject;
    this.object = this.settled = live ? stored : withInitialValues(context, stored);
    this.given = undefined;
    this.admissions.push({ ...this.admissions.pop()!, after: this.object });
  }

  private contextForSteps(): AdmitContext {
    const { context, submitted } = this;
    const { kind } = context;
    const object = this.object === this.settled ? asDecoded(context, this.object, this.live) : this.object;
    // The latest merge, which has been checked for undeclared fields already.
    let merged: unknown;
    return {
      kind,
      object,
      submitted,
      decode(changed) {
        if (changed !== merged && kind.source === 'bundled' && addsUndeclared(kind.root, changed, object))
          return undefined;
        const decoding = context.aside(DECODE);
        const decoded = applyDefaults(kind.root, changed, object, decoding) as JsonObject;
        return decoding.log.warnings.some(({ code }) => code === 'malformed-value') ? undefined : decoded;
      },
      mergeConfiguration: (whole, configuration) =>
        (merged = mergeConfiguration(context, whole, configuration)),
      reinvoke: () => void (this.asksAgain = true),
      warn: (message) => context.warn('admission', message),
      conceal(source) {
        const texts = context.model.knowledge.secretTexts(source.kind, source);
        if (texts.length) (context.log.secretValues ??= []).push(texts);
      },
      refuse(message) {
        context.log.refusals.push({ code: 'invalid-value', path: [], field: '.', message });
        // A `strict` report has no `apply-refused` warning, so the denial is reported as an `admission` warning.
        if (context.settings === DIFF.strict) context.warn('admission', message);
      },
      // The spread is last because Node 20 is slow to add members after one.
      ...this.forRules,
    };
  }
}

/**
 * Drops the refusals of `null` fields that admission has since filled in. The server validates a custom resource only
 * after mutating admission.
 */
function forgetMendedNulls({ log: { refusals } }: WriteContext, object: JsonObject): void {
  const stays = ({ path, message }: WriteRefusal): boolean =>
    message !== 'is null' || dig(object, ...path.map(String)) === undefined;
  refusals.splice(0, refusals.length, ...refusals.filter(stays));
}

/**
 * Requires plain JSON, because immer would let an `admit` function change a class instance in place. `managedFields` is
 * skipped: it is often half of the object, and no step edits it.
 */
function requirePlainContent(context: WriteContext, object: JsonObject): void {
  const { metadata } = object;
  if (!isPlain(object) || (isObject(metadata) && !isPlain(metadata))) context.restartUnlessPlain();
  context.requirePlain(
    isObject(metadata) ? { ...object, metadata: { ...metadata, managedFields: null } } : object,
  );
}

const LAST_WRITE = {
  id: 'last-stored',
  description: 'Admission did this to the last write, as lastStored shows.',
};
export const NO_ADMISSIONS: readonly Admission[] = [];

/** The `admit` clauses that apply to the context's kind. */
export function admittersOf({ model, kind }: WriteContext): readonly Admitter[] {
  return model.cluster ? kind.admitters : kind.admittersWithoutCluster;
}

/**
 * Runs mutating admission. First each `admit` clause runs in turn. If one mutates the object, the server's plugins and
 * the steps that asked for reinvocation run again. Last, `replay` repeats what admission did to the previous write. See
 * `reinvoker` in k8s.io/apiserver's `pkg/admission/reinvocation.go`.
 */
export function admit(
  context: WriteContext,
  { before: live, after: submitted }: { before: JsonObject | undefined; after: JsonObject },
  operation: RuleContext['operation'],
  replay: ((object: JsonObject) => JsonObject) | undefined,
): readonly Admission[] {
  const admitters = admittersOf(context);
  if (admitters.length === 0 && !replay) return NO_ADMISSIONS;
  const forRules =
    operation === context.forRules.operation ? context.forRules : { ...context.forRules, operation };
  const steps: Step[] = [];
  for (const admitter of admitters) steps.push(...stepsOf(admitter, forRules, context));
  if (steps.length) requirePlainContent(context, submitted);
  const { warnings, refusals } = context.log;
  const [warned, refused] = [warnings.length, refusals.length];
  let chain!: Chain;
  const run = (order: readonly Step[]): Outcome<Step> => {
    // Only the last run counts.
    if (chain) [warnings.length, refusals.length] = [warned, refused];
    chain = new Chain(context, forRules, submitted, live);
    chain.run(order, admitters);
    return { object: chain.object, active: chain.activePolicies, denials: refusals.length - refused };
  };
  const first = run(steps);
  if (first.denials > 0 || (live && first.active.length > 0)) {
    const policies = steps.filter(({ isPolicy }) => isPolicy);
    const runWith = (order: readonly Step[]): Outcome<Step> =>
      run(steps.map((step) => order[policies.indexOf(step)] ?? step));
    const order = likeliestOrder(context.kind.root, live, policies, first, runWith);
    if (order) runWith(order);
  }
  if (replay) chain.accept(LAST_WRITE, replay(chain.object));
  chain.settle();
  if (chain.admissions.length) forgetMendedNulls(context, chain.object);
  return chain.admissions;
}
