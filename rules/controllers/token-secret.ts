import { builtInRule } from '../../src/rule-api/index.js';
import { unlessWrittenByUser } from '../shared/authorship.js';
import { annotation, label } from '../shared/targets.js';

const FILLED = [
  ...['token', 'ca.crt', 'namespace'].map((key) => ['data', key]),
  annotation('kubernetes.io/service-account.uid'),
  label('kubernetes.io/legacy-token-last-used'),
  label('kubernetes.io/legacy-token-invalid-since'),
];

export const tokenSecret = builtInRule({
  id: 'token-secret',
  description: 'A controller fills in a service account token Secret.',
  source: 'pkg/controller/serviceaccount/tokens_controller.go',
  clauses: unlessWrittenByUser(
    'Secret',
    'restored',
    FILLED,
    ({ live }) => live?.type === 'kubernetes.io/service-account-token',
  ),
});
