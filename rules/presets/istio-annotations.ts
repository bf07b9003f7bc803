import { dig, fieldOf, isObject, sameJson, type Maybe, type RuleContext } from '../../src/rule-api/index.js';
import { annotation } from '../shared/targets.js';
import { proxyRecord } from './istio-records.js';

/** The proxy's agent serves the merged metrics here. */
const METRICS = { scrape: 'true', port: '15020', path: '/stats/prometheus' };

/** Parses a list such as `8080:/stats, 9100`. See `ParseScrapeTargets` in `pilot/cmd/pilot-agent/status/server.go`. */
function scrapeTargets(text: string): { port: string; path: string }[] {
  return text
    .split(',')
    .filter((entry) => entry.trim())
    .map((entry) => {
      const [port, ...path] = entry.split(':');
      return { port: port!.trim(), path: path.join(':').trim() || '/metrics' };
    });
}

/**
 * The Prometheus annotations that Istio has pointed at its proxy or removed. One is included only if the value that the
 * proxy uses matches the manifest. See `applyPrometheusMerge` in `pkg/kube/inject/webhook.go`.
 */
export function redirectedMetrics(context: RuleContext): string[] {
  const { desired, live } = context;
  const originals = proxyRecord(context, 'ISTIO_PROMETHEUS_ANNOTATIONS');
  const annotations = dig(desired, 'metadata', 'annotations');
  const keys = isObject(annotations) ? Object.keys(annotations) : [];
  // Like Prometheus, the injector reads any punctuation in a key as an underscore.
  const spellings = (name: string): string[] => keys.filter((key) => key.replace(/\W/g, '_') === name);
  const removed = (key: string): boolean => dig(live, ...annotation(key)) === undefined;

  const targetKeys = spellings('prometheus_istio_io_scrape_targets');
  const targets = targetKeys.flatMap((key) => scrapeTargets(String(dig(annotations, key))));
  const fields = sameJson(targets, originals?.targets) ? targetKeys.filter(removed) : [];
  for (const [name, value] of Object.entries(METRICS)) {
    const stated = spellings(`prometheus_io_${name}`);
    const original = dig(targets[0], name) ?? dig(annotations, stated[0] ?? '') ?? '';
    const key = `prometheus.io/${name}`;
    if (original === (dig(originals, name) ?? '') && dig(live, ...annotation(key)) === value)
      fields.push(key, ...stated.filter(removed));
  }
  return fields.map((key) => fieldOf(...annotation(key)));
}

/** The network of the CNI plugin, as an entry of a plain list and of a JSON one. Older releases name no namespace. */
const CNI_NETWORKS = {
  'default/istio-cni': '{"name": "istio-cni", "namespace": "default"}',
  'istio-cni': '{"name": "istio-cni"}',
};

/** See `appendMultusNetwork` in `pkg/kube/inject/template.go`. */
function withCniNetwork(stated: string): string[] {
  return Object.entries(CNI_NETWORKS).map(([plain, json]) => {
    const end = stated.lastIndexOf(']');
    if (end >= 0) return `${stated.slice(0, end)}, ${json}${stated.slice(end)}`;
    return stated ? `${stated}, ${plain}` : plain;
  });
}

/** See `excludeInboundPort` in `pkg/kube/inject/template.go`. */
function withStatusPort(stated: string, statusPort: string): string[] {
  const ports = stated.split(',').map((port) => port.trim());
  return [[...ports.filter(Boolean), statusPort].join(',')];
}

/** The lists to which the injector has appended its own entry for the CNI plugin, and which are otherwise as stated. */
export function extendedLists({ desired, live }: RuleContext): string[] {
  const stated = (key: string): Maybe => dig(desired, ...annotation(key));
  const statusPort = String(stated('status.sidecar.istio.io/port') ?? METRICS.port);
  return Object.entries({
    'k8s.v1.cni.cncf.io/networks': withCniNetwork,
    'traffic.sidecar.istio.io/excludeInboundPorts': withStatusPort,
  })
    .filter(([key, extend]) =>
      extend(String(stated(key) ?? ''), statusPort).includes(dig(live, ...annotation(key)) as string),
    )
    .map(([key]) => fieldOf(...annotation(key)));
}
