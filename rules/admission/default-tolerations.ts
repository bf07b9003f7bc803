import type { Toleration } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, isUnknown } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

const EFFECT = 'NoExecute';

const DEFAULTS = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'].map((key) => ({
  key,
  operator: 'Exists',
  effect: EFFECT,
  tolerationSeconds: 300,
}));

export const defaultTolerations = builtInRule({
  id: 'default-tolerations',
  description:
    'Admission makes a Pod, but not a template, tolerate not-ready and unreachable nodes for 300 seconds, unless it sets its own.',
  source: 'plugin/pkg/admission/defaulttolerationseconds/admission.go',
  clauses: [
    { on: kind('Pod', '.spec'), defaults: { tolerations: DEFAULTS } },
    clause<Toleration[]>({
      on: kind('Pod', '.spec.tolerations'),
      rewrite(stated) {
        const missing = DEFAULTS.filter(
          ({ key }) => !stated.some((own) => (own.key || key) === key && (own.effect || EFFECT) === EFFECT),
        );
        if (missing.length === 0) return stated;
        const isOpen = stated.some((own) => isUnknown(own) || isUnknown(own.key) || isUnknown(own.effect));
        return isOpen ? stated : [...stated, ...missing.map((toleration) => ({ ...toleration }))];
      },
    }),
  ],
});
