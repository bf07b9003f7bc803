import type { Subject } from 'kubernetes-types/rbac/v1.js';
import { clause, builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

const RBAC = 'rbac.authorization.k8s.io';

export const roleBindingDefaults = builtInRule({
  id: 'role-binding-defaults',
  description:
    "The apiGroup of a binding's roleRef, and of its User and Group subjects, defaults to rbac.authorization.k8s.io.",
  source: 'pkg/apis/rbac/v1/defaults.go',
  clauses: [
    { on: type('rbac.RoleRef'), defaults: { apiGroup: RBAC } },
    clause<Subject>({
      on: type('rbac.Subject'),
      defaults: {
        apiGroup: (subject) => (subject.kind === 'User' || subject.kind === 'Group' ? RBAC : undefined),
      },
    }),
  ],
});
