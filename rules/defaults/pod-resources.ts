import type { Container, Pod, PodSpec, ResourceRequirements } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  dig,
  isEmpty,
  isUnknown,
  UNKNOWN,
  withMember,
  type JsonObject,
  type RuleContext,
} from '../../src/rule-api/index.js';
import {
  addQuantities,
  compareQuantities,
  MILLI,
  parseQuantity,
  printQuantity,
  roundUp,
  type Quantity,
} from '../scalars/quantity.js';
import { unlessWrittenByUser } from '../shared/authorship.js';
import { containersOf } from '../shared/pods.js';
import { filledFrom } from '../shared/resource-lists.js';
import { kind } from '../shared/targets.js';

const SIDES = ['requests', 'limits'] as const;
type Side = (typeof SIDES)[number];

const ZERO = parseQuantity(0)!;
const isHugePages = (name: string): boolean => name.startsWith('hugepages-');
const isShared = (name: string): boolean => name === 'cpu' || name === 'memory';
const larger = (a: Quantity, b: Quantity): Quantity => (compareQuantities(b, a) > 0 ? b : a);

/** Orders two amounts as the server stores them. It is `NaN` if either is missing or malformed. */
function compareAmounts(a: unknown, b: unknown): number {
  const [first, second] = [parseQuantity(a), parseQuantity(b)];
  return first && second ? compareQuantities(roundUp(first, MILLI), roundUp(second, MILLI)) : NaN;
}

/**
 * The largest total that the containers need at any one time. A sidecar keeps running alongside every container that
 * starts after it.
 */
function peak(spec: PodSpec, side: Side, name: string): string {
  const stated = containersOf(spec).flatMap((container) => container.resources?.[side]?.[name] ?? []);
  if (stated.some(isUnknown)) return UNKNOWN;
  // A single quantity is not summed, so it keeps its original format.
  if (stated.length === 1) return stated[0]!;
  const amount = (container: Container): Quantity =>
    roundUp(parseQuantity(container.resources?.[side]?.[name]) ?? ZERO, MILLI);
  let running = (spec.containers ?? []).map(amount).reduce(addQuantities, ZERO);
  let sidecars = ZERO;
  let starting = ZERO;
  for (const container of spec.initContainers ?? []) {
    const withSidecars = addQuantities(amount(container), sidecars);
    starting = larger(starting, withSidecars);
    if (container.restartPolicy !== 'Always') continue;
    sidecars = withSidecars;
    running = addQuantities(running, amount(container));
  }
  return printQuantity(larger(running, starting));
}

function totals(spec: PodSpec, side: Side, wanted: (name: string) => boolean): JsonObject {
  const names = containersOf(spec).flatMap((container) => Object.keys(container.resources?.[side] ?? {}));
  return Object.fromEntries([...new Set(names)].filter(wanted).map((name) => [name, peak(spec, side, name)]));
}

/** Fills in pod-level hugepages limits. It also fills in pod-level requests if there is any limit, or with `always`. */
function withRequests(stated: ResourceRequirements, spec: PodSpec, always: boolean): ResourceRequirements {
  const pages = totals(spec, 'limits', (name) => isHugePages(name) && stated.requests?.[name] === undefined);
  const resources = filledFrom(stated, 'limits', pages);
  if (!always && isEmpty(resources.limits)) return resources;
  const summed = filledFrom(resources, 'requests', totals(spec, 'requests', isShared));
  return filledFrom(summed, 'requests', resources.limits);
}

/**
 * The pod-level resources that a create stores from 1.37. A requested resource also gets a limit, if every container
 * has a limit for it.
 */
function asCreated(stated: ResourceRequirements, spec: PodSpec): ResourceRequirements {
  const resources = withRequests(stated, spec, true);
  const isLimited = (name: string): boolean =>
    containersOf(spec).every((container) => container.resources?.limits?.[name] !== undefined);
  const limits = Object.entries(resources.requests ?? {})
    .filter(([name]) => (isShared(name) || isHugePages(name)) && isLimited(name))
    .map(([name, request]) => {
      const total = peak(spec, 'limits', name);
      return [name, isUnknown(request) || compareAmounts(request, total) > 0 ? request : total];
    });
  return filledFrom(resources, 'limits', Object.fromEntries(limits));
}

/** The pod-level resources of a Pod's spec, or undefined if they have neither requests nor limits. */
function statedIn(spec: unknown): ResourceRequirements | undefined {
  const resources = dig(spec, 'resources') as ResourceRequirements | undefined;
  return isEmpty(resources?.limits) && isEmpty(resources?.requests) ? undefined : resources;
}

/**
 * Whether live holds exactly the pod-level resources that a 1.37 create gives the manifest. The totals are those of
 * live's containers, since the server adds them up after admission.
 */
function isCreatedFromManifest({ desired, live }: RuleContext): boolean {
  const [stated, stored] = [statedIn(desired.spec), statedIn(live?.spec)];
  if (!stated || !stored) return false;
  const created = asCreated(stated, live!.spec as unknown as PodSpec);
  return SIDES.every((side) =>
    Object.keys({ ...created[side], ...stored[side] }).every(
      (name) => compareAmounts(created[side]?.[name], stored[side]?.[name]) === 0,
    ),
  );
}

export const podResources = builtInRule({
  id: 'pod-resources',
  description:
    "A pod-level request defaults to the containers' total, or else to the limit. From 1.37 a pod-level limit defaults to their total.",
  source:
    'pkg/apis/core/v1/defaults.go, defaultPodRequests; from 1.37 pkg/api/pod/util.go, DefaultPodLevelResources',
  clauses: [
    clause<PodSpec>({
      on: kind('Pod', '.spec'),
      rewrite(spec, { live, predicting, since }) {
        const stated = statedIn(spec);
        // From 1.37 a create fills them in after admission instead.
        if (!stated || (predicting && !live && since('1.37'))) return spec;
        const resources = withRequests(stated, spec, false);
        return resources === stated ? spec : { ...spec, resources };
      },
    }),
    clause<Pod>({
      on: kind('Pod'),
      prepare(pod, { live, since }) {
        const stated = !live && since('1.37') && statedIn(pod.spec);
        return stated ? withMember(pod, ['spec', 'resources'], asCreated(stated, pod.spec!)) : pod;
      },
    }),
    // Only the live object can show that its Pod was created by 1.37 or later.
    ...unlessWrittenByUser(
      'Pod',
      'created',
      SIDES.flatMap((side) => ['cpu', 'memory'].map((name) => ['spec', 'resources', side, name])),
      (context) => context.since('1.37') && isCreatedFromManifest(context),
    ),
  ],
});
