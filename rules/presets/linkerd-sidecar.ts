import {
  defineRule,
  dig,
  isObject,
  type IgnoreContext,
  type JsonObject,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { annotation, kind } from '../shared/targets.js';
import { ANY, CONTAINER_LISTS, namedItems, unstatedItems, unstatedMetadata, type Marks } from './unstated.js';

const VERSION = 'linkerd.io/proxy-version';
const INJECT = 'linkerd.io/inject';
const DEBUG = 'config.linkerd.io/enable-debug-sidecar';

// `managedFields` reveals everything that the injector added. These lists are for a Pod that was fetched without it.
const CONTAINERS = ['linkerd-proxy', 'linkerd-init', 'linkerd-network-validator'];
const VOLUMES = [
  'linkerd-proxy-init-xtables-lock',
  'linkerd-identity-end-entity',
  'linkerd-identity-token',
  'linkerd-podinfo',
];
const LABEL = /^linkerd\.io\/(?:control-plane-ns|workload-ns|proxy-.+)$/;
const ANNOTATIONS: Marks = {
  [VERSION]: ANY,
  // Copied from the namespace.
  [INJECT]: 'enabled',
  'linkerd.io/created-by': ANY,
  'linkerd.io/identity-mode': 'default',
  'linkerd.io/trust-root-sha256': ANY,
  'viz.linkerd.io/tap-enabled': 'true',
};

/** The injector copies these annotations from the namespace, unless the object states them. */
const INHERITED = /^(?:config\.(?:alpha\.)?linkerd\.io\/|linkerd\.io\/inject$)/;
const OPAQUE_PORTS = 'config.linkerd.io/opaque-ports';
/** The default of `proxy.opaquePorts` in Linkerd's chart. */
const OPAQUE: unknown[] = [25, 587, 3306, 4444, 5432, 6379, 9300, 11211];

/** The settings that the object takes from its Namespace, if `cluster` has that. */
function inherited({ cluster, resource }: RuleContext): Marks {
  const namespace = cluster?.get('/Namespace', resource.namespace ?? '');
  const annotations = Object.entries((dig(namespace, 'metadata', 'annotations') ?? {}) as Marks);
  return Object.fromEntries(annotations.filter(([key]) => INHERITED.test(key)));
}

/** Those ports of a Pod or Service that are opaque by default. See `CreateOpaquePortsPatch` in `pkg/inject/inject.go`. */
function opaquePorts(live: unknown): string {
  const portsOf = (owner: unknown): JsonObject[] => [dig(owner, 'ports')].flat().filter(isObject);
  const containers = ['initContainers', 'containers'].flatMap((list) => [
    ...namedItems(live, 'spec', list).values(),
  ]);
  return [dig(live, 'spec'), ...containers]
    .flatMap(portsOf)
    .filter(({ containerPort, targetPort, port }) => OPAQUE.includes(containerPort ?? targetPort ?? port))
    .map(({ containerPort, port }) => (containerPort ?? port) as number)
    .join(',');
}

function addedToPod(context: IgnoreContext): string[] {
  const { desired, live } = context;
  if (!dig(live, ...annotation(VERSION)) || dig(desired, ...annotation(INJECT)) === 'disabled') return [];
  const settings = inherited(context);
  const debugs = String(dig(desired, ...annotation(DEBUG)) ?? settings[DEBUG]) === 'true';
  const labels = Object.keys(dig(live, 'metadata', 'labels') ?? {}).filter((key) => LABEL.test(key));
  return [
    ...context.unownedAdditions(),
    ...unstatedItems(context, CONTAINER_LISTS, debugs ? [...CONTAINERS, 'linkerd-debug'] : CONTAINERS),
    ...unstatedItems(context, ['volumes'], VOLUMES),
    ...unstatedMetadata(context, Object.fromEntries(labels.map((key) => [key, ANY])), {
      ...ANNOTATIONS,
      ...settings,
    }),
  ];
}

export const linkerdSidecar = defineRule({
  id: 'linkerd-sidecar',
  description:
    'Linkerd adds its proxy to a Pod, under fixed names, and notes the opaque ports of Pods and Services.',
  source: 'linkerd/linkerd2, charts/patch/templates/patch.json',
  clauses: [
    { on: kind('Pod'), ignore: addedToPod },
    {
      // The injector does this even where it adds no proxy.
      on: kind(['Pod', 'Service']),
      ignore(context) {
        const ports = inherited(context)[OPAQUE_PORTS] ?? opaquePorts(context.live);
        return ports ? unstatedMetadata(context, {}, { [OPAQUE_PORTS]: ports }) : [];
      },
    },
  ],
});
