// Policies on Pods, model-written in the style of those that companies run. Each is a policy's spec, with the other
// objects of its namespace. spec/live/admission-library.spec.ts plays random histories under each.
import { object, patching, setting } from '../policies.js';

const eachIndex = (list, test, fields) =>
  patching(`object.spec.${list}.transformList(i, c, ${test}, JSONPatch{${fields}})`);
const settings = (data) => ({
  paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
  binding: { paramRef: { name: 'settings', parameterNotFoundAction: 'Deny' } },
  objects: [object('v1', 'ConfigMap', 'settings', { data })],
});
const limits = (...items) => [object('v1', 'LimitRange', 'limits', { spec: { limits: items } })];

export const ON_PODS = {
  'native sidecar': {
    when: '!has(object.spec.initContainers) || !object.spec.initContainers.exists(c, c.name == "mesh")',
    reinvocationPolicy: 'IfNeeded',
    mutations: [
      setting(
        'spec',
        'initContainers: [$.initContainers{name: "mesh", image: "mesh/proxy", restartPolicy: "Always", ports: [$.initContainers.ports{containerPort: 15001}], readinessProbe: $.initContainers.readinessProbe{httpGet: $.initContainers.readinessProbe.httpGet{port: 15021}}}]',
      ),
    ],
    objects: limits({ type: 'Container', max: { cpu: '400', memory: '4Pi' } }),
  },
  'restricted security context': {
    mutations: [
      setting(
        'spec.securityContext',
        'runAsNonRoot: true, seccompProfile: $.seccompProfile{type: "RuntimeDefault"}',
      ),
      eachIndex(
        'containers',
        '!has(c.securityContext)',
        'op: "add", path: "/spec/containers/%d/securityContext".format([i]), value: Object.spec.containers.securityContext{allowPrivilegeEscalation: false, capabilities: Object.spec.containers.securityContext.capabilities{drop: ["ALL"]}}',
      ),
    ],
  },
  'registry by table': {
    ...settings({ 'docker.io': 'cache.example.com/hub', 'quay.io': 'cache.example.com/quay' }),
    variables: [
      {
        name: 'full',
        expression: `object.spec.containers.map(c, c.image.find("^[^/]*[.:][^/]*/") == "" ? "docker.io/" + c.image : c.image)`,
      },
      { name: 'parts', expression: 'variables.full.map(image, image.split("/", 2))' },
    ],
    mutations: [
      patching(
        'variables.parts.transformList(i, p, p[0] in params.data, JSONPatch{op: "replace", path: "/spec/containers/" + string(i) + "/image", value: params.data[p[0]] + "/" + p[1]})',
      ),
    ],
  },
  'no latest tag': {
    mutations: [
      eachIndex(
        'containers',
        '!c.image.contains(":") || c.image.endsWith(":latest")',
        'op: "replace", path: "/spec/containers/" + string(i) + "/image", value: c.image.replace(":latest", "") + ":stable"',
      ),
    ],
  },
  'proxy variables': {
    ...settings({ HTTP_PROXY: 'http://proxy:3128', NO_PROXY: '.svc,10.0.0.0/8' }),
    mutations: [
      setting(
        'spec',
        'containers: object.spec.containers.map(c, $.containers{name: c.name, env: ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].filter(k, k in params.data).map(k, $.containers.env{name: k, value: params.data[k]})})',
      ),
    ],
  },
  'downward variables': {
    mutations: [
      eachIndex(
        'containers',
        '!c.?env.orValue([]).exists(e, e.name == "NODE")',
        'op: "add", path: "/spec/containers/" + string(i) + "/env", value: [dyn({"name": dyn("NODE"), "valueFrom": dyn({"fieldRef": {"fieldPath": "spec.nodeName"}})}), dyn({"name": dyn("CPUS"), "valueFrom": dyn({"resourceFieldRef": {"resource": "limits.cpu"}})})] + c.?env.orValue([])',
      ),
    ],
  },
  'certificates volume': {
    mutations: [
      setting(
        'spec',
        'volumes: [$.volumes{name: "certs", configMap: $.volumes.configMap{name: "ca", optional: true}}], containers: object.spec.containers.map(c, $.containers{name: c.name, volumeMounts: [$.containers.volumeMounts{name: "certs", mountPath: "/etc/ssl/company", readOnly: true}]})',
      ),
    ],
  },
  'cloud identity': {
    when: '!object.spec.?volumes.orValue([]).exists(v, v.name == "cloud-token")',
    mutations: [
      patching(
        '(has(object.spec.volumes) ? [] : [JSONPatch{op: "add", path: "/spec/volumes", value: []}]) + [JSONPatch{op: "add", path: "/spec/volumes/0", value: Object.spec.volumes{name: "cloud-token", projected: Object.spec.volumes.projected{sources: [Object.spec.volumes.projected.sources{serviceAccountToken: Object.spec.volumes.projected.sources.serviceAccountToken{audience: "sts", path: "token"}}]}}}]',
      ),
    ],
  },
  'scratch size': {
    when: 'has(object.spec.volumes)',
    mutations: [
      eachIndex(
        'volumes',
        'has(c.emptyDir) && (!has(c.emptyDir.sizeLimit) || quantity(c.emptyDir.sizeLimit).isGreaterThan(quantity("100Mi")))',
        'op: "add", path: "/spec/volumes/" + string(i) + "/emptyDir/sizeLimit", value: "0.09765625Gi"',
      ),
    ],
  },
  'safe to evict': {
    when: 'object.spec.?volumes.orValue([]).exists(v, has(v.emptyDir) || has(v.hostPath))',
    mutations: [
      setting('metadata', 'annotations: {"cluster-autoscaler.kubernetes.io/safe-to-evict": "true"}'),
    ],
  },
  'no cpu limits': {
    mutations: [
      eachIndex(
        'containers',
        'c.resources.?limits.cpu.hasValue()',
        'op: "remove", path: "/spec/containers/" + string(i) + "/resources/limits/cpu"',
      ),
    ],
  },
  'no cpu limits under a LimitRange': {
    mutations: [
      eachIndex(
        'containers',
        'c.resources.?limits.cpu.hasValue()',
        'op: "remove", path: "/spec/containers/" + string(i) + "/resources/limits/cpu"',
      ),
    ],
    objects: limits({ type: 'Container', default: { cpu: '300' }, min: { memory: '1' } }),
  },
  'no requests': {
    mutations: [
      eachIndex(
        'containers',
        'has(c.resources.requests)',
        'op: "remove", path: "/spec/containers/" + string(i) + "/resources/requests"',
      ),
    ],
  },
  'memory limit from request': {
    mutations: [
      setting(
        'spec',
        'containers: object.spec.containers.filter(c, c.resources.?requests.memory.hasValue()).map(c, $.containers{name: c.name, resources: $.containers.resources{limits: {"memory": string(quantity(c.resources.requests.memory).add(quantity("64Mi")).asInteger())}}})',
      ),
    ],
    objects: limits(
      { type: 'Container', defaultRequest: { memory: '0.125Gi' } },
      { type: 'Pod', max: { memory: '9Pi' } },
    ),
  },
  'heap from limit': {
    mutations: [
      setting(
        'spec',
        'containers: object.spec.containers.map(c, $.containers{name: c.name, env: [$.containers.env{name: "GOMEMLIMIT", value: "%dMiB".format([int(quantity(c.resources.limits.memory).asApproximateFloat() * 0.9 / 1048576.0)])}]})',
      ),
    ],
    objects: limits({ type: 'Container', default: { memory: '2Ti' } }),
  },
  'cost label': {
    variables: [
      {
        name: 'cpu',
        expression:
          'object.spec.containers.map(c, quantity(c.resources.?requests.cpu.orValue("0")).asApproximateFloat()).sum()',
      },
    ],
    mutations: [
      setting(
        'metadata',
        'annotations: {"cost/cpu": "%.2f".format([variables.cpu]), "cost/raw": string(variables.cpu), "cost/images": object.spec.containers.map(c, c.image).join(",")}',
      ),
    ],
  },
  'name servers': {
    when: '!has(object.spec.dnsConfig)',
    mutations: [
      patching(
        '[JSONPatch{op: "add", path: "/spec/dnsConfig", value: Object.spec.dnsConfig{options: [Object.spec.dnsConfig.options{name: "ndots", value: "2"}]}}]',
      ),
      setting('spec', 'hostAliases: [$.hostAliases{ip: "192.0.2.1"}]'),
    ],
  },
  'tolerations by resource': {
    mutations: [
      patching(
        'object.spec.tolerations.transformList(i, t, t.?key.orValue("").startsWith("node.kubernetes.io/") && t.?tolerationSeconds == optional.of(300), JSONPatch{op: "replace", path: "/spec/tolerations/" + string(i) + "/tolerationSeconds", value: 30})',
      ),
    ],
  },
  'tolerations rewritten whole': {
    mutations: [
      patching(
        '[JSONPatch{op: "replace", path: "/spec/tolerations", value: object.spec.tolerations.filter(t, t.?key.orValue("") != "arch") + [Object.spec.tolerations{key: "arch", value: "arm64", effect: "NoSchedule"}]}]',
      ),
    ],
  },
  'volumes rewritten whole': {
    when: 'has(object.spec.volumes)',
    mutations: [
      patching(
        '[JSONPatch{op: "replace", path: "/spec/volumes", value: object.spec.volumes.filter(v, !has(v.projected)) + object.spec.volumes.filter(v, has(v.projected))}]',
      ),
    ],
  },
  'spread by zone': {
    when: 'has(object.metadata.labels) && !has(object.spec.topologySpreadConstraints)',
    mutations: [
      patching(
        '[JSONPatch{op: "add", path: "/spec/topologySpreadConstraints", value: [Object.spec.topologySpreadConstraints{maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "ScheduleAnyway", matchLabelKeys: ["tier"], labelSelector: Object.spec.topologySpreadConstraints.labelSelector{matchLabels: object.metadata.labels.transformMap(k, v, k != "tier", v)}}]}]',
      ),
    ],
  },
  'no token': {
    mutations: [
      patching(
        '[JSONPatch{op: "add", path: "/spec/automountServiceAccountToken", value: false}] + object.spec.?volumes.orValue([]).transformList(i, v, v.name.startsWith("kube-api-access-"), JSONPatch{op: "remove", path: "/spec/volumes/" + string(i)}) + (object.spec.containers.transformList(i, c, has(c.volumeMounts), JSONPatch{op: "replace", path: "/spec/containers/" + string(i) + "/volumeMounts", value: c.volumeMounts.filter(m, !m.name.startsWith("kube-api-access-"))})) + (object.spec.?initContainers.orValue([]).transformList(i, c, has(c.volumeMounts), JSONPatch{op: "replace", path: "/spec/initContainers/" + string(i) + "/volumeMounts", value: c.volumeMounts.filter(m, !m.name.startsWith("kube-api-access-"))}))',
      ),
    ],
  },
  'automount off': { mutations: [setting('spec', 'automountServiceAccountToken: false')] },
  'automount on': {
    mutations: [setting('spec', 'automountServiceAccountToken: true, serviceAccountName: "quiet"')],
    objects: [
      object('v1', 'ServiceAccount', 'quiet', {
        automountServiceAccountToken: false,
        imagePullSecrets: [{ name: 'q' }],
      }),
    ],
  },
  'pull secret': {
    when: '!object.spec.?imagePullSecrets.orValue([]).exists(s, s.?name == optional.of("corp"))',
    mutations: [
      patching(
        '[JSONPatch{op: "add", path: "/spec/imagePullSecrets", value: object.spec.?imagePullSecrets.orValue([]) + [{"name": "corp"}]}]',
      ),
    ],
  },
  'graceful stop': {
    mutations: [
      setting(
        'spec',
        'terminationGracePeriodSeconds: [object.spec.terminationGracePeriodSeconds, dyn(45)].max(), containers: object.spec.containers.filter(c, !has(c.lifecycle)).map(c, $.containers{name: c.name, lifecycle: $.containers.lifecycle{preStop: $.containers.lifecycle.preStop{sleep: $.containers.lifecycle.preStop.sleep{seconds: duration("15s").getSeconds()}}}})',
      ),
    ],
  },
  'startup probe from liveness': {
    mutations: [
      eachIndex(
        'containers',
        'has(c.livenessProbe) && !has(c.startupProbe)',
        'op: "copy", from: "/spec/containers/%d/livenessProbe".format([i]), path: "/spec/containers/%d/startupProbe".format([i])',
      ),
    ],
  },
  'scrape annotations': {
    variables: [
      {
        name: 'port',
        expression: 'object.spec.containers[0].?ports.orValue([]).filter(p, p.protocol == "TCP")[?0]',
      },
    ],
    mutations: [
      setting(
        'metadata',
        'annotations: {"prometheus.io/scrape": string(variables.port.hasValue()), ?"prometheus.io/port": variables.port.optMap(p, string(p.containerPort))}',
      ),
    ],
  },
  'host network': { mutations: [setting('spec', 'hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet"')] },
  'scheduling gate': {
    mutations: [
      setting(
        'spec',
        'schedulerName: "batch", schedulingGates: [$.schedulingGates{name: "example.com/quota"}], priorityClassName: object.spec.?priorityClassName.orValue("")',
      ),
      setting('metadata', 'finalizers: ["example.com/managed"]'),
    ],
  },
  'AppArmor annotations': {
    mutations: [
      setting(
        'metadata',
        'annotations: object.spec.containers.transformMapEntry(i, c, {"container.apparmor.security.beta.kubernetes.io/" + c.name: "runtime/default"})',
      ),
    ],
  },
  'log shipper like the app': {
    when: 'object.spec.containers.all(c, c.name != "logs")',
    mutations: [
      patching(
        '[JSONPatch{op: "add", path: "/spec/containers/0", value: Object.spec.containers{name: "logs", image: "logs:3", args: ["--pod", string(object.metadata.name)], ?volumeMounts: object.spec.containers[0].?volumeMounts, ?securityContext: object.spec.containers[0].?securityContext, resources: object.spec.containers[0].resources}}]',
      ),
    ],
  },
};
