import { builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const fixedQuotaScopes = builtInRule<string[]>({
  id: 'fixed-quota-scopes',
  description: "A ResourceQuota's scopes are immutable, but may be reordered.",
  source: 'pkg/apis/core/validation/validation.go, ValidateResourceQuotaUpdate',
  on: kind('ResourceQuota', '.spec.scopes'),
  immutable: ({ before = [], after = [] }) =>
    before.some((scope) => !after.includes(scope)) || after.some((scope) => !before.includes(scope)),
});
