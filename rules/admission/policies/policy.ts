import type { MatchResources, ParamKind, ParamRef } from 'kubernetes-types/admissionregistration/v1.js';
import { Failure, type Program } from '../../../src/cel/index.js';
import { dig, groupOf, type AdmitContext, type JsonObject } from '../../../src/rule-api/index.js';
import { compileCel } from '../../cel/environment.js';
import { allOf, isSelected, matchesLabels, NOT_KNOWN_YET, type Match } from './match.js';
import { mutated, UNDECODABLE } from './mutation.js';
import { variablesFor, type Declarations } from './variables.js';

/** The parts of a MutatingAdmissionPolicy that we read. The package `kubernetes-types` predates this kind. */
interface PolicySpec {
  matchConstraints?: MatchResources;
  matchConditions?: { expression: string }[];
  paramKind?: ParamKind;
  variables?: { name: string; expression: string }[];
  mutations?: { applyConfiguration?: { expression: string }; jsonPatch?: { expression: string } }[];
  failurePolicy?: string;
  reinvocationPolicy?: string;
}

interface Programs extends Declarations {
  readonly conditions: Program[];
  readonly mutations: { isJsonPatch: boolean; program: Program }[];
}

function compiled(spec: PolicySpec): Programs {
  const conditions = (spec.matchConditions ?? []).map(({ expression }) => compileCel(expression));
  const variables = new Map(spec.variables?.map(({ name, expression }) => [name, compileCel(expression)]));
  const mutations = (spec.mutations ?? []).map(({ jsonPatch, applyConfiguration }) => ({
    isJsonPatch: jsonPatch !== undefined,
    program: compileCel((jsonPatch ?? applyConfiguration)?.expression ?? ''),
  }));
  const all = [...conditions, ...variables.values(), ...mutations.map(({ program }) => program)];
  return {
    conditions,
    variables,
    mutations,
    named: new Set(all.flatMap((program) => [...program.variables])),
  };
}

export interface BindingSpec {
  policyName?: string;
  matchResources?: MatchResources;
  paramRef?: ParamRef;
}

/**
 * A policy with its expressions compiled. See `dispatchInvocations` in k8s.io/apiserver's
 * `pkg/admission/plugin/policy/mutating/dispatcher.go`.
 */
export class Policy {
  private readonly title: string;
  readonly description: string;
  readonly spec: PolicySpec;
  private compiled: Programs | undefined;

  constructor(object: JsonObject) {
    this.title = `The MutatingAdmissionPolicy ${JSON.stringify(dig(object, 'metadata', 'name'))}`;
    this.description = `${this.title} makes this change.`;
    this.spec = (object.spec ?? {}) as PolicySpec;
  }

  private get programs(): Programs {
    return (this.compiled ??= compiled(this.spec));
  }

  /** Runs the policy for one binding, and returns the mutated object. `match` is the result of the resource rules. */
  admit(binding: BindingSpec, match: Match, context: AdmitContext): JsonObject {
    const matches = allOf(
      match,
      matchesLabels(this.spec.matchConstraints ?? {}, context),
      matchesLabels(binding.matchResources ?? {}, context),
    );
    if (typeof matches === 'string') this.skip(matches, context);
    if (matches !== true) return context.object;
    return this.paramsFor(binding, context).reduce<JsonObject>(
      (object, params) => this.invoke(object, params, context),
      context.object,
    );
  }

  /**
   * The policy runs once for each of its params. See `CollectParams` in
   * `pkg/admission/plugin/policy/generic/policy_dispatcher.go`.
   */
  private paramsFor({ paramRef }: BindingSpec, context: AdmitContext): readonly (JsonObject | null)[] {
    const { paramKind } = this.spec;
    if (!paramKind || !paramRef) return [null];
    const cluster = context.cluster!;
    const kind = `${groupOf(paramKind.apiVersion ?? '')}/${paramKind.kind}`;
    const { name, selector = {}, namespace = context.resource.namespace, parameterNotFoundAction } = paramRef;
    const findIn = (where: string | undefined): JsonObject[] =>
      name
        ? [cluster.get(kind, name, where) ?? []].flat()
        : cluster.list(kind, where).filter((one) => isSelected(selector, one));
    const params = [...findIn(undefined), ...(namespace ? findIn(namespace) : [])];
    if (!name && params.some((one) => isSelected(selector, one) !== true)) {
      this.skip(NOT_KNOWN_YET, context);
      return [];
    }
    if (params.length) return params;
    if (!cluster.knows(kind))
      this.skip(`its params, of the kind ${JSON.stringify(paramKind.kind)}, in cluster`, context);
    else if (parameterNotFoundAction === 'Deny') this.fail('its params are missing', context);
    return [];
  }

  private invoke(given: JsonObject, params: JsonObject | null, context: AdmitContext): JsonObject {
    const { programs } = this;
    const { conditions, mutations } = programs;
    if (params) context.conceal(params);
    let object = given;
    let scope = variablesFor(object, params, programs, context);
    // The server evaluates match conditions without the namespace.
    const results = conditions.map((condition) =>
      condition.evaluate(
        condition.variables.has('namespaceObject') ? { ...scope, namespaceObject: null } : scope,
      ),
    );
    // If any condition is false, the policy is skipped, even if another condition failed to evaluate.
    if (results.includes(false)) return object;
    const failure = results.find((result) => result instanceof Failure);
    if (failure) {
      this.report(failure, context);
      return object;
    }
    if (this.spec.reinvocationPolicy === 'IfNeeded') context.reinvoke();
    for (const { isJsonPatch, program } of mutations) {
      if (object !== given) scope = variablesFor(object, params, programs, context);
      const result = mutated(object, program.evaluate(scope), isJsonPatch, context);
      if (result instanceof Failure) this.report(result, context);
      else if (typeof result === 'string') this.fail(result, context);
      else object = result;
    }
    return object;
  }

  private report({ kind, message }: Failure, context: AdmitContext): void {
    if (kind === 'error') this.fail(`an expression fails: ${message}`, context);
    else if (kind === 'unknown') this.skip(NOT_KNOWN_YET, context);
    // The interpreter also lacks the authorizer's functions, so its own message would name one of those instead.
    else this.skip(this.programs.named.has('authorizer') ? 'the authorizer' : message, context);
  }

  private skip(need: string, { warn, hasLastStored }: AdmitContext): void {
    if (!hasLastStored)
      warn(
        `${this.title} is left out, because it needs ${need}. In a diff or a plan, lastStored shows what it does.`,
      );
  }

  private fail(reason: string, { refuse }: AdmitContext): void {
    if (this.spec.failurePolicy !== 'Ignore' || reason === UNDECODABLE)
      refuse(`${this.title} denies it, because ${reason}.`);
  }
}
