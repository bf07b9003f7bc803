import { builtInRule, fieldOf } from '../../src/rule-api/index.js';
import { annotation, anyKind } from '../shared/targets.js';

export const lastApplied = builtInRule({
  id: 'last-applied',
  description: 'Client-side apply keeps a copy of the manifest in an annotation.',
  source: 'staging/src/k8s.io/kubectl/pkg/util/apply.go',
  on: anyKind(fieldOf(...annotation('kubectl.kubernetes.io/last-applied-configuration'))),
  keep: 'bookkeeping',
  // The annotation is a copy of the manifest, including any secret values.
  secret: true,
});
