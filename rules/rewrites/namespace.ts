import type { Namespace } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, dig, isUnknown, withMember } from '../../src/rule-api/index.js';
import { kind, label } from '../shared/targets.js';

const NAME_LABEL = label('kubernetes.io/metadata.name');
const FINALIZER = 'kubernetes';

export const namespace = builtInRule({
  id: 'namespace',
  description:
    'A Namespace gets a label with its name, and the finalizer kubernetes. An update cannot change spec.finalizers.',
  source: 'pkg/registry/core/namespace/strategy.go',
  clauses: [
    clause<Namespace>({
      on: kind('Namespace'),
      rewrite(object, { resource: { name } }) {
        const isOpen = isUnknown(object.metadata) || isUnknown(object.metadata?.labels);
        return !name || isOpen || dig(object, ...NAME_LABEL) === name
          ? object
          : withMember(object, NAME_LABEL, name);
      },
    }),
    {
      on: kind('Namespace', '.spec.finalizers'),
      keep: {
        reason: 'always',
        initial: (stated: string[] = []) =>
          isUnknown(stated) || stated.includes(FINALIZER) ? stated : [...stated, FINALIZER],
      },
    },
  ],
});
