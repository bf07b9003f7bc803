// The answers of 1.35 and 1.36 were recorded from kube-apiserver 1.35.6 and 1.36.2 as MicroShift 4.22.7 and 5.0.0-ec.6 vendor it
// (github.com/openshift/microshift), without any OpenShift configuration. spec/histories/README.md says how to replace them.
import { createEngine, UNKNOWN } from 'kube-drift';
import { describe, expect } from 'vitest';
import { histories } from '../histories/history.js';
import { job, named, pod, podSpec, workload } from '../histories/manifests.js';
import { isImmutableRefusal } from '../oracle/refusals.js';
import { withAt } from '../support/json.js';

/** conda-forge has no server of these releases, so they are recorded only when `KUBE_VERSION` names them. */
function onRelease(release, title, flags, define) {
  const isUnavailable = process.env.RECORD && process.env.KUBE_VERSION !== release;
  describe.skipIf(isUnavailable)(`Kubernetes ${release}${title}`, () =>
    define(histories({ release, flags })),
  );
}

const isImmutable = ({ refused = '' }) => isImmutableRefusal({ message: refused });
const template = (spec) => named('v1', 'PodTemplate', { template: { spec: podSpec({}, spec) } });
const driver = (spec = {}) => named('storage.k8s.io/v1', 'CSIDriver', { spec });
const resource = (version, kind, spec) =>
  named(`resource.k8s.io/${version}`, kind, { metadata: { name: version }, spec });

const BETA_DEVICES = '--runtime-config=resource.k8s.io/v1beta1=true,resource.k8s.io/v1beta2=true';

/** A claim that states each field which 1.35 drops, and 1.34 and 1.36 keep. */
function tolerantClaim(version) {
  const request = { deviceClassName: 'gpu', tolerations: [{ key: 'a', operator: 'Exists' }] };
  const requests = [
    { name: 'a', ...(version === 'v1beta1' ? request : { exactly: request }) },
    { name: 'b', firstAvailable: [{ name: 'a', ...request }] },
  ];
  // A constraint needs one attribute, so 1.35 accepts this one only because it drops the second.
  return (constraint) =>
    resource(version, 'ResourceClaim', { devices: { requests, constraints: [constraint] } });
}

function slice(version, device) {
  const pool = { name: 'a', generation: 1, resourceSliceCount: 1 };
  const devices = [{ name: 'a', ...(version === 'v1beta1' ? { basic: device } : device) }];
  return resource(version, 'ResourceSlice', { driver: 'gpu.example.com', nodeName: 'a', pool, devices });
}

const suspended = job({ suspend: true });
const resized = withAt(suspended, ['spec', 'template', 'spec', 'containers', 0, 'resources'], {
  limits: { cpu: '1' },
});
const moved = withAt(suspended, ['spec', 'template', 'spec', 'nodeSelector'], { disk: 'ssd' });
const startTime = '2030-01-01T00:00:00Z';
const conditions = [{ type: 'Suspended', status: 'True' }];

const restarting = template({ initContainers: [{ name: 'setup', image: 'app:1', restartPolicy: 'Never' }] });

describe('Kubernetes 1.33', () => {
  const history = histories({ release: '1.33' });

  history("1.33 stores a StatefulSet's empty restart policies", async ({ apply }) => {
    const withPolicy = (restartPolicy) => {
      const [containers, initContainers] = ['app', 'setup'].map((name) => [
        { name, image: 'app:1', restartPolicy },
      ]);
      return withAt(workload('StatefulSet'), ['spec', 'template', 'spec'], { containers, initContainers });
    };
    const { containers, initContainers } = (await apply('ours', withPolicy(''))).stored.spec.template.spec;
    expect([containers[0].restartPolicy, initContainers[0].restartPolicy]).toEqual(['', '']);
    await apply('ours', withPolicy(undefined));
  });
});

describe('Kubernetes 1.34', () => {
  const history = histories({ release: '1.34' });

  history("1.34 drops an init container's restart policy unless it is Always", async ({ apply }) => {
    const { stored } = await apply('ours', restarting);
    expect(stored.template.spec.initContainers[0]).not.toHaveProperty('restartPolicy');
  });
});

onRelease('1.35', '', [BETA_DEVICES], (history) => {
  for (const version of ['v1', 'v1beta1']) {
    history(`1.35 drops the tolerations and distinct attribute of a ${version} claim`, async ({ apply }) => {
      const constraint = { matchAttribute: 'example.com/a', distinctAttribute: 'example.com/b' };
      const { stored } = await apply('ours', tolerantClaim(version)(constraint));
      expect(JSON.stringify(stored.spec)).not.toMatch(/tolerations|distinctAttribute/);
    });
  }

  history("1.35 keeps an init container's restart policy", async ({ apply }) => {
    const { stored } = await apply('ours', restarting);
    expect(stored.template.spec.initContainers[0].restartPolicy).toBe('Never');
  });

  history('1.35 drops workloadRef', async ({ apply }) => {
    const { stored } = await apply('ours', template({ workloadRef: { name: 'a', podGroup: 'a' } }));
    expect(stored.template.spec).not.toHaveProperty('workloadRef');
  });

  history("1.35 fills in the status of a CronJob's pod condition", async ({ apply }) => {
    const rules = [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] }];
    const jobTemplate = { spec: job({ podFailurePolicy: { rules } }).spec };
    const manifest = named('batch/v1', 'CronJob', { spec: { schedule: '@daily', jobTemplate } });
    await apply('ours', manifest);
    const { stored } = await apply('ours', manifest);
    expect(stored.spec.jobTemplate.spec.podFailurePolicy.rules[0].onPodConditions[0].status).toBe('True');
  });

  history("1.35 lets only the allocatable count of a node's driver change", async ({ apply }) => {
    const node = (fields) =>
      named('storage.k8s.io/v1', 'CSINode', {
        spec: { drivers: [{ name: 'disk', nodeID: 'a', ...fields }] },
      });
    await apply('ours', node({}));
    for (const count of [1, 2])
      expect((await apply('ours', node({ allocatable: { count } }))).refused).toBeUndefined();
    expect(isImmutable(await apply('ours', node({ allocatable: { count: 3 }, nodeID: 'b' })))).toBe(true);
  });

  history("1.35 gives a Pod its node's zone and region", async ({ create, untouched }) => {
    const labels = { 'topology.kubernetes.io/zone': 'a', 'topology.kubernetes.io/region': 'b' };
    const manifest = pod({ nodeName: 'app', automountServiceAccountToken: false });
    const node = named('v1', 'Node', { metadata: { labels } });
    await create('admin', node);
    await create('ours', manifest);
    const { stored } = await untouched(manifest, ({ spec }) => spec.nodeName);
    expect(stored.metadata.labels).toEqual(labels);
  });

  history('1.35 fixes the template of a suspended Job that has started', async ({ apply, patch }) => {
    await apply('ours', suspended);
    expect(isImmutable(await apply('ours', resized))).toBe(true);
    await patch('controller', suspended, { status: { startTime, conditions } }, 'status');
    expect(isImmutable(await apply('ours', moved))).toBe(true);
  });
});

const BETA_KINDS = [
  `${BETA_DEVICES},certificates.k8s.io/v1beta1=true,storagemigration.k8s.io/v1beta1=true`,
  '--feature-gates=DRADeviceTaintRules=true,PodCertificateRequest=true,StorageVersionMigrator=true',
];

onRelease('1.36', '', BETA_KINDS, (history) => {
  history('1.36 keeps the tolerations and distinct attribute of a claim', async ({ apply }) => {
    const { stored } = await apply('ours', tolerantClaim('v1')({ distinctAttribute: 'example.com/b' }));
    expect(JSON.stringify(stored.spec).match(/tolerations|distinctAttribute/g)).toHaveLength(3);
  });

  history('1.36 drops schedulingGroup', async ({ apply }) => {
    const { stored } = await apply('ours', template({ schedulingGroup: { podGroupName: 'a' } }));
    expect(stored.template.spec).not.toHaveProperty('schedulingGroup');
  });

  history('1.36 drops preventPodSchedulingIfMissing', async ({ apply }) => {
    const { stored } = await apply('ours', driver({ preventPodSchedulingIfMissing: true }));
    expect(stored.spec).not.toHaveProperty('preventPodSchedulingIfMissing');
  });

  for (const version of ['v1', 'v1beta1']) {
    history(
      `1.36 drops the list attributes and resource mappings of a ${version} device`,
      async ({ apply }) => {
        const attributes = { a: { int: 1, ints: [1], bools: [true], strings: ['a'], versions: ['1.0.0'] } };
        const device = { attributes, nodeAllocatableResourceMappings: { cpu: {} } };
        const [stored] = (await apply('ours', slice(version, device))).stored.spec.devices;
        expect(stored.basic ?? stored).toEqual({
          ...(!stored.basic && { name: 'a' }),
          attributes: { a: { int: 1 } },
        });
      },
    );
  }

  history("1.36 lets a suspended Job's template change once its Pods are gone", async ({ apply, patch }) => {
    const withStatus = (status) => patch('controller', suspended, { status }, 'status');
    await apply('ours', suspended);
    expect((await apply('ours', resized)).refused).toBeUndefined();
    await withStatus({ startTime });
    expect(isImmutable(await apply('ours', moved))).toBe(true);
    await withStatus({ conditions, active: 1 });
    expect(isImmutable(await apply('ours', moved))).toBe(true);
    await withStatus({ active: 0 });
    expect((await apply('ours', moved)).refused).toBeUndefined();
    const renamed = withAt(moved, ['spec', 'template', 'metadata'], { name: 'a' });
    expect((await apply('ours', renamed)).refused).toBeUndefined();
  });

  const tainted = (name, ...taints) =>
    withAt(
      slice('v1', { taints: taints.map((taint) => ({ effect: 'None', ...taint })) }),
      ['metadata', 'name'],
      name,
    );

  history(
    '1.36 gives a new taint the present time, not that of the taint in its place',
    async ({ apply }) => {
      await apply('ours', tainted('inserted', ...['a', 'c'].map((key) => ({ key, timeAdded: startTime }))));
      const { stored } = await apply('ours', tainted('inserted', { key: 'a' }, { key: 'b' }, { key: 'c' }));
      expect(stored.spec.devices[0].taints[1].timeAdded).not.toBe(startTime);
    },
  );

  history(
    "1.36 counts a generation for each write of a fraction of a second in a taint's time",
    async ({ apply }) => {
      const manifest = tainted('precise', { key: 'a', timeAdded: '2030-01-01T00:00:00.500Z' });
      await apply('ours', manifest);
      const { stored } = await apply('ours', manifest);
      expect([stored.spec.devices[0].taints[0].timeAdded, stored.metadata.generation]).toEqual([
        startTime,
        2,
      ]);
    },
  );

  history("1.36 restarts the time of a rule's taint when its effect changes", async ({ apply, patch }) => {
    const rule = (taint) =>
      resource('v1beta2', 'DeviceTaintRule', {
        taint: { key: 'a', effect: 'NoSchedule', timeAdded: startTime, ...taint },
      });
    await apply('ours', rule({}));
    const { stored: live } = await apply('ours', rule({ value: 'a' }));
    expect([live.spec.taint.timeAdded, live.metadata.generation]).toEqual([startTime, 2]);

    const evicting = rule({ value: 'a', effect: 'NoExecute' });
    expect((await patch('ours', evicting, evicting)).stored.spec.taint.timeAdded).not.toBe(startTime);
    const predicted = createEngine({ kubernetesVersion: '1.36' }).predict(evicting, live, 'strict');
    expect(predicted.spec.taint.timeAdded).toBe(UNKNOWN);
  });

  history('1.36 fills in and fixes the spec of a PodCertificateRequest', async ({ apply }) => {
    const spec = {
      signerName: 'example.com/a',
      ...{
        podName: 'a',
        podUID: 'a',
        nodeName: 'a',
        nodeUID: 'a',
        serviceAccountName: 'a',
        serviceAccountUID: 'a',
      },
      stubPKCS10Request:
        'MH8wMwIBADAAMCowBQYDK2VwAyEAU99OB9NswOFrgEh3kBnuR1RFB11VT+YZ0MDESLAtJjOgADAFBgMrZXADQQAeZ6R/Ky15bvfVNchzvtp8QrYSs/RdmK2k3WO20h8NiVkz3WIVne6w6Iz/HWPxPggnrEJK7+AFOswMPGHAls8E',
    };
    const request = (fields) =>
      named('certificates.k8s.io/v1beta1', 'PodCertificateRequest', { spec: { ...spec, ...fields } });
    expect((await apply('ours', request({}))).stored.spec.maxExpirationSeconds).toBe(86_400);
    expect(isImmutable(await apply('ours', request({ podName: 'b' })))).toBe(true);
  });

  history('1.36 fixes the spec of a StorageVersionMigration', async ({ apply }) => {
    const migration = (name) =>
      named('storagemigration.k8s.io/v1beta1', 'StorageVersionMigration', {
        spec: { resource: { group: 'apps', resource: name } },
      });
    await apply('ours', migration('deployments'));
    expect(isImmutable(await apply('ours', migration('daemonsets')))).toBe(true);
  });
});

const GATES_OF_37 = [
  '--feature-gates=MaxUnavailableStatefulSet=true,VolumeLimitScaling=true,ClusterTrustBundle=true,ClusterTrustBundleProjection=true,PodCertificateRequest=true',
];

onRelease('1.36', ' with the gates that 1.37 turns on', GATES_OF_37, (history) => {
  const engine = createEngine({ kubernetesVersion: '1.37' });
  const statefulSet = (rollingUpdate) => workload('StatefulSet', { updateStrategy: { rollingUpdate } });
  const sources = [
    { clusterTrustBundle: { name: 'a', path: 'a' } },
    { podCertificate: { signerName: 'example.com/a', keyType: 'ED25519', credentialBundlePath: 'b' } },
  ];

  /** A title, a manifest, and the same with another value for the gated field. */
  const rows = [
    ["a StatefulSet's maxUnavailable", statefulSet({}), statefulSet({ maxUnavailable: 2 })],
    ["a driver's preventPodSchedulingIfMissing", driver(), driver({ preventPodSchedulingIfMissing: true })],
  ];
  for (const [title, bare, stated] of rows) {
    history(`the gates of 1.37 fill in ${title}`, async ({ create, apply }) => {
      const { stored } = await create('editor', bare);
      expect(engine.predict(bare, undefined, 'ssa-merge').spec).toEqual(stored.spec);
      await apply('ours', bare);
      expect((await apply('ours', stated)).stored.spec).not.toEqual(stored.spec);
      expect((await apply('ours', bare)).stored.spec).toEqual(stored.spec);
    });
  }

  history(
    'the gates of 1.37 keep trust bundles and certificates in a projected volume',
    async ({ create }) => {
      const manifest = template({ volumes: [{ name: 'data', projected: { sources } }] });
      const { stored } = await create('ours', manifest);
      expect(stored.template.spec.volumes[0].projected.sources).toEqual(sources);
      expect(engine.predict(manifest, undefined, 'ssa-merge').template).toEqual(stored.template);
    },
  );
});
