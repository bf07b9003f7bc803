import { defineRule, dig, sameJson, type Maybe, type RuleContext } from '../../src/rule-api/index.js';
import { annotation, kind, label } from '../shared/targets.js';
import { extendedLists, redirectedMetrics } from './istio-annotations.js';
import { overriddenContainers, parseRecord, redirectedHandlers } from './istio-records.js';
import { ANY, CONTAINER_LISTS, unstatedItems, unstatedMetadata, type Marks } from './unstated.js';

const STATUS = 'sidecar.istio.io/status';
const INJECT = 'sidecar.istio.io/inject';

// `managedFields` reveals everything that the injector added. These lists are for a Pod that was fetched without it.
const LABELS: Marks = {
  'security.istio.io/tlsMode': 'istio',
  'service.istio.io/canonical-name': ANY,
  'service.istio.io/canonical-revision': ANY,
  'topology.istio.io/network': ANY,
};

const ANNOTATIONS: Marks = {
  [STATUS]: ANY,
  'istio.io/rev': ANY,
  'proxy.istio.io/overrides': ANY,
  'kubectl.kubernetes.io/default-container': ANY,
  'kubectl.kubernetes.io/default-logs-container': ANY,
  // For the CNI plugin. Any other value changes which traffic goes through the proxy.
  'sidecar.istio.io/interceptionMode': 'REDIRECT',
  'traffic.sidecar.istio.io/includeInboundPorts': '*',
  'traffic.sidecar.istio.io/includeOutboundIPRanges': '*',
};

const LOW_PORTS = [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }];

/** What Istio's own templates for gateways and gRPC add, if the manifest asks for them. */
function addedByTemplates(context: RuleContext): string[] {
  const { desired, live } = context;
  const named = String(dig(desired, ...annotation('inject.istio.io/templates')) ?? '');
  const templates = named.split(',').map((name) => name.trim());
  if (templates.includes('grpc-agent') || templates.includes('grpc-simple'))
    return unstatedMetadata(context, {}, { 'sidecar.istio.io/rewriteAppHTTPProbers': 'false' });
  const sysctls = (pod: unknown): Maybe => dig(pod, 'spec', 'securityContext', 'sysctls');
  return templates.includes('gateway') && !sysctls(desired) && sameJson(sysctls(live), LOW_PORTS)
    ? ['.spec.securityContext.sysctls']
    : [];
}

export const istioSidecar = defineRule({
  id: 'istio-sidecar',
  description: 'Istio adds its proxy to a Pod, and records what it added and rewrote.',
  source: 'istio/istio, pkg/kube/inject/webhook.go',
  on: kind('Pod'),
  ignore(context) {
    const { desired, live } = context;
    const status = parseRecord(dig(live, ...annotation(STATUS)));
    const wanted = dig(desired, ...label(INJECT)) ?? dig(desired, ...annotation(INJECT));
    if (!status || wanted === 'false') return [];
    const added = (lists: string[]): string[] => {
      const names = lists.flatMap((list) => status[list]).filter((name) => typeof name === 'string');
      return unstatedItems(context, lists, names);
    };
    return [
      ...context.unownedAdditions(),
      ...[CONTAINER_LISTS, ['volumes'], ['imagePullSecrets']].flatMap(added),
      ...unstatedMetadata(context, LABELS, ANNOTATIONS),
      ...overriddenContainers(context),
      ...redirectedHandlers(context),
      ...redirectedMetrics(context),
      ...extendedLists(context),
      ...addedByTemplates(context),
    ];
  },
});
