import type { Service, ServicePort, ServiceSpec } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  dig,
  isUnknown,
  omit,
  sameJson,
  UNKNOWN,
  withMember,
  type RuleContext,
} from '../../src/rule-api/index.js';
import {
  familyPolicyOf,
  hasClusterIP,
  hasHealthCheck,
  isBalanced,
  isBareHeadless,
  isReachedFromOutside,
  mayHaveNodePorts,
  withSecondFamily,
} from '../shared/services.js';
import { kind } from '../shared/targets.js';

const CARRIED = ['clusterIP', 'clusterIPs', 'ipFamilies', 'healthCheckNodePort'];

/**
 * Whether the manifest keeps the live `clusterIP`. Changing it requires a new Service, which has no `ipFamilyPolicy` to
 * carry over.
 */
function keepsAddress(_: unknown, { desired, live }: RuleContext): boolean {
  const stated = (desired.spec as ServiceSpec | undefined)?.clusterIP;
  const held = (live?.spec as ServiceSpec | undefined)?.clusterIP;
  return !stated || !held || stated === held || isUnknown(stated) || isUnknown(held);
}

/**
 * Each row holds a test, and the fields that apply to a Service which passes it. When a change of type makes them
 * inapplicable, the server drops them, unless the same write changes them.
 */
const APPLIES: [test: (spec: ServiceSpec) => boolean, fields: (keyof ServiceSpec)[]][] = [
  [hasClusterIP, ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy']],
  [hasHealthCheck, ['healthCheckNodePort']],
  [isBalanced, ['allocateLoadBalancerNodePorts', 'loadBalancerClass']],
  [isReachedFromOutside, ['externalTrafficPolicy']],
];

const getsNodePorts = (spec: ServiceSpec): boolean =>
  mayHaveNodePorts(spec) && spec.allocateLoadBalancerNodePorts !== false;

function mapPorts(spec: ServiceSpec, change: (port: ServicePort) => ServicePort): ServiceSpec {
  const ports = spec.ports?.map(change);
  return ports?.some((port, index) => port !== spec.ports![index]) ? { ...spec, ports } : spec;
}

/** Node ports are carried over by port name, unless the write gives the number to another port. */
function withNodePorts(spec: ServiceSpec, old: ServiceSpec, context: RuleContext): ServiceSpec {
  if (!mayHaveNodePorts(old) || isUnknown(spec.ports)) return spec;
  if (mayHaveNodePorts(spec) && spec.ports === old.ports) return spec;
  const held = new Map(old.ports?.map((port) => [port.name, port.nodePort]));
  const stated = new Set(
    spec.ports?.map((port) => port.nodePort).filter((number) => number && !isUnknown(number)),
  );
  if (!mayHaveNodePorts(spec)) {
    const before = new Set(old.ports?.map((port) => port.nodePort));
    return [...stated].every((number) => before.has(number))
      ? mapPorts(spec, (port) => withMember(port, ['nodePort'], undefined))
      : spec;
  }
  if (!(getsNodePorts(old) && getsNodePorts(spec)) && context.since('1.30')) return spec;
  return mapPorts(spec, (port) => {
    const nodePort = held.get(port.name);
    // When `lastStored` is replayed, a node port that two ports share was allocated, and not set by admission.
    const isTaken = stated.has(nodePort) && !context.isLastWrite;
    return port.nodePort || !nodePort || isTaken || isUnknown(port) ? port : { ...port, nodePort };
  });
}

/** An update cannot change a Service to or from headless, so such a manifest is treated as a new Service. */
function anewIfNeeded(spec: ServiceSpec, old: ServiceSpec, { desired }: RuleContext): ServiceSpec {
  if (spec.clusterIP !== 'None' && old.clusterIP !== 'None') return spec;
  // A Service with node ports cannot be headless, so it cannot keep `clusterIP: None`.
  const fresh =
    spec.clusterIP === 'None' && mayHaveNodePorts(spec) ? omit(spec, 'clusterIP', 'clusterIPs') : spec;
  const isNew = fresh.clusterIP !== old.clusterIP && hasClusterIP(old) && hasClusterIP(fresh);
  return isNew && !dig(desired, 'spec', 'ipFamilyPolicy')
    ? { ...fresh, ipFamilyPolicy: familyPolicyOf(fresh) }
    : fresh;
}

function carriedOver(written: ServiceSpec, old: ServiceSpec, context: RuleContext): ServiceSpec {
  if (isUnknown(written.type)) return written;
  const stated = withSecondFamily(anewIfNeeded(written, old, context), old);
  let spec = withNodePorts(stated, old, context);
  const isUnchanged = (field: keyof ServiceSpec): boolean => sameJson(stated[field], old[field]);
  for (const [applies, fields] of APPLIES) {
    if (applies(old) && !applies(spec)) spec = omit(spec, ...fields.filter(isUnchanged));
  }
  if (spec.clusterIP && !isUnchanged('clusterIP') && isUnchanged('clusterIPs'))
    spec = { ...spec, clusterIPs: [spec.clusterIP] };
  if (spec.ipFamilyPolicy === 'SingleStack' && !isUnchanged('ipFamilyPolicy')) {
    for (const field of ['clusterIPs', 'ipFamilies'] as const) {
      const list = spec[field];
      if (Array.isArray(list) && list.length > 1 && isUnchanged(field))
        spec = { ...spec, [field]: list.slice(0, 1) };
    }
  }
  return getsOtherFamily(spec) ? { ...spec, ipFamilies: familiesOf(spec) } : spec;
}

const getsOtherFamily = (spec: ServiceSpec): boolean =>
  spec.ipFamilies?.length === 1 && spec.ipFamilyPolicy !== 'SingleStack' && isBareHeadless(spec);

function familiesOf(spec: ServiceSpec): string[] {
  const { ipFamilies, ipFamilyPolicy, clusterIPs } = spec;
  const isSingle = ipFamilyPolicy === 'SingleStack';
  if (getsOtherFamily(spec)) return [...ipFamilies!, ipFamilies![0] === 'IPv4' ? 'IPv6' : 'IPv4'];
  if (ipFamilies) return ipFamilies;
  const isSettled =
    Array.isArray(clusterIPs) &&
    !isUnknown(clusterIPs[0]) &&
    clusterIPs[0] !== 'None' &&
    (isSingle || clusterIPs.length > 1);
  return isSettled ? clusterIPs.map((ip) => (ip.includes(':') ? 'IPv6' : 'IPv4')) : UNKNOWN;
}

function allocated(stated: ServiceSpec): ServiceSpec {
  const isOpen = isUnknown(stated.type);
  let spec = stated;
  if (hasClusterIP(spec)) {
    spec = {
      ...spec,
      clusterIP: spec.clusterIP ?? UNKNOWN,
      ipFamilyPolicy: spec.ipFamilyPolicy ?? (isOpen ? UNKNOWN : familyPolicyOf(spec)),
    };
    const hasOne = spec.ipFamilyPolicy === 'SingleStack' || spec.clusterIP === 'None';
    spec.clusterIPs ??= hasOne ? [spec.clusterIP!] : UNKNOWN;
    spec.ipFamilies = familiesOf(spec);
  }
  if (isOpen || hasHealthCheck(spec) || (isBalanced(spec) && isUnknown(spec.externalTrafficPolicy)))
    spec = { healthCheckNodePort: UNKNOWN, ...spec };
  if (!(isOpen || getsNodePorts(spec)) || isUnknown(spec.ports)) return spec;
  return mapPorts(spec, (port) => (port.nodePort || isUnknown(port) ? port : { ...port, nodePort: UNKNOWN }));
}

function withSpec(service: Service, change: (spec: ServiceSpec) => ServiceSpec): Service {
  const spec = typeof service.spec === 'object' ? change(service.spec) : service.spec;
  return spec === service.spec ? service : { ...service, spec };
}

export const serviceAllocation = builtInRule({
  id: 'service-allocation',
  description:
    "The server allocates a Service's IPs and node ports, keeps them if an update omits them, and drops those that a new type lacks.",
  source: 'pkg/registry/core/service/storage/alloc.go and pkg/registry/core/service/strategy.go',
  clauses: [
    { on: kind('Service', ...CARRIED.map((field) => `.spec.${field}`)), keep: 'unstated' },
    { on: kind('Service', '.spec.ipFamilyPolicy'), keep: { reason: 'unstated', if: keepsAddress } },
    clause<Service>({
      on: kind('Service'),
      prepare: (service, context) =>
        withSpec(service, (stated) => {
          const spec = context.live
            ? carriedOver(stated, (context.live as Service).spec ?? {}, context)
            : stated;
          return context.predicting ? allocated(spec) : spec;
        }),
    }),
  ],
});
