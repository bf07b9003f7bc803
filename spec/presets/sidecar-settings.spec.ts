// What the injectors make of the settings of a Pod and of its namespace.
import { createEngine } from 'kube-drift';
import { istioSidecar, linkerdSidecar } from 'kube-drift/rules';
import { describe, expect, it } from 'vitest';
import { container, ISTIO, json, LINKERD, POD } from './meshed-pods.js';
import { edited, fields, sifted } from './objects.js';

const annotated = (object, annotations) =>
  edited(object, ({ metadata }) => (metadata.annotations = { ...metadata.annotations, ...annotations }));

describe('istioSidecar', () => {
  const drift = (desired, live) => sifted(istioSidecar, desired, live).changes;
  const NETWORKS = 'k8s.v1.cni.cncf.io/networks';
  const EXCLUDED = 'traffic.sidecar.istio.io/excludeInboundPorts';

  it.each([
    [NETWORKS, undefined, 'default/istio-cni', 'storage'],
    [NETWORKS, 'storage', 'storage, default/istio-cni', 'backup'],
    [NETWORKS, 'storage,backup', 'storage,backup, istio-cni', 'storage'],
    [NETWORKS, '[{"name":"a"}]', '[{"name":"a"}, {"name": "istio-cni", "namespace": "default"}]', undefined],
    [EXCLUDED, undefined, '15020', '80'],
    [EXCLUDED, '80, 443', '80,443,15020', '80'],
  ])('%s of %j is stored as %j, and %j is not', (key, stated, held, other) => {
    const live = annotated(ISTIO, { [key]: held });
    expect(drift(annotated(POD, { [key]: stated }), live)).toEqual([]);
    expect(drift(annotated(POD, { [key]: other }), live)).toEqual([`.metadata.annotations.${key}`]);
  });

  it('follows scrape targets and other spellings into the proxy', () => {
    const TARGETS = 'prometheus.istio.io/scrape-targets';
    const stating = (annotations) => edited(POD, ({ metadata }) => (metadata.annotations = annotations));
    const targets = [
      { port: '9090', path: '/metrics' },
      { port: '9100', path: '/node' },
    ];
    const live = edited(ISTIO, ({ spec }) => {
      spec.containers[1].env[1] = json('ISTIO_PROMETHEUS_ANNOTATIONS', {
        scrape: '',
        ...targets[0],
        targets,
      });
    });
    expect(drift(stating({ [TARGETS]: '9090, 9100:/node' }), live)).toEqual([]);
    expect(drift(stating({ [TARGETS]: '9090, 9100:/host' }), live)).toEqual([
      `.metadata.annotations.${TARGETS}`,
    ]);
    expect(drift(stating({ prometheus_io_port: '9090' }), ISTIO)).toEqual([]);
    expect(drift(stating({ prometheus_io_port: '9091' }), ISTIO)).toContain(
      '.metadata.annotations.prometheus_io_port',
    );
  });

  it.each([
    { stated: 5000, held: 5999, isDrift: false },
    { stated: 5001, held: 5999, isDrift: true },
    { stated: 5000, held: 1337, isDrift: true },
  ])(
    "drops a proxy's user only if it is the application's, and only on OpenShift: %j",
    ({ stated, held, isDrift }) => {
      const running = (pod, runAsUser, more = {}) =>
        edited(pod, ({ spec: { containers } }) => {
          containers[0].securityContext = { runAsUser: 5000 };
          containers[1] = container('istio-proxy', {
            ...containers[1],
            ...more,
            securityContext: { runAsUser },
          });
        });
      const overrides = JSON.stringify({ containers: [{ name: 'istio-proxy', securityContext: {} }] });
      const live = annotated(running(ISTIO, held), { 'proxy.istio.io/overrides': overrides });
      expect(drift(running(POD, stated, { image: 'auto' }), live).length > 0).toBe(isDrift);
    },
  );

  const sysctls = [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }];
  it.each([
    ['gateway, spire', edited(ISTIO, ({ spec }) => (spec.securityContext = { sysctls }))],
    ['grpc-agent', annotated(ISTIO, { 'sidecar.istio.io/rewriteAppHTTPProbers': 'false' })],
  ])('excuses what the template %s adds only where the manifest names it', (templates, live) => {
    const naming = (pod) => annotated(pod, { 'inject.istio.io/templates': templates });
    expect(drift(naming(POD), naming(live))).toEqual([]);
    expect(drift(POD, live)).toHaveLength(1);
  });
});

describe('linkerdSidecar', () => {
  const OPAQUE = 'config.linkerd.io/opaque-ports';
  const ports = [
    { name: 'a', port: 6379 },
    { name: 'b', port: 3306, targetPort: 80 },
    { name: 'c', port: 81, targetPort: 5432 },
  ];
  it.each([
    ['6379,81', { apiVersion: 'v1', kind: 'Service', metadata: { name: 'db' }, spec: { ports } }],
    ['5432', edited(POD, ({ spec }) => spec.containers[0].ports.push({ containerPort: 5432 }))],
  ])('excuses the opaque ports %s, and no others', (opaque, desired) => {
    const drift = (value) => sifted(linkerdSidecar, desired, annotated(desired, { [OPAQUE]: value })).changes;
    expect(drift(opaque)).toEqual([]);
    expect(drift(`${opaque},8080`)).toHaveLength(1);
  });

  it('excuses the settings of a Namespace in cluster', () => {
    const settings = {
      'linkerd.io/inject': 'ingress',
      'config.linkerd.io/skip-outbound-ports': '443',
      'config.linkerd.io/enable-debug-sidecar': 'true',
    };
    const metadata = { name: 'shop', annotations: { ...settings, owner: 'a' } };
    const { diff } = createEngine({
      rules: [linkerdSidecar],
      cluster: [{ apiVersion: 'v1', kind: 'Namespace', metadata }],
    });
    const live = edited(annotated(LINKERD, settings), ({ metadata, spec }) => {
      metadata.namespace = 'shop';
      spec.containers.push(container('linkerd-debug'));
    });
    const edits = { 'config.linkerd.io/skip-outbound-ports': '80', owner: 'a' };
    expect(diff(POD, live, 'strict').changes).toEqual([]);
    expect(fields(diff(POD, annotated(live, edits), 'strict').changes)).toEqual(
      Object.keys(edits).map((key) => `.metadata.annotations.${key}`),
    );
  });
});
