import type { Pod, PodAffinityTerm } from 'kubernetes-types/core/v1.js';
import type { LabelSelectorRequirement } from 'kubernetes-types/meta/v1.js';
import {
  clause,
  builtInRule,
  dig,
  edit,
  isEmpty,
  sameJson,
  type PrepareContext,
} from '../../src/rule-api/index.js';
import { kind, label } from '../shared/targets.js';

const TERMS = ['podAffinity', 'podAntiAffinity'].flatMap((side) => [
  `spec.affinity.${side}.requiredDuringSchedulingIgnoredDuringExecution.*`,
  `spec.affinity.${side}.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm`,
]);
const WITH_SPREAD = [...TERMS, 'spec.topologySpreadConstraints.*'];
const OPERATORS = { matchLabelKeys: 'In', mismatchLabelKeys: 'NotIn' } as const;

const STEPS = new Map(WITH_SPREAD.map((path) => [path, path.replaceAll('.*', '').split('.')]));

/** Adds the values at the end of the steps to `terms`, taking each item of a list on the way. */
function collect(value: unknown, steps: string[], at: number, terms: unknown[]): void {
  if (Array.isArray(value)) for (const item of value) collect(item, steps, at, terms);
  else if (at === steps.length) terms.push(value);
  else {
    const below = dig(value, steps[at]!);
    if (below !== undefined && below !== null) collect(below, steps, at + 1, terms);
  }
}

function termsAt(pod: unknown, paths: string[]): PodAffinityTerm[] {
  const terms: PodAffinityTerm[] = [];
  for (const path of paths) collect(pod, STEPS.get(path)!, 0, terms);
  return terms;
}

function keysOf(term: PodAffinityTerm): { key: string; operator: string }[] {
  return Object.entries(OPERATORS).flatMap(([list, operator]) =>
    (term[list as keyof typeof OPERATORS] ?? []).map((key) => ({ key, operator })),
  );
}

/**
 * The terms whose label keys the server merges into their `labelSelector` on create. In an older release, the keys of
 * an affinity term have already been dropped.
 */
function joiningTerms({ live, knowsRelease, since }: PrepareContext): string[] {
  // Before 1.34, a topology spread constraint keeps its `matchLabelKeys`, but they are not merged into its selector.
  return since('1.34') && (knowsRelease || !live) ? WITH_SPREAD : TERMS;
}

/** The selector requirements that a create appends to a term, except those that it has kept from the live Pod. */
function missingFrom(
  term: PodAffinityTerm,
  stated: PodAffinityTerm | undefined,
  pod: Pod,
): LabelSelectorRequirement[] {
  if (!term.labelSelector) return [];
  const kept =
    term.labelSelector.matchExpressions?.length !== (stated?.labelSelector?.matchExpressions?.length ?? 0);
  return keysOf(term)
    .flatMap((joined) => {
      const value = dig(pod, ...label(joined.key));
      return typeof value === 'string' ? [{ ...joined, values: [value] }] : [];
    })
    .filter(
      (joined) => !kept || !term.labelSelector!.matchExpressions?.some((other) => sameJson(other, joined)),
    );
}

function withJoinedKeys(pod: Pod, context: PrepareContext): Pod {
  const { affinity, topologySpreadConstraints } = pod.spec ?? {};
  if (context.operation !== 'CREATE' || !(affinity ?? topologySpreadConstraints)) return pod;
  const paths = joiningTerms(context);
  const stated = termsAt(context.desired, paths);
  const missing = termsAt(pod, paths).map((term, index) => missingFrom(term, stated[index], pod));
  if (missing.every(isEmpty)) return pod;
  return edit(pod, (draft) => {
    termsAt(draft, paths).forEach((term, index) => {
      if (missing[index]!.length) (term.labelSelector!.matchExpressions ??= []).push(...missing[index]!);
    });
  });
}

export const labelKeys = builtInRule({
  id: 'label-keys',
  description:
    "On create, a Pod's matchLabelKeys and mismatchLabelKeys are merged into the labelSelector beside them.",
  source: 'pkg/registry/core/pod/strategy.go, mutatePodAffinity',
  clauses: [
    clause<LabelSelectorRequirement>({
      on: kind('Pod', ...WITH_SPREAD.map((path) => `${path}.labelSelector.matchExpressions.*`)),
      keep: {
        reason: 'created',
        if: ({ key, operator, values }, { desired }) =>
          values?.length === 1 &&
          values[0] === dig(desired, ...label(key)) &&
          termsAt(desired, WITH_SPREAD)
            .flatMap(keysOf)
            .some((joined) => joined.key === key && joined.operator === operator),
      },
    }),
    clause<Pod>({ on: kind('Pod'), prepare: withJoinedKeys }),
  ],
});
