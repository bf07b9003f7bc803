import type { OwnerReference } from 'kubernetes-types/meta/v1.js';
import { builtInRule, sortedJson } from '../../src/rule-api/index.js';
import { anyKind } from '../shared/targets.js';

export const ownerReferences = builtInRule<OwnerReference[]>({
  id: 'owner-references',
  description: 'The server removes duplicate owner references.',
  source: 'staging/src/k8s.io/apiserver/pkg/endpoints/handlers/rest.go, dedupOwnerReferences',
  on: anyKind('.metadata.ownerReferences'),
  rewrite(references) {
    const distinct = new Map(references.map((reference) => [sortedJson(reference), reference]));
    return distinct.size < references.length ? [...distinct.values()] : references;
  },
});
