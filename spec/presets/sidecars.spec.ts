import { istioSidecar, linkerdSidecar } from 'kube-drift/rules';
import { describe, expect, it } from 'vitest';
import { container, ISTIO, LINKERD, POD, volume } from './meshed-pods.js';
import { deployment, edited, hidesNothing, sifted } from './objects.js';

describe.each([
  {
    rule: istioSidecar,
    live: ISTIO,
    proxy: 'istio-proxy',
    record: 'sidecar.istio.io/status',
    off: { 'sidecar.istio.io/inject': 'false' },
  },
  {
    rule: linkerdSidecar,
    live: LINKERD,
    proxy: 'linkerd-proxy',
    record: 'linkerd.io/proxy-version',
    off: { 'linkerd.io/inject': 'disabled' },
  },
])('$proxy', ({ rule, live, proxy, record, off }) => {
  it('is no drift, as a container or a native sidecar', () => {
    const native = edited(live, ({ spec }) => {
      spec.initContainers.push(spec.containers.find(({ name }) => name === proxy));
      spec.containers = spec.containers.filter(({ name }) => name !== proxy);
    });
    expect(sifted(rule, POD, live).ignored).toContain(`.spec.containers[name="${proxy}"]`);
    for (const mode of ['strict', 'owned'])
      for (const pod of [live, native]) expect(sifted(rule, POD, pod, mode).changes).toEqual([]);
  });

  it('hides no other container, volume, label or image', () => {
    const tampered = edited(live, ({ metadata, spec }) => {
      metadata.labels.extra = 'x';
      spec.containers.find(({ name }) => name === 'app').image = 'web:2';
      spec.containers.push(container(`${proxy}-2`));
      spec.initContainers.push(container('setup'));
      spec.volumes.push(volume('host'));
    });
    expect(sifted(rule, POD, tampered).changes).toEqual([
      '.metadata.labels.extra',
      '.spec.containers[name="app"].image',
      `.spec.containers[name="${proxy}-2"]`,
      '.spec.initContainers[name="setup"]',
      '.spec.volumes[name="host"]',
    ]);
  });

  it('compares a proxy that the manifest states', () => {
    const stated = edited(
      live,
      ({ spec }) => (spec.containers.find(({ name }) => name === proxy).image = 'mesh:2'),
    );
    expect(sifted(rule, stated, live).changes).toEqual([`.spec.containers[name="${proxy}"].image`]);
  });

  it("hides nothing without the injector's record, or where the manifest opts out", () => {
    expect(
      hidesNothing(
        rule,
        POD,
        edited(live, ({ metadata }) => delete metadata.annotations[record]),
      ),
    ).toBe(true);
    expect(
      hidesNothing(
        rule,
        edited(POD, ({ metadata }) => Object.assign(metadata.annotations, off)),
        live,
      ),
    ).toBe(true);
  });

  it('hides nothing in a template', () => {
    const around = ({ metadata: { labels, annotations }, spec }) =>
      deployment({
        metadata: { annotations },
        spec: { template: { metadata: { labels, annotations }, spec } },
      });
    expect(hidesNothing(rule, around(POD), around(live))).toBe(true);
  });
});

describe('istioSidecar', () => {
  it.each([
    ['livenessProbe.httpGet.path', ({ livenessProbe }) => (livenessProbe.httpGet.path = '/other')],
    ['livenessProbe.httpGet.port', ({ livenessProbe }) => (livenessProbe.httpGet.port = 9)],
    ['livenessProbe.periodSeconds', ({ livenessProbe }) => (livenessProbe.periodSeconds = 1)],
    ['readinessProbe.tcpSocket', ({ readinessProbe }) => (readinessProbe.tcpSocket.port = 9)],
  ])('shows a new %s behind the proxy', (field, change) => {
    const manifest = edited(POD, ({ spec }) => change(spec.containers[0]));
    expect(sifted(istioSidecar, manifest, ISTIO).changes).toContain(`.spec.containers[name="app"].${field}`);
  });

  it.each([
    ['prometheus.io/port', '9091', '15020'],
    ['traffic.sidecar.istio.io/excludeInboundPorts', undefined, '8080,15020'],
  ])('shows %s with %j in the manifest and %j live', (key, stated, held) => {
    const annotated = (pod, value) => edited(pod, ({ metadata }) => (metadata.annotations[key] = value));
    expect(sifted(istioSidecar, annotated(POD, stated), annotated(ISTIO, held)).changes).toEqual([
      `.metadata.annotations.${key}`,
    ]);
  });

  it.each(['{', 'null', '[]'])('hides nothing for the record %s', (text) => {
    const live = edited(ISTIO, ({ metadata }) => (metadata.annotations['sidecar.istio.io/status'] = text));
    expect(hidesNothing(istioSidecar, POD, live)).toBe(true);
  });
});

it('linkerdSidecar shows a debug container that the manifest did not ask for', () => {
  const live = edited(LINKERD, ({ spec }) => spec.containers.push(container('linkerd-debug')));
  const asking = (pod) =>
    edited(pod, ({ metadata }) => (metadata.annotations['config.linkerd.io/enable-debug-sidecar'] = 'true'));
  expect(sifted(linkerdSidecar, POD, live).changes).toEqual(['.spec.containers[name="linkerd-debug"]']);
  expect(sifted(linkerdSidecar, asking(POD), asking(live)).changes).toEqual([]);
});

/** The Pod with entries in which we own its own container, and a person owns the images of the named ones. */
function withOwners(pod, ...names) {
  const entry = (manager, name) => ({
    manager,
    operation: 'Update',
    apiVersion: 'v1',
    fieldsV1: { 'f:spec': { 'f:containers': { [`k:{"name":"${name}"}`]: { 'f:image': {} } } } },
  });
  const managedFields = [entry('ours', 'app'), ...names.map((name) => entry('person', name))];
  return { ...pod, metadata: { ...pod.metadata, managedFields } };
}

it.each([
  { rule: istioSidecar, live: ISTIO, proxy: 'istio-proxy' },
  { rule: linkerdSidecar, live: LINKERD, proxy: 'linkerd-proxy' },
])(
  'with managedFields, any addition beside $proxy is excused, and an edit of it is not',
  ({ rule, live, proxy }) => {
    const custom = edited(live, ({ spec }) => spec.volumes.push(volume('from-a-custom-template')));
    expect(sifted(rule, POD, withOwners(custom)).changes).toEqual([]);
    expect(sifted(rule, POD, withOwners(custom, proxy)).changes).toEqual([
      `.spec.containers[name="${proxy}"]`,
    ]);
  },
);

it('istioSidecar excuses a redirected hook only while it passes on what the manifest states', () => {
  const hooked = (pod, path, port) =>
    edited(pod, ({ spec }) => (spec.containers[0].lifecycle = { preStop: { httpGet: { path, port } } }));
  const url = '/app-lifecycle/app/prestopz';
  const live = edited(hooked(ISTIO, url, 15020), ({ spec }) => {
    const [probers] = spec.containers[1].env;
    probers.value = JSON.stringify({
      ...JSON.parse(probers.value),
      [url]: { httpGet: { path: '/stop', port: 8080 } },
    });
  });
  expect(sifted(istioSidecar, hooked(POD, '/stop', 8080), live).changes).toEqual([]);
  expect(sifted(istioSidecar, hooked(POD, '/halt', 8080), live).changes).not.toEqual([]);
});

it('istioSidecar excuses a stated proxy only while its record of the overrides equals the manifest', () => {
  const overriding = (cpu) => ({ name: 'istio-proxy', image: 'auto', resources: { limits: { cpu } } });
  const stating = (cpu) => edited(POD, ({ spec }) => spec.containers.push(overriding(cpu)));
  const live = edited(ISTIO, ({ metadata, spec }) => {
    spec.initContainers.push(spec.containers.pop());
    const initContainers = [{ ...overriding('500m'), image: undefined }];
    metadata.annotations['proxy.istio.io/overrides'] = JSON.stringify({ initContainers });
  });
  expect(sifted(istioSidecar, stating(0.5), live).changes).toEqual([]);
  expect(sifted(istioSidecar, stating(1), live).changes).toContain('.spec.containers[name="istio-proxy"]');
});
