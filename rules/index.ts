import type { Rule } from '../src/rule-api/index.js';
import type { Knowledge } from '../src/rule-api/knowledge.js';
import { mutatingPolicies } from './admission/mutating-policies.js';
import { checkRules } from './checks/index.js';
import { conversions } from './conversions.js';
import { lateFields } from './late-fields.js';
import { generation } from './metadata/generation.js';
import { needsNoManifest } from './orphans.js';
import { plans } from './plans/index.js';
import { identifyingFields, rolloutField } from './report-hints.js';
import { withEncodedData } from './rewrites/string-data.js';
import { holdsSecret, secretFieldsIfKindless, secretTexts } from './secrets.js';
import * as builtin from './builtin.js';
import schemas from './generated/schemas.json' with { type: 'json' };

/** Rules on the same value run in this order: by id, with admission policies after the built-in plugins. */
export const builtinRules: readonly Rule[] = Object.freeze(
  [...Object.values(builtin), ...checkRules].sort(
    (a, b) => Number(a === mutatingPolicies) - Number(b === mutatingPolicies) || (a.id < b.id ? -1 : 1),
  ),
);

export const knowledge: Knowledge = {
  schemas,
  rules: builtinRules,
  // The generation is incremented after all other changes have been made.
  lastRules: [generation.id],
  conversions,
  // k3s and MicroK8s run the controllers in one program, and write under its name.
  systemManagers: [
    'kube-controller-manager',
    'kube-scheduler',
    'kube-apiserver',
    'kubelet',
    'k3s',
    'kubelite',
  ],
  untracked: ['/Namespace', '/ServiceAccount'],
  allocatedFields: ['nodePort'],
  derivedFields: ['hostPort', 'requests'],
  lateFields,
  plans,
  needsNoManifest,
  holdsSecret,
  secretTexts,
  secretFieldsIfKindless,
  rolloutField,
  identifyingFields,
  prunable: (manifest, kind) => (kind === '/Secret' ? withEncodedData(manifest) : manifest),
};
