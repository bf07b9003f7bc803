import {
  builtInRule,
  groupOf,
  type AdmissionStep,
  type Cluster,
  type JsonObject,
  type KindSchema,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { allOf, matchesResource } from './policies/match.js';
import { Policy, type BindingSpec } from './policies/policy.js';

const GROUP = 'admissionregistration.k8s.io';
const POLICY = `${GROUP}/MutatingAdmissionPolicy`;
const BINDING = `${POLICY}Binding`;

/** Compiled once for each policy that a cluster holds. */
const compiled = new WeakMap<JsonObject, Policy>();

function policyNamed(cluster: Cluster, name = ''): Policy | undefined {
  const object = cluster.get(POLICY, name);
  if (object && !compiled.has(object)) compiled.set(object, new Policy(object));
  return object && compiled.get(object);
}

function stepsFor(cluster: Cluster, context: RuleContext, kind: KindSchema): AdmissionStep[] {
  const steps: AdmissionStep[] = [];
  // The server promises no order among policies. They run here in the order of their bindings' names.
  for (const { spec } of cluster.list(BINDING)) {
    const binding = (spec ?? {}) as BindingSpec;
    const policy = policyNamed(cluster, binding.policyName);
    const constraints = policy?.spec.matchConstraints;
    let match = constraints !== undefined && matchesResource(constraints, context, kind);
    match &&= allOf(match, matchesResource(binding.matchResources ?? {}, context, kind));
    if (!match) continue;
    steps.push({
      description: policy!.description,
      admit: (_object, given) => policy!.admit(binding, match, given),
    });
  }
  return steps;
}

export const mutatingPolicies = builtInRule({
  id: 'mutating-policies',
  description: "The cluster's MutatingAdmissionPolicies change the objects that they match.",
  source: 'staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/dispatcher.go',
  // No policy may change a policy or a binding. Webhook configurations are not exempt.
  on: {
    kind: '*',
    if: ({ apiVersion, kind }) => groupOf(apiVersion) !== GROUP || !kind.includes('AdmissionPolicy'),
  },
  admit: { reads: [POLICY, BINDING], fromCluster: stepsFor },
});
