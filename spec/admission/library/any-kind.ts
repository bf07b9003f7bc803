// Policies on metadata, on custom resources and with params, in the form of those in pods.ts.
import { applying, note, object, patch, patching, setting } from '../policies.js';

const ANY = ['configmaps', 'services', 'deployments', 'jobs', 'pods', 'gadgets'];

export const ON_ANY_KIND = {
  'labels from the namespace': {
    resources: ANY,
    mutations: [
      setting(
        'metadata',
        'labels: namespaceObject.metadata.labels.transformMap(k, v, k.matches("^(team|kubernetes)"), v)',
      ),
      note(
        '"phase": namespaceObject.status.phase + string(namespaceObject.spec.finalizers.size()) + namespaceObject.metadata.?annotations.owner.orValue("nobody")',
      ),
    ],
  },
  'labels to annotations': {
    resources: ANY,
    when: 'has(object.metadata.labels)',
    mutations: [
      patching(
        'has(object.metadata.annotations) ? [] : [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}]',
      ),
      patching(
        '(has(object.metadata.annotations) ? [] : [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}]) + object.metadata.labels.map(k, JSONPatch{op: "add", path: "/metadata/annotations/" + jsonpatch.escapeKey(k), value: object.metadata.labels[k].upperAscii()})',
      ),
    ],
  },
  'first writer stays': {
    resources: ANY,
    mutations: [
      note(
        '"first": oldObject == null ? request.operation : oldObject.metadata.?annotations.first.orValue("lost")',
      ),
    ],
  },
  'optional old object': {
    resources: ANY,
    mutations: [
      note(
        '"before": optional.ofNonZeroValue(oldObject).optMap(o, o.metadata.name).orValue("none").lowerAscii()',
      ),
    ],
  },
  'kind and namespace': {
    resources: ANY,
    mutations: [
      note(
        '"id": [object.apiVersion, object.kind, object.metadata.namespace, dyn(request.namespace), dyn(request.?subResource.orValue(""))].join("/")',
      ),
    ],
  },
  finalizer: { resources: ANY, mutations: [setting('metadata', 'finalizers: ["example.com/backup"]')] },
  owner: {
    resources: ANY,
    when: 'object.metadata.?ownerReferences.orValue([]).size() == 0',
    mutations: [
      patch(
        'op: "add", path: "/metadata/ownerReferences", value: [{"apiVersion": "v1", "kind": "Namespace", "name": string(namespaceObject.metadata.name), "uid": "0a1b"}]',
      ),
    ],
  },
  'no annotations': {
    resources: ANY,
    when: 'has(object.metadata.annotations)',
    mutations: [patch('op: "remove", path: "/metadata/annotations"')],
  },
  'null label': {
    resources: ANY,
    failurePolicy: 'Ignore',
    mutations: [
      patch('op: "add", path: "/metadata/labels/emptied", value: null'),
      setting('metadata', 'annotations: null'),
    ],
  },
  'unknown field by configuration': {
    resources: ANY,
    failurePolicy: 'Ignore',
    mutations: [
      applying('Object{metadata: Object.metadata{labels: {"z": "b"}}, spec: Object.spec{colour: "red"}}'),
    ],
  },
  'status by policy': {
    resources: ['services', 'deployments'],
    mutations: [
      patch('op: "add", path: "/status", value: {"conditions": [{"type": "Seen", "status": "True"}]}'),
    ],
  },
  'custom defaults': {
    resources: ['gadgets'],
    when: 'has(object.spec)',
    mutations: [
      setting('spec', 'parts: [$.parts{name: "lid"}]'),
      note('"colors": object.spec.parts.map(p, p.?color.orValue("unset")).join(",")'),
      patch('op: "add", path: "/spec/tags", value: "b,a".split(",")'),
    ],
  },
  'custom null and removal': {
    resources: ['gadgets'],
    when: 'has(object.spec)',
    mutations: [
      patch('op: "remove", path: "/spec/size"', 'op: "add", path: "/spec/tags", value: null'),
      note('"size": string(object.spec.?size.orValue(-1))'),
    ],
  },
  'item without keys': {
    resources: ['gadgets'],
    failurePolicy: 'Ignore',
    mutations: [setting('spec', 'parts: [$.parts{color: "red"}]')],
  },
  'custom params': {
    resources: ['deployments'],
    paramKind: { apiVersion: 'example.com/v1', kind: 'Gadget' },
    binding: { paramRef: { selector: {}, parameterNotFoundAction: 'Allow' } },
    when: 'params.metadata.name == "settings" && object.spec.replicas > params.spec.size',
    mutations: [setting('spec', 'replicas: params.spec.size'), note('"color": params.spec.parts[0].color')],
    objects: [object('example.com/v1', 'Gadget', 'settings', { spec: { parts: [{ name: 'a' }] } })],
  },
  'built-in params': {
    resources: ['deployments'],
    paramKind: { apiVersion: 'v1', kind: 'LimitRange' },
    binding: { paramRef: { name: 'limits', parameterNotFoundAction: 'Deny' } },
    mutations: [
      note('"cpu": params.spec.limits[0].defaultRequest.cpu, "kind": params.?kind.orValue("none")'),
    ],
    objects: [
      object('v1', 'LimitRange', 'limits', {
        spec: { limits: [{ type: 'Container', max: { cpu: '0.5' } }] },
      }),
    ],
  },
  'params without a reference': {
    resources: ['configmaps'],
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    mutations: [note('"params": params == null ? "none" : "some"')],
  },
  'test guards': {
    resources: ['deployments', 'services'],
    failurePolicy: 'Ignore',
    mutations: [
      patch(
        'op: "test", path: "/spec/replicas", value: 1',
        'op: "replace", path: "/spec/replicas", value: 3.0',
      ),
      patch(
        'op: "test", path: "/metadata/labels", value: null',
        'op: "add", path: "/metadata/labels", value: {"was": "empty"}',
      ),
    ],
  },
  'test below an absent map': {
    resources: ['configmaps'],
    mutations: [
      patch('op: "test", path: "/metadata/labels/a", value: "x"', 'op: "remove", path: "/metadata/labels/a"'),
    ],
  },
  'times and URLs': {
    resources: ['configmaps'],
    mutations: [
      note(
        '"expires": string(timestamp("2030-01-31T00:00:00Z") + duration("36h")), "host": url("https://a.example.com:8443/x?y=1").getHostname(), "valid": string(format.dns1123Label().validate(object.metadata.name).hasValue()), "quoted": strings.quote(object.metadata.name), "sets": string(sets.intersects(["a"], object.?data.orValue({}).map(k, k)))',
      ),
      patch(
        'op: "add", path: "/data", value: {"at": dyn(timestamp("2030-01-31T00:00:00Z")), "for": dyn(duration("90m"))}',
      ),
    ],
  },
};
