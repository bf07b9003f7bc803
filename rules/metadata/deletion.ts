import { builtInRule } from '../../src/rule-api/index.js';
import { anyKind } from '../shared/targets.js';

export const deletion = builtInRule({
  id: 'deletion',
  description:
    'Only a delete request marks an object as being deleted. An update cannot change its deletionTimestamp.',
  source: 'staging/src/k8s.io/apiserver/pkg/registry/rest/update.go, BeforeUpdate',
  on: anyKind('.metadata.deletionTimestamp', '.metadata.deletionGracePeriodSeconds'),
  keep: 'readOnly',
});
