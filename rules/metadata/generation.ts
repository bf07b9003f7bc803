import {
  clause,
  builtInRule,
  dig,
  holdsUnknown,
  isObject,
  sameJson,
  UNKNOWN,
  withMember,
  type Clause,
  type Json,
  type JsonObject,
  type PrepareContext,
  type RuleContext,
  type Target,
} from '../../src/rule-api/index.js';
import { V1_BEHAVIOR, V1_METRICS } from '../conversions.js';
import { taintsOf } from '../defaults/devices.js';
import { annotation, kind } from '../shared/targets.js';

const PATH = ['metadata', 'generation'];
const CAPACITY = ['spec', 'storageCapacity'];

const COUNTING = [
  'PodTemplate',
  'ReplicationController',
  ...['DaemonSet', 'ReplicaSet', 'StatefulSet'].map((name) => `apps/${name}`),
  ...['CronJob', 'Job'].map((name) => `batch/${name}`),
  ...['Ingress', 'IngressClass', 'NetworkPolicy'].map((name) => `networking.k8s.io/${name}`),
  'resource.k8s.io/DeviceClass',
  'admissionregistration.k8s.io/*',
  'apiextensions.k8s.io/*',
  'flowcontrol.apiserver.k8s.io/*',
  'policy/PodDisruptionBudget',
];

interface Counting {
  /** Whether a create sets `metadata.generation`. */
  starts?: (context: RuleContext) => boolean;
  /** Whether an update sets `metadata.generation` on an object that has none. */
  startsOnUpdate?: (context: RuleContext) => boolean;
  /** The field of `metadata` whose changes also increment the generation. */
  also?: string;
  /** Whether two objects have the same content, so that the generation stays as it is. */
  same?: (next: JsonObject, live: JsonObject, context: PrepareContext) => boolean;
}

/** In 1.29, changing a CSIDriver's `storageCapacity` does not increment its generation. */
const sameDriver: Counting['same'] = (next, live, context) =>
  context.same(context.since('1.30') ? next : withMember(next, CAPACITY, dig(live, ...CAPACITY)), live);

/**
 * `autoscaling/v1` holds part of the spec in two annotations. Changes to other annotations do not increment the
 * generation.
 */
const sameAutoscaler: Counting['same'] = (next, live, context) =>
  context.same({ spec: next.spec }, { spec: live.spec }) &&
  [V1_METRICS, V1_BEHAVIOR].every((key) => dig(next, ...annotation(key)) === dig(live, ...annotation(key)));

/**
 * The server compares a taint's `timeAdded` before truncating it to seconds, so a manifest with fractional seconds
 * increments the generation on every write.
 */
const sameDevices: Counting['same'] = (next, live, context) =>
  context.same(next, live) &&
  !taintsOf(context.desired).some((taint) =>
    /\.\d*[1-9]/.test(JSON.stringify(dig(taint, 'timeAdded') ?? '')),
  );

const hasAutoscalerGeneration = ({ since }: RuleContext): boolean => since('1.37');

function counting(
  on: Target[],
  { starts = () => true, startsOnUpdate, also, same }: Counting = {},
): Clause<Json> {
  const content = (object: JsonObject): JsonObject => ({
    ...object,
    metadata: also ? withMember({}, [also], dig(object, 'metadata', also)) : {},
  });
  return clause({
    on,
    prepare(next, context) {
      const { live } = context;
      if (!context.predicting || !isObject(next.metadata)) return next;
      if (!live) return starts(context) ? withMember(next, PATH, 1) : next;
      const current = dig(live, ...PATH) ?? (startsOnUpdate?.(context) ? 0 : undefined);
      if (typeof current !== 'number') return next;
      const [is, was] = [content(next), content(live)];
      if (same ? same(is, was, context) : context.same(is, was)) return next;
      return withMember(next, PATH, holdsUnknown(context.desired) ? UNKNOWN : current + 1);
    },
  });
}

export const generation = builtInRule({
  id: 'generation',
  description:
    'For kinds that have a generation, it starts at 1 and increases with each change outside metadata and status.',
  source: 'pkg/registry/*/*/strategy.go, PrepareForUpdate',
  clauses: [
    counting(kind(COUNTING)),
    // The server treats a quantity in a custom resource as plain text, so rewriting `1Gi` as `1024Mi` is a change.
    counting([{ kind: '*', if: ({ source }) => source !== 'bundled' }], {
      same: (next, live) => sameJson(next, live),
    }),
    counting(kind('scheduling.k8s.io/PriorityClass'), { same: () => true }),
    counting(kind(['resource.k8s.io/DeviceTaintRule', 'resource.k8s.io/ResourceSlice']), {
      same: sameDevices,
    }),
    counting(kind('apps/Deployment'), { also: 'annotations' }),
    counting(kind('discovery.k8s.io/EndpointSlice'), { also: 'labels' }),
    counting(kind('Pod'), { starts: (context) => context.since('1.33') }),
    counting(kind('autoscaling/HorizontalPodAutoscaler'), {
      starts: hasAutoscalerGeneration,
      startsOnUpdate: hasAutoscalerGeneration,
      also: 'annotations',
      same: sameAutoscaler,
    }),
    counting(kind('storage.k8s.io/CSIDriver'), {
      starts: () => false,
      startsOnUpdate: () => true,
      same: sameDriver,
    }),
  ],
});
