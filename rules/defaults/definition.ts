import type { CustomResourceDefinitionNames } from 'kubernetes-types/apiextensions/v1.js';
import { clause, builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const definitionDefaults = builtInRule({
  id: 'definition-defaults',
  description:
    "A CRD's singular name and listKind default from its kind, and its conversion strategy defaults to None.",
  source: 'staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1/defaults.go',
  clauses: [
    {
      on: type('apiextensions.CustomResourceDefinitionSpec'),
      defaults: { conversion: { strategy: 'None' } },
    },
    clause<CustomResourceDefinitionNames>({
      on: type('apiextensions.CustomResourceDefinitionNames'),
      defaults: {
        singular: (names) => names.kind?.toLowerCase() || undefined,
        listKind: (names) => (names.kind ? `${names.kind}List` : undefined),
      },
    }),
  ],
});
