// Policies on Services and other built-in kinds, in the form of those in pods.ts.
import { note, patch, setting } from '../policies.js';

export const ON_OTHERS = {
  'no load balancers': {
    resources: ['services'],
    when: 'object.spec.type == "LoadBalancer"',
    mutations: [
      patch(
        'op: "replace", path: "/spec/type", value: "NodePort"',
        'op: "remove", path: "/spec/allocateLoadBalancerNodePorts"',
        'op: "add", path: "/spec/loadBalancerSourceRanges", value: []',
        'op: "add", path: "/spec/loadBalancerClass", value: null',
      ),
    ],
  },
  'load balancers': {
    resources: ['services'],
    when: 'object.spec.type == "ClusterIP" && object.spec.?clusterIP.orValue("") != "None"',
    mutations: [
      setting('spec', 'type: "LoadBalancer"'),
      note('"lb/internal": string(object.spec.allocateLoadBalancerNodePorts)'),
    ],
  },
  'headless services': {
    resources: ['services'],
    operations: ['CREATE'],
    when: 'object.spec.type == "ClusterIP" && !has(object.spec.clusterIP)',
    mutations: [setting('spec', 'clusterIP: "None"')],
  },
  'service ports': {
    resources: ['services'],
    when: 'has(object.spec.ports)',
    mutations: [
      setting(
        'spec',
        'sessionAffinity: "ClientIP", ipFamilyPolicy: "PreferDualStack", ports: object.spec.ports.map(p, $.ports{port: p.port, protocol: p.protocol, name: p.?name.orValue("port-" + string(p.port)), appProtocol: p.port in [80, 8080] ? "http" : "tcp"}) + [$.ports{name: "metrics", port: 9402}]',
      ),
    ],
  },
  'source ranges': {
    resources: ['services'],
    when: 'object.spec.type == "LoadBalancer"',
    mutations: [
      patch(
        'op: "add", path: "/spec/loadBalancerSourceRanges", value: (object.spec.?loadBalancerSourceRanges.orValue([]).filter(r, isCIDR(r) && !cidr("10.0.0.0/8").containsCIDR(r)) + [string(cidr("10.1.2.3/16").masked())])',
        'op: "replace", path: "/spec/externalTrafficPolicy", value: "Local"',
      ),
    ],
  },
  'ingress TLS': {
    resources: ['ingresses'],
    when: 'has(object.spec.rules) && !has(object.spec.tls)',
    mutations: [
      patch(
        'op: "add", path: "/spec/tls", value: object.spec.rules.filter(r, has(r.host)).map(r, Object.spec.tls{hosts: [r.host], secretName: r.host.replace(".", "-").replace("*", "any")})',
      ),
    ],
  },
  'no ingress class': {
    resources: ['ingresses'],
    operations: ['CREATE'],
    when: 'has(object.spec.ingressClassName)',
    mutations: [patch('op: "remove", path: "/spec/ingressClassName"')],
  },
  'claim size and class': {
    resources: ['persistentvolumeclaims'],
    mutations: [
      setting(
        'spec.resources',
        'requests: {"storage": quantity(object.spec.resources.requests.storage).compareTo(quantity("20Gi")) < 0 ? "20Gi" : object.spec.resources.requests.storage}',
      ),
    ],
  },
  'config text': {
    resources: ['configmaps'],
    when: 'has(object.data)',
    mutations: [
      setting(
        '',
        'data: object.data.transformMap(k, v, v.trim().replace("http://", "https://")), immutable: false',
      ),
    ],
  },
  'account defaults': {
    resources: ['serviceaccounts'],
    mutations: [setting('', 'automountServiceAccountToken: false, secrets: [$.secrets{name: "a"}]')],
    failurePolicy: 'Ignore',
  },
  'account pull secrets': {
    resources: ['serviceaccounts'],
    when: '!has(object.imagePullSecrets)',
    mutations: [patch('op: "add", path: "/imagePullSecrets", value: [{"name": "corp"}]')],
  },
  'role subjects': {
    resources: ['rolebindings'],
    when: '!object.?subjects.orValue([]).exists(s, s.name == "auditors")',
    mutations: [
      patch(
        'op: "add", path: "/subjects", value: object.?subjects.orValue([]).filter(s, !has(s.namespace) || s.namespace != "kube-system") + [{"kind": "Group", "name": "auditors"}]',
      ),
    ],
  },
  'network policy DNS': {
    resources: ['networkpolicies'],
    when: '!has(object.spec.egress)',
    mutations: [patch('op: "add", path: "/spec/egress", value: [{"ports": [{"port": 53}]}]')],
  },
  'disruption budgets': {
    resources: ['poddisruptionbudgets'],
    mutations: [setting('spec', 'unhealthyPodEvictionPolicy: "AlwaysAllow"')],
  },
  autoscaler: {
    resources: ['horizontalpodautoscalers'],
    rule: { apiGroups: ['autoscaling'], apiVersions: ['v2'] },
    mutations: [
      setting(
        'spec',
        'maxReplicas: object.spec.maxReplicas + 0, behavior: $.behavior{scaleDown: $.behavior.scaleDown{stabilizationWindowSeconds: 600}}',
      ),
    ],
  },
};
