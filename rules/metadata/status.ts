import { builtInRule } from '../../src/rule-api/index.js';

export const status = builtInRule({
  id: 'status',
  description: 'Status is written through its subresource, and a write of the object leaves it alone.',
  source: 'pkg/registry/*/*/strategy.go, GetResetFields',
  on: { kind: '*', if: ({ hasStatus }) => hasStatus, path: '.status' },
  keep: 'unowned',
});
