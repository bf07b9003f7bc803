import type { ReplicationControllerSpec } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, dig, isEmpty, isUnknown, withMember } from '../../src/rule-api/index.js';
import { kind, type } from '../shared/targets.js';

export const INHERITS_LABELS = ['batch/Job', '/ReplicationController'];

export function withTemplateLabels<T extends object>(object: T): T {
  const labels = dig(object, 'spec', 'template', 'metadata', 'labels');
  const isBare = isEmpty(dig(object, 'metadata', 'labels')) && !isUnknown(dig(object, 'metadata'));
  return isBare && !isEmpty(labels) ? withMember(object, ['metadata', 'labels'], labels) : object;
}

export const templateLabels = builtInRule({
  id: 'template-labels',
  description:
    "A Job or ReplicationController without labels gets its template's. A ReplicationController's selector defaults to them too.",
  source: 'pkg/apis/batch/v1/defaults.go and pkg/apis/core/v1/defaults.go',
  clauses: [
    clause({ on: kind(INHERITS_LABELS), rewrite: withTemplateLabels }),
    clause<ReplicationControllerSpec>({
      on: type('core.ReplicationControllerSpec'),
      defaults: {
        selector: ({ template }) =>
          isEmpty(template?.metadata?.labels) ? undefined : template!.metadata!.labels,
      },
    }),
  ],
});
