// What the server makes of the values in a policy's expressions, in the form of the corners in corners.ts.
import { noting, object, patch, setting } from './policies.js';

const app = { name: 'app', image: 'web:1', args: ['a'], env: [{ name: 'A', value: '1' }] };
const pod = object('v1', 'Pod', 'web', { labels: { app: 'web' }, spec: { containers: [app] } });
const service = object('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }] } });

const inApp = (fields) => setting('spec', `containers: [$.containers{name: "app", ${fields}}]`);
const adding = (path, value) => patch(`op: "add", path: "${path}", value: ${value}`);
const addingContainer = (fields) =>
  adding('/spec/containers/-', `Object.spec.containers{name: "new", image: "new:1", ${fields}}`);
const failing = (mutation, manifest = pod) => [manifest, { mutations: [mutation] }];
const ignoring = (...mutations) => [pod, { failurePolicy: 'Ignore', mutations }];

export const EXPRESSION_CORNERS = {
  'a new Pod has an empty status': failing(noting('has(object.status.phase)')),
  'a new Service has an empty load balancer': failing(
    noting('has(object.status.loadBalancer.ingress)'),
    service,
  ),
  'an Object equals nothing in the object': failing(
    noting('Object.spec.containers.env{name: "A", value: "1"} in object.spec.containers[0].env'),
  ),
  'built-in params have no kind': [
    service,
    {
      paramKind: { apiVersion: 'v1', kind: 'ServiceAccount' },
      binding: { paramRef: { name: 'default', parameterNotFoundAction: 'Deny' } },
      mutations: [noting('has(params.kind)')],
    },
  ],
  'a patch writes times, durations and optionals': failing(
    adding(
      '/metadata/annotations',
      '{"at": dyn(timestamp("2030-01-01T01:00:00+01:00")), "for": dyn(duration("90m")), "maybe": dyn(optional.of("a"))}',
    ),
  ),
  'a quantity has no JSON form': failing(adding('/spec/hostname', 'quantity("1")')),
  'an ApplyConfiguration may hold a flat map for a struct': failing(
    inApp('securityContext: {"runAsUser": 1}'),
  ),
  'an ApplyConfiguration with a null is skipped': ignoring(
    inApp('args: null'),
    setting('metadata', 'labels: {"app": null}'),
  ),
  'an ApplyConfiguration with a nested map is skipped': ignoring(
    inApp('resources: {"limits": {"cpu": "2"}}'),
    inApp('env: [{"name": "B"}]'),
  ),
  'an ApplyConfiguration with bytes or a uint is skipped': ignoring(
    inApp('workingDir: b"a"'),
    inApp('ports: [$.containers.ports{containerPort: 81u}]'),
  ),
  'an ApplyConfiguration with an unknown field is skipped': ignoring(inApp('tty: true, colour: "red"')),
  'an Object in a patch may hold a uint': failing(addingContainer('securityContext: {"runAsUser": 1u}')),
  'an Object in a patch may not hold a null or a nested map': ignoring(
    addingContainer('workingDir: null'),
    addingContainer('env: [{"name": "B"}]'),
  ),
  'a patch with an unknown field denies despite Ignore': ignoring(adding('/spec/colour', '"red"')),
  'a patch with a wrong type denies despite Ignore': ignoring(adding('/spec/hostname', '1')),
  'a patch with an unknown operation is skipped': ignoring(
    patch('op: "Add", path: "/spec/hostname", value: "a"'),
  ),
  'a patch counts from the end of a list': failing(adding('/spec/containers/-1/workingDir', '"/a"')),
  'a patch copies an absent member as null': failing(
    patch('op: "copy", from: "/spec/hostname", path: "/metadata/labels"'),
  ),
  'a test of an absent member for null fails': failing(
    patch('op: "test", path: "/spec/hostname", value: null', 'op: "add", path: "/spec/hostname", value: "a"'),
  ),
  'a test of an absent item denies': failing(patch('op: "test", path: "/spec/containers/7", value: null')),
  'a priority class that a policy names beside the old priority denies': failing(
    setting('spec', 'priorityClassName: "low"'),
  ),
};
