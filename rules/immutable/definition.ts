import { builtInRule, dig } from '../../src/rule-api/index.js';
import { listAt } from '../shared/lists.js';
import { kind } from '../shared/targets.js';

const DEFINITION = 'apiextensions.k8s.io/CustomResourceDefinition';

export const fixedDefinition = builtInRule({
  id: 'fixed-definition',
  description:
    "An established CRD's scope and kind are immutable, and no CRD may remove a version that is in storedVersions.",
  source: 'staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go',
  clauses: [
    {
      on: kind(DEFINITION, '.spec.scope', '.spec.names.kind'),
      immutable: ({ live }) =>
        !listAt(live, 'status', 'conditions').some(
          (state) => dig(state, 'type') === 'Established' && dig(state, 'status') !== 'True',
        ),
    },
    {
      on: kind(DEFINITION, '.spec.versions[*]'),
      immutable({ before, live, next }) {
        const name = dig(before, 'name');
        return (
          listAt(live, 'status', 'storedVersions').includes(name!) &&
          !listAt(next, 'spec', 'versions').some((version) => dig(version, 'name') === name)
        );
      },
    },
  ],
});
