// Corners of the server's plugins and of MutatingAdmissionPolicy. spec/live/admission.spec.ts puts each to a server.
import { EXPRESSION_CORNERS } from './expression-corners.js';
import { JOB_CORNERS } from './job-corners.js';
import { applying, noting, object, patch, podMutations, setting } from './policies.js';

const pod = (spec = {}, container = {}) =>
  object('v1', 'Pod', 'web', {
    labels: { app: 'web' },
    spec: { containers: [{ name: 'app', image: 'web:1', ...container }], ...spec },
  });
const settings = (more = {}) => object('v1', 'ConfigMap', 'web', { data: { a: '1' }, ...more });
const deployment = (containers) =>
  object('apps/v1', 'Deployment', 'web', {
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: { metadata: { labels: { app: 'web' } }, spec: { containers } },
    },
  });
const params = (name, data) => object('v1', 'ConfigMap', name, { labels: { params: 'yes' }, data });
const account = (name, more) => object('v1', 'ServiceAccount', name, more);
const limits = object('v1', 'LimitRange', 'limits', {
  spec: { limits: [{ type: 'Container', default: { cpu: '2' }, defaultRequest: { memory: '1Mi' } }] },
});

const appending = patch('op: "replace", path: "/data/a", value: object.data.a + "+"');
const { sidecar } = podMutations('spec');
const withParams = (paramRef) => ({
  paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
  binding: { paramRef: { parameterNotFoundAction: 'Deny', ...paramRef } },
  mutations: [setting('metadata', 'labels: {params.metadata.name: params.data.value}')],
});

/** Classes are the cluster's, so all corners share them. */
export const CLASSES = [
  object('storage.k8s.io/v1', 'StorageClass', 'disk', {
    annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' },
    provisioner: 'example.com/disk',
  }),
  object('networking.k8s.io/v1', 'IngressClass', 'edge', {
    annotations: { 'ingressclass.kubernetes.io/is-default-class': 'true' },
    spec: { controller: 'example.com/edge' },
  }),
  object('scheduling.k8s.io/v1', 'PriorityClass', 'usual', { value: 10, globalDefault: true }),
  object('scheduling.k8s.io/v1', 'PriorityClass', 'low', { value: -1, preemptionPolicy: 'Never' }),
  object('node.k8s.io/v1', 'RuntimeClass', 'sandbox', {
    handler: 'sandbox',
    overhead: { podFixed: { cpu: '0.25' } },
    scheduling: { nodeSelector: { sandbox: 'yes' }, tolerations: [{ key: 'sandbox', operator: 'Exists' }] },
  }),
];

/** By name: a manifest, the spec of a policy if there is one, and other objects of its namespace. */
export const CORNERS = {
  'a claim gets the default class': [
    object('v1', 'PersistentVolumeClaim', 'web', {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    }),
  ],
  'an Ingress gets the default class': [
    object('networking.k8s.io/v1', 'Ingress', 'web', {
      spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
    }),
  ],
  'a Pod gets its limits and pull secrets': [
    pod({ serviceAccountName: 'a' }),
    undefined,
    limits,
    account('a', { imagePullSecrets: [{ name: 'pull' }] }),
  ],
  'an injected container gets limits and the token': [pod(), sidecar, limits],
  'an injected container gets no token once automount is off': [
    pod(),
    { mutations: [setting('spec', 'automountServiceAccountToken: false'), ...sidecar.mutations] },
  ],
  'a runtime class that a policy names is applied': [
    pod(),
    { mutations: [setting('spec', 'runtimeClassName: "sandbox"')] },
  ],
  'a priority class that a policy names is applied': [
    pod(),
    {
      mutations: [
        patch(
          'op: "add", path: "/spec/priorityClassName", value: "low"',
          'op: "remove", path: "/spec/priority"',
          'op: "remove", path: "/spec/preemptionPolicy"',
        ),
      ],
    },
  ],
  'an account that a policy names gives its pull secrets': [
    pod(),
    { mutations: [setting('spec', 'serviceAccountName: "a"')] },
    account('a', { imagePullSecrets: [{ name: 'pull' }] }),
  ],
  'the default tolerations come back': [
    pod(),
    {
      mutations: [
        patch('op: "replace", path: "/spec/tolerations", value: [{"key": "spot", "operator": "Exists"}]'),
      ],
    },
  ],
  'a policy sees what the plugins added': [
    pod(),
    {
      mutations: [noting('object.spec.priority + size(object.spec.volumes) + size(object.spec.tolerations)')],
    },
  ],
  'a policy sees a quantity as it is stored': [
    pod({}, { resources: { limits: { cpu: 0.5 } } }),
    { mutations: [noting('object.spec.containers[0].resources.requests.cpu')] },
  ],
  'a policy sees a stated empty list': [deployment([]), podMutations('spec.template.spec').sidecar],
  'a policy sees no uid on a create': [
    settings(),
    { mutations: [noting('has(object.metadata.uid) || oldObject != null')] },
  ],
  'a policy sees no address of a new Service': [
    object('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }] } }),
    { mutations: [noting('has(object.spec.clusterIP) || has(object.spec.ipFamilies)')] },
  ],
  'a policy sees stringData as data': [
    object('v1', 'Secret', 'web', { stringData: { a: 'b' } }),
    { mutations: [noting('has(object.stringData) || !has(object.data.a)')] },
  ],
  'a policy reads the request': [
    settings(),
    {
      mutations: [noting('request.operation + request.name + request.resource.resource + request.kind.kind')],
    },
  ],
  'a patch writes into the status of a new object': [
    pod(),
    { mutations: [patch('op: "add", path: "/status/message", value: "seen"'), noting('1')] },
  ],
  'a new StatefulSet has counts in its status': [
    { ...deployment(pod().spec.containers), kind: 'StatefulSet' },
    { mutations: [noting('object.status.replicas + object.status.availableReplicas + size(object.status)')] },
  ],
  'IfNeeded runs a policy again after its own change': [
    settings(),
    { reinvocationPolicy: 'IfNeeded', mutations: [appending] },
  ],
  'the second round matches the changed labels': [
    settings(),
    {
      reinvocationPolicy: 'IfNeeded',
      constraints: { objectSelector: { matchExpressions: [{ key: 'done', operator: 'DoesNotExist' }] } },
      mutations: [appending, setting('metadata', 'labels: {"done": "yes"}')],
    },
  ],
  'a variable is evaluated again for each mutation': [
    settings(),
    {
      variables: [{ name: 'a', expression: 'object.data.a' }],
      mutations: [noting('variables.a'), appending, noting('variables.a')],
    },
  ],
  'a match condition has no namespaceObject': [
    settings(),
    { when: 'namespaceObject == null', mutations: [appending] },
  ],
  'a false condition outweighs one that fails': [
    settings(),
    { when: ['object.data.missing == ""', 'false'], mutations: [appending] },
  ],
  'a condition that fails denies': [
    settings(),
    { when: 'object.data.missing == ""', mutations: [appending] },
  ],
  'Ignore skips only the mutation that fails': [
    settings(),
    { failurePolicy: 'Ignore', mutations: [noting('object.data.missing'), appending] },
  ],
  'a failed test leaves the object alone': [
    settings(),
    {
      mutations: [patch('op: "add", path: "/data/b", value: "2"', 'op: "test", path: "/data/a", value: "2"')],
    },
  ],
  'a patch moves and copies': [
    settings(),
    {
      mutations: [
        patch('op: "copy", from: "/data/a", path: "/data/b"', 'op: "move", from: "/data/a", path: "/data/c"'),
      ],
    },
  ],
  'a patch below an absent map denies': [
    settings(),
    { mutations: [patch('op: "add", path: "/metadata/labels/a", value: "b"')] },
  ],
  'a patch finds the empty structs that Go writes': [
    pod(),
    { mutations: [patch('op: "add", path: "/spec/containers/0/resources/limits", value: {"cpu": "1"}')] },
  ],
  'a value of the wrong type denies': [
    settings(),
    { mutations: [patch('op: "add", path: "/data/b", value: 1')] },
  ],
  'an atomic list denies': [
    pod(),
    { mutations: [setting('spec', 'tolerations: [$.tolerations{operator: "Exists"}]')] },
  ],
  'a type name that does not fit denies': [
    pod(),
    { mutations: [applying('Object{spec: Object.metadata{hostname: "a"}}')] },
  ],
  'a repeated key denies an ApplyConfiguration': [
    pod({}, { env: [{ name: 'A' }, { name: 'A' }] }),
    { mutations: [noting('1')] },
  ],
  'a new item goes among the stated ones': [
    pod({}, { env: [{ name: 'A' }, { name: 'B' }] }),
    {
      mutations: [
        setting(
          'spec',
          'containers: [$.containers{name: "app", env: [$.containers.env{name: "C"}, $.containers.env{name: "B", value: "b"}]}]',
        ),
      ],
    },
  ],
  'a policy runs for each of its params': [
    settings(),
    withParams({ selector: { matchLabels: { params: 'yes' } } }),
    params('x', { value: '1' }),
    params('y', { value: '2' }),
  ],
  'missing params deny': [settings(), withParams({ name: 'none' }), params('x', { value: '1' })],
  'missing params may be allowed': [
    settings(),
    withParams({ name: 'none', parameterNotFoundAction: 'Allow' }),
    params('x', { value: '1' }),
  ],
  'an excluded name is left alone': [
    settings(),
    {
      constraints: {
        excludeResourceRules: [
          {
            apiGroups: [''],
            apiVersions: ['v1'],
            operations: ['*'],
            resources: ['configmaps'],
            resourceNames: ['web'],
          },
        ],
      },
      mutations: [appending],
    },
  ],
  'a webhook configuration is not exempt': [
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'web'),
    {
      resources: ['validatingwebhookconfigurations'],
      rule: { scope: 'Cluster' },
      mutations: [noting('namespaceObject == null')],
    },
  ],
  'a Secret gets a key': [
    object('v1', 'Secret', 'web', { stringData: { a: 'b' } }),
    { mutations: [setting('', 'data: {"ca.crt": "YQ=="}')] },
  ],
  'a policy on updates skips a create': [settings(), { operations: ['UPDATE'], mutations: [appending] }],
  'a policy on the cluster scope skips a namespaced kind': [
    settings(),
    { resources: ['configmaps'], rule: { scope: 'Cluster' }, mutations: [appending] },
  ],
  ...EXPRESSION_CORNERS,
  ...JOB_CORNERS,
};
