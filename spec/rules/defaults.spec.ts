import { describe, expect } from 'vitest';
import { histories } from '../histories/history.js';
import {
  claim,
  definition,
  job,
  named,
  pod,
  podSpec,
  service,
  volume,
  workload,
} from '../histories/manifests.js';
import { valueAt } from '../oracle/values.js';
import { withAt } from '../support/json.js';

const template = (spec, container = {}) =>
  named('v1', 'PodTemplate', { template: { spec: podSpec(container, spec) } });
const withVolume = (source) => template({ volumes: [{ name: 'data', ...source }] });
const VOLUME = 'template.spec.volumes.0';

const iscsi = { targetPortal: '192.0.2.1:3260', iqn: 'iqn.2030-01.com.example:data', lun: 0 };
const rbd = { monitors: ['192.0.2.1:6789'], image: 'data' };
const scaleIO = { gateway: 'gateway', system: 'system', volumeName: 'data', secretRef: { name: 'a' } };
const azureDisk = { diskName: 'data', diskURI: 'https://example.com/data' };
const limited = { name: 'setup', image: 'app:1', resources: { limits: { cpu: '1' } } };

// These defaults are rare in the random cases. The oracle compares the whole stored object with the prediction.
describe('a create', () => {
  const history = histories();

  /** Each row is a title, a manifest, a path, and the value that the server fills in or rewrites there. */
  const rows = [
    [
      'a stated selfLink',
      named('v1', 'ConfigMap', { metadata: { selfLink: '/a' } }),
      'metadata.selfLink',
      undefined,
    ],
    [
      'a mark of deletion',
      named('v1', 'ConfigMap', {
        metadata: { deletionTimestamp: '2030-01-01T00:00:00Z', deletionGracePeriodSeconds: 1 },
      }),
      'metadata.deletionGracePeriodSeconds',
      1,
    ],
    ['an iSCSI volume', withVolume({ iscsi }), `${VOLUME}.iscsi.iscsiInterface`, 'default'],
    ['an RBD volume', withVolume({ rbd }), `${VOLUME}.rbd.pool`, 'rbd'],
    ['an Azure disk', withVolume({ azureDisk }), `${VOLUME}.azureDisk.kind`, 'Shared'],
    ['a Secret volume', withVolume({ secret: { secretName: 'a' } }), `${VOLUME}.secret.defaultMode`, 0o644],
    ['a persistent RBD volume', volume({ rbd }, 'rbd'), 'spec.rbd.user', 'admin'],
    ['a persistent ScaleIO volume', volume({ scaleIO }, 'scaleio'), 'spec.scaleIO.fsType', 'xfs'],
    [
      "an EndpointSlice's port",
      named('discovery.k8s.io/v1', 'EndpointSlice', { addressType: 'IPv4', ports: [{ port: 80 }] }),
      'ports.0.protocol',
      'TCP',
    ],
    [
      'an exempt priority level',
      named('flowcontrol.apiserver.k8s.io/v1', 'PriorityLevelConfiguration', {
        metadata: { name: 'exempt' },
        spec: { type: 'Exempt', exempt: {} },
      }),
      'spec.exempt.lendablePercent',
      0,
    ],
    [
      "a Job's pod failure policy",
      job({
        podFailurePolicy: { rules: [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] }] },
      }),
      'spec.podFailurePolicy.rules.0.onPodConditions.0.status',
      'True',
    ],
    [
      'a port on the host network',
      pod(podSpec({ ports: [{ containerPort: 80 }] }, { hostNetwork: true })),
      'spec.containers.0.ports.0.hostPort',
      80,
    ],
    [
      'a negative grace period',
      pod({ terminationGracePeriodSeconds: -5 }),
      'spec.terminationGracePeriodSeconds',
      1,
    ],
    [
      "an init container's requests",
      pod({ initContainers: [limited] }),
      'spec.initContainers.0.resources.requests.cpu',
      '1',
    ],
    [
      "a Pod's other tolerations",
      pod({ tolerations: [{ key: 'a', operator: 'Exists' }] }),
      'spec.tolerations.2.key',
      'node.kubernetes.io/unreachable',
    ],
    [
      'the old name of the account',
      template({ serviceAccountName: 'a' }),
      'template.spec.serviceAccount',
      'a',
    ],
    [
      'two names of the account',
      template({ serviceAccountName: 'a', serviceAccount: 'b' }),
      'template.spec.serviceAccount',
      'a',
    ],
    [
      "a load balancer's node ports",
      service({ type: 'LoadBalancer' }),
      'spec.allocateLoadBalancerNodePorts',
      true,
    ],
    [
      'an empty target port',
      service({ ports: [{ port: 80, targetPort: '' }] }),
      'spec.ports.0.targetPort',
      80,
    ],
    [
      'a claim template',
      workload('StatefulSet', {
        volumeClaimTemplates: [
          { metadata: { name: 'a' }, spec: claim().spec },
          { ...claim(), apiVersion: 'v2', kind: 'Other' },
        ],
      }),
      'spec.volumeClaimTemplates.1.kind',
      'PersistentVolumeClaim',
    ],
    [
      "a ReplicationController's selector",
      named('v1', 'ReplicationController', { spec: { template: workload('ReplicaSet').spec.template } }),
      'spec.selector.app',
      'app',
    ],
    [
      'an overhead below one milli unit',
      named('node.k8s.io/v1', 'RuntimeClass', { handler: 'a', overhead: { podFixed: { cpu: '100u' } } }),
      'overhead.podFixed.cpu',
      '100u',
    ],
    [
      'a time with an offset',
      named('v1', 'Node', {
        spec: { taints: [{ key: 'a', effect: 'NoExecute', timeAdded: '2030-01-01T02:00:00.5+02:00' }] },
      }),
      'spec.taints.0.timeAdded',
      '2030-01-01T00:00:00Z',
    ],
  ];
  for (const [title, manifest, path, value] of rows) {
    history(`the stored form of ${title}`, async ({ apply }) => {
      const { stored, refused } = await apply('ours', manifest);
      expect([refused, valueAt(stored, path.split('.'))]).toEqual([undefined, value]);
    });
  }

  // The server would connect to these services if it stored the objects, so they are only dry runs.
  const reference = { namespace: 'default', name: 'app' };
  const webhook = { conversionReviewVersions: ['v1'], clientConfig: { service: reference } };

  history("a conversion webhook's service gets port 443", async ({ dryRunCreate }) => {
    const crd = withAt(definition('converted.example.com', {}), ['spec', 'conversion'], {
      strategy: 'Webhook',
      webhook,
    });
    expect((await dryRunCreate(crd)).stored.spec.conversion.webhook.clientConfig.service.port).toBe(443);
  });

  history("an APIService's service gets port 443", async ({ dryRunCreate }) => {
    const spec = {
      group: 'example.com',
      version: 'v1',
      groupPriorityMinimum: 1,
      versionPriority: 1,
      service: reference,
    };
    const manifest = named('apiregistration.k8s.io/v1', 'APIService', {
      metadata: { name: 'v1.example.com' },
      spec,
    });
    expect((await dryRunCreate(manifest)).stored.spec.service.port).toBe(443);
  });
});

describe('with features that are off by default', () => {
  const history = histories({
    flags: [
      '--feature-gates=ImageVolume=true,EnvFiles=true,MaxUnavailableStatefulSet=true,DRADeviceTaints=true,MutatingAdmissionPolicy=true',
      '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
    ],
  });

  // The library predicts a create on a server with default gates. Here it must only see that the default is no drift.
  const rows = [
    [
      "a StatefulSet's rolling update",
      workload('StatefulSet'),
      'spec.updateStrategy.rollingUpdate.maxUnavailable',
    ],
    ['an image volume', withVolume({ image: { reference: 'data:1' } }), `${VOLUME}.image.pullPolicy`],
    [
      'a variable from a file',
      template(
        { volumes: [{ name: 'data' }] },
        { env: [{ name: 'A', valueFrom: { fileKeyRef: { volumeName: 'data', path: 'a', key: 'A' } } }] },
      ),
      'template.spec.containers.0.env.0.valueFrom.fileKeyRef.optional',
    ],
  ];
  for (const [title, manifest, path] of rows) {
    history(`the gated default of ${title} is no drift`, async ({ create, untouched }) => {
      expect(valueAt((await create('ours', manifest)).stored, path.split('.'))).toBeDefined();
      await untouched(manifest, () => true);
    });
  }

  history('a device taint gets the time at which it was added', async ({ create, apply, untouched }) => {
    const pool = { name: 'a', generation: 1, resourceSliceCount: 1 };
    const slice = (taint) => {
      const devices = [{ name: 'a', taints: [{ effect: 'NoSchedule', ...taint }] }];
      return named('resource.k8s.io/v1', 'ResourceSlice', {
        spec: { driver: 'gpu.example.com', nodeName: 'a', pool, devices },
      });
    };
    await create('ours', slice({ key: 'a', timeAdded: '2020-01-01T00:00:00Z' }));
    await apply('ours', slice({ key: 'b' }));
    await untouched(slice({ key: 'b' }), ({ spec }) => spec.devices[0].taints[0].timeAdded);
  });

  history('a mutating policy fails closed', async ({ apply }) => {
    const spec = {
      matchConstraints: {
        resourceRules: [
          { apiGroups: ['example.com'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['widgets'] },
        ],
      },
      reinvocationPolicy: 'Never',
      mutations: [
        { patchType: 'JSONPatch', jsonPatch: { expression: '[JSONPatch{op: "remove", path: "/spec"}]' } },
      ],
    };
    const { stored } = await apply(
      'ours',
      named('admissionregistration.k8s.io/v1beta1', 'MutatingAdmissionPolicy', { spec }),
    );
    expect(stored.spec.failurePolicy).toBe('Fail');
  });
});
