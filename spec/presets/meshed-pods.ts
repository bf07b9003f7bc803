// A Pod, and that Pod as each mesh's injector leaves it.
import { edited } from './objects.js';

export const POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web', labels: { app: 'web' }, annotations: { 'prometheus.io/port': '9090' } },
  spec: {
    containers: [
      {
        name: 'app',
        image: 'web:1',
        ports: [{ name: 'http', containerPort: 8080 }],
        livenessProbe: { httpGet: { path: '/health', port: 'http' } },
        readinessProbe: { tcpSocket: { port: 8080 } },
      },
    ],
  },
};
export const container = (name, more = {}) => ({ name, image: 'mesh:1', ...more });
export const volume = (name) => ({ name, emptyDir: {} });
export const json = (name, value) => ({ name, value: JSON.stringify(value) });

export const ISTIO = edited(POD, ({ metadata, spec }) => {
  Object.assign(metadata.labels, {
    'security.istio.io/tlsMode': 'istio',
    'service.istio.io/canonical-name': 'web',
  });
  Object.assign(metadata.annotations, {
    'sidecar.istio.io/status': JSON.stringify({
      initContainers: ['istio-init'],
      containers: ['istio-proxy'],
      volumes: ['istio-envoy'],
      imagePullSecrets: null,
    }),
    'kubectl.kubernetes.io/default-container': 'app',
    'prometheus.io/port': '15020',
    'prometheus.io/path': '/stats/prometheus',
    'prometheus.io/scrape': 'true',
  });
  spec.containers[0].livenessProbe = { httpGet: { path: '/app-health/app/livez', port: 15020 } };
  spec.containers[0].readinessProbe = { httpGet: { path: '/app-health/app/readyz', port: 15020 } };
  const env = [
    json('ISTIO_KUBE_APP_PROBERS', {
      '/app-health/app/livez': {
        httpGet: { path: '/health', port: 8080, scheme: 'HTTP' },
        timeoutSeconds: 1,
      },
      '/app-health/app/readyz': { tcpSocket: { port: 8080 }, timeoutSeconds: 1 },
    }),
    json('ISTIO_PROMETHEUS_ANNOTATIONS', { scrape: '', path: '', port: '9090' }),
  ];
  spec.containers.push(container('istio-proxy', { env }));
  spec.initContainers = [container('istio-init')];
  spec.volumes = [volume('istio-envoy')];
});

export const LINKERD = edited(POD, ({ metadata, spec }) => {
  Object.assign(metadata.labels, {
    'linkerd.io/control-plane-ns': 'linkerd',
    'linkerd.io/workload-ns': 'shop',
  });
  Object.assign(metadata.annotations, {
    'linkerd.io/proxy-version': 'edge-25.1.1',
    'linkerd.io/inject': 'enabled',
  });
  spec.containers.unshift(container('linkerd-proxy'));
  spec.initContainers = [container('linkerd-init')];
  spec.volumes = [volume('linkerd-identity-end-entity'), volume('linkerd-proxy-init-xtables-lock')];
});
