import {
  clause,
  builtInRule,
  dig,
  isEmpty,
  type Clause,
  type Cluster,
  type Json,
  type JsonObject,
  type Maybe,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { unlessWrittenByUser, wasAdmitted } from '../shared/authorship.js';
import { isCreate, keptFromPlugin, pluginStep } from '../shared/cluster.js';
import { annotation, kind } from '../shared/targets.js';

export const OLD_CLASS = annotation('volume.beta.kubernetes.io/storage-class');

/** A kind that gets a default class, and where to find that class. */
interface Classed {
  readonly name: string;
  readonly field: string;
  readonly reason: 'created' | 'restored';
  /** The deprecated annotation that names a class. An object that has it gets no default class. */
  readonly oldAnnotation: string[];
  readonly classKind: string;
  /** A class is a default one if any of these annotations is `true`. */
  readonly marks: string[];
}

const CLASSED: Classed[] = [
  {
    name: 'PersistentVolumeClaim',
    field: 'storageClassName',
    reason: 'created',
    oldAnnotation: OLD_CLASS,
    classKind: 'storage.k8s.io/StorageClass',
    marks: [
      'storageclass.kubernetes.io/is-default-class',
      'storageclass.beta.kubernetes.io/is-default-class',
    ],
  },
  {
    name: 'networking.k8s.io/Ingress',
    field: 'ingressClassName',
    reason: 'restored',
    oldAnnotation: annotation('kubernetes.io/ingress.class'),
    classKind: 'networking.k8s.io/IngressClass',
    marks: ['ingressclass.kubernetes.io/is-default-class'],
  },
];

const nameOf = (object: JsonObject | undefined): Maybe => dig(object, 'metadata', 'name');

/**
 * Returns the newest default class, and breaks a tie by name. A class without a creation time has yet to be created, so
 * it counts as the newest.
 */
function defaultIn(cluster: Cluster, { classKind, marks }: Classed): JsonObject | undefined {
  const createdAt = (object: JsonObject): string =>
    (dig(object, 'metadata', 'creationTimestamp') as string | undefined) ?? '~';
  const defaults = cluster
    .list(classKind)
    .filter((object) => marks.some((mark) => dig(object, ...annotation(mark)) === 'true'));
  return defaults.reduce(
    (newest, object) => (createdAt(object) > createdAt(newest!) ? object : newest),
    defaults[0],
  );
}

function clausesFor(classed: Classed): Clause<Json>[] {
  const { name, field, reason, oldAnnotation, classKind } = classed;
  // A controller may assign a claim's class after the last write, so the class is guessed even with `lastStored`.
  const mayGetDefault = (context: RuleContext): boolean =>
    dig(context.desired, ...oldAnnotation) === undefined && wasAdmitted(context) && !context.isLastWrite;
  // `managedFields` is preferred to the cluster's classes, because it also recognizes an earlier default class.
  const goesByCluster = ({ cluster, live }: RuleContext): boolean =>
    cluster?.knows(classKind) === true && isEmpty(dig(live, 'metadata', 'managedFields'));
  return [
    ...keptFromPlugin(
      unlessWrittenByUser(
        name,
        reason,
        [['spec', field]],
        (context) => mayGetDefault(context) && !goesByCluster(context),
      ),
    ),
    {
      on: kind(name, `.spec.${field}`),
      keep: {
        reason,
        if: (live, context) =>
          goesByCluster(context) &&
          mayGetDefault(context) &&
          live === nameOf(defaultIn(context.cluster!, classed)),
      },
    },
    clause<{ spec: JsonObject }>({
      on: kind(name),
      admit: {
        reads: [classKind],
        isPlugin: true,
        fromCluster(cluster, context) {
          const found = isCreate(context) ? defaultIn(cluster, classed) : undefined;
          if (!found) return [];
          return [
            pluginStep(found, 'is the default class', (draft, object) => {
              if (dig(object, ...oldAnnotation) === undefined) draft.spec[field] ??= nameOf(found)!;
            }),
          ];
        },
      },
    }),
  ];
}

export const defaultClass = builtInRule({
  id: 'default-class',
  description: "A claim or Ingress without a class gets the cluster's default one.",
  source:
    'plugin/pkg/admission/storage/storageclass/setdefault/admission.go and plugin/pkg/admission/network/defaultingressclass/admission.go',
  clauses: CLASSED.flatMap(clausesFor),
});
