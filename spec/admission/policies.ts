// Builders for the objects of a cluster with mutating policies, which the live and offline specs share.

/** 1.34 serves MutatingAdmissionPolicy only with these flags, and earlier releases have no beta version of it. */
export const POLICY_FLAGS = [
  '--feature-gates=MutatingAdmissionPolicy=true',
  '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
];
const API_VERSION = 'admissionregistration.k8s.io/v1beta1';

export const object = (apiVersion, kind, name, { namespace, labels, annotations, ...rest } = {}) => ({
  apiVersion,
  kind,
  metadata: JSON.parse(JSON.stringify({ name, namespace, labels, annotations })),
  ...rest,
});

export const applying = (expression) => ({
  patchType: 'ApplyConfiguration',
  applyConfiguration: { expression },
});
export const patching = (expression) => ({ patchType: 'JSONPatch', jsonPatch: { expression } });

/** An ApplyConfiguration that sets `fields` in the struct at `path`. In `fields`, `$` stands for that struct's type. */
export function setting(path, fields) {
  const steps = ['Object', ...path.split('.').filter(Boolean)];
  const typeAt = (depth) => steps.slice(0, depth + 1).join('.');
  return applying(
    steps.reduceRight(
      (inner, _, depth) => `${typeAt(depth)}{${steps[depth + 1] ? `${steps[depth + 1]}: ` : ''}${inner}}`,
      fields.replaceAll('$', steps.join('.')),
    ),
  );
}

/** A JSON Patch with the fields of each operation. */
export const patch = (...operations) =>
  patching(`[${operations.map((fields) => `JSONPatch{${fields}}`).join(', ')}]`);
export const note = (entries) => setting('metadata', `annotations: {${entries}}`);
export const noting = (expression) => note(`"seen": string(${expression})`);

/** A policy and its binding. Members that are not named here go into the policy's spec. */
export function policy(
  name,
  { resources = ['*'], operations = ['CREATE', 'UPDATE'], rule, constraints, when = [], binding, ...spec },
) {
  const resourceRules = [{ apiGroups: ['*'], apiVersions: ['*'], operations, resources, ...rule }];
  return [
    object(API_VERSION, 'MutatingAdmissionPolicy', name, {
      spec: {
        matchConstraints: { resourceRules, ...constraints },
        matchConditions: [when].flat().map((expression, index) => ({ name: `when-${index}`, expression })),
        reinvocationPolicy: 'Never',
        ...spec,
      },
    }),
    object(API_VERSION, 'MutatingAdmissionPolicyBinding', name, { spec: { policyName: name, ...binding } }),
  ];
}

/** The part of a binding that limits it to one namespace. */
export const inNamespace = (name) => ({
  namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } },
});

export const placed = (namespace) => (one) => ({ ...one, metadata: { ...one.metadata, namespace } });

/** A namespace with its default account and these objects, and policies that are bound to it alone. */
export function namespaceWith(name, specs, objects = [], labels = undefined) {
  const bound = specs.flatMap((spec, index) =>
    policy(`${name}-${index}`, {
      rule: { scope: 'Namespaced' },
      ...spec,
      binding: { ...spec.binding, matchResources: inNamespace(name) },
    }),
  );
  const own = [object('v1', 'ServiceAccount', 'default'), ...objects].map(placed(name));
  return [object('v1', 'Namespace', name, { labels }), ...own, ...bound];
}

const DIGEST = `@sha256:${'0123456789abcdef'.repeat(4)}`;
const eachContainer = (path, fields, test = 'true') =>
  setting(
    path,
    `containers: object.${path}.containers.filter(c, ${test}).map(c, $.containers{name: c.name, ${fields}})`,
  );

/** What webhooks commonly do to the Pod spec at `path`. These give the same result in any order. */
export const podMutations = (path) => ({
  sidecar: {
    when: `!object.${path}.containers.exists(c, c.name == "proxy")`,
    mutations: [
      setting(
        path,
        'containers: [$.containers{name: "proxy", image: "proxy:2", resources: $.containers.resources{limits: {"cpu": "0.5"}}}], volumes: [$.volumes{name: "proxy-run", emptyDir: $.volumes.emptyDir{medium: "Memory"}}]',
      ),
    ],
  },
  mirror: {
    reinvocationPolicy: 'IfNeeded',
    mutations: [
      eachContainer(
        path,
        'image: "mirror.example.com/" + c.image',
        'has(c.image) && !c.image.startsWith("mirror.")',
      ),
    ],
  },
  digest: {
    reinvocationPolicy: 'IfNeeded',
    mutations: [
      eachContainer(path, `image: c.image + "${DIGEST}"`, 'has(c.image) && !c.image.contains("@")'),
    ],
  },
  environment: {
    reinvocationPolicy: 'IfNeeded',
    variables: [{ name: 'zone', expression: 'namespaceObject.metadata.name + "-a"' }],
    mutations: [eachContainer(path, 'env: [$.containers.env{name: "ZONE", value: variables.zone}]')],
  },
  alwaysPull: {
    reinvocationPolicy: 'IfNeeded',
    mutations: [eachContainer(path, 'imagePullPolicy: "Always"')],
  },
  scratchLimit: {
    reinvocationPolicy: 'IfNeeded',
    mutations: [
      eachContainer(
        path,
        'resources: $.containers.resources{limits: {"ephemeral-storage": "1024Pi"}}',
        '!c.resources.?limits[?"ephemeral-storage"].hasValue()',
      ),
    ],
  },
});
