import { builtInRule, UNKNOWN, type Target } from '../../src/rule-api/index.js';
import { anyKind } from '../shared/targets.js';

const inMetadata = (...fields: string[]): Target[] => anyKind(...fields.map((field) => `.metadata.${field}`));

export const serverFields = builtInRule({
  id: 'server-fields',
  description:
    "The server manages an object's identity and its system metadata, such as uid and resourceVersion.",
  source: 'staging/src/k8s.io/apimachinery/pkg/util/managedfields/internal/stripmeta.go',
  clauses: [
    {
      on: [
        ...anyKind('.apiVersion', '.kind'),
        ...inMetadata('namespace', 'generation', 'selfLink', 'managedFields'),
      ],
      keep: 'unowned',
    },
    {
      on: inMetadata('name', 'uid', 'resourceVersion', 'creationTimestamp'),
      keep: { reason: 'unowned', initial: UNKNOWN },
    },
  ],
});
