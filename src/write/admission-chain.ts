import type { Admitter, Binding } from '../model/bindings.js';
import type { Node } from '../model/node.js';
import type { AdmitContext } from '../rule-api/admission.js';
import type { RuleContext } from '../rule-api/context.js';
import type { Rule } from '../rule-api/rule.js';
import { edit } from '../values/edit.js';
import { type Json, type JsonObject } from '../values/json.js';
import { isUnknown } from '../values/unknown.js';
import { addsUndeclared, mergeConfiguration } from './configuration.js';
import type { WriteContext } from './context.js';
import { asDecoded, DECODE } from './decoded.js';
import { applyDefaults } from './defaults.js';
import { withInitialValues } from './initial-values.js';
import { merge } from './merge.js';
import { asReceived, type Request } from './received.js';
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
export interface Step {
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
export function stepsOf(admitter: Admitter, forRules: RuleContext, context: WriteContext): Step[] {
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

const LAST_WRITE = {
  id: 'last-stored',
  description: 'Admission did this to the last write, as lastStored shows.',
};

/** Holds the object as it passes through the admission chain, and records each change to it. */
export class Chain {
  readonly admissions: Admission[] = [];
  /** The policies that have changed the object. */
  readonly activePolicies: Step[] = [];
  /** The object at the start of the current round of admission. */
  private submitted: JsonObject;
  /** Whether a step that is not one of the server's plugins has changed the object. */
  private isMutated = false;
  /** The context passed to steps. It is reused until a step changes the object. */
  private given: AdmitContext | undefined = undefined;
  /** Whether that context is one for the server's plugins. */
  private isForPlugins = false;
  /** Whether the object lacks values that the server carries over after admission. */
  private isStripped = false;
  private asksAgain = false;
  /** The latest version of the object that was in stored form, that is, decoded and defaulted. */
  private settled: JsonObject;
  private readonly replacement: JsonObject | undefined;

  constructor(
    private readonly context: WriteContext,
    private readonly forRules: RuleContext,
    public object: JsonObject,
    /** The live object in stored form. */
    private readonly live: JsonObject | undefined,
    private request: Request,
  ) {
    this.submitted = this.settled = object;
    this.replacement = request.isWhole ? request.sent : undefined;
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
    if (isPlugin !== this.isForPlugins) this.given = undefined;
    this.isForPlugins = isPlugin;
    const given = (this.given ??= this.contextForSteps());
    this.asksAgain = false;
    const admitted = run(given.object, given);
    if (admitted !== given.object) {
      this.isMutated ||= !isPlugin;
      if (isPolicy && !this.activePolicies.includes(step)) this.activePolicies.push(step);
      const { context } = this;
      const after = walk(context.kind.root, admitted, given.object, KEEP_UNKNOWNS, context) as JsonObject;
      if (this.isStripped) this.object = given.object;
      if (!isPlugin) this.request = { sent: after, isWhole: true };
      this.accept(rule, after);
      if (!isPolicy) this.settle();
    }
    return this.asksAgain;
  }

  replay(repeat: (object: JsonObject) => JsonObject): void {
    this.isStripped = false;
    this.accept(LAST_WRITE, repeat(this.object));
    this.settle();
  }

  /** Records the result of a step, without decoding or defaulting it. */
  private accept(rule: Admission['rule'], after: JsonObject): void {
    if (after === this.object) return;
    this.admissions.push({ rule, before: this.object, after });
    this.object = after;
    this.given = undefined;
  }

  /** Brings the object into stored form. Policies decode their own results, so several in a row need this only once. */
  private settle(): void {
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
    // What the merge has restored is not the last step's doing.
    const last = this.isStripped
      ? { ...this.admissions.at(-1)!, before: this.object }
      : this.admissions.pop()!;
    this.admissions.push({ ...last, after: this.object });
  }

  /** The settled object as the next step receives it. */
  private received(): JsonObject {
    const { context, object, live, request, forRules } = this;
    const isCreate = forRules.operation === 'CREATE';
    const left = this.isForPlugins ? object : asReceived(context, object, live, request, isCreate);
    this.isStripped = left !== object;
    return asDecoded(context, left, live);
  }

  private contextForSteps(): AdmitContext {
    const { context, submitted } = this;
    const { kind } = context;
    const object = this.object === this.settled ? this.received() : this.object;
    // The latest merge, which has been checked for undeclared fields already.
    let merged: unknown;
    return {
      kind,
      object,
      submitted,
      replacement: this.replacement,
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
