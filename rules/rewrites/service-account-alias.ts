import type { PodSpec } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, type Clause } from '../../src/rule-api/index.js';
import { kind, type } from '../shared/targets.js';

function accountOr(fallback: string | undefined): Clause<PodSpec>['defaults'] {
  const account = (spec: PodSpec): string | undefined =>
    spec.serviceAccountName || spec.serviceAccount || fallback;
  return { serviceAccountName: account, serviceAccount: account };
}

export const serviceAccountAlias = builtInRule({
  id: 'service-account-alias',
  description:
    'serviceAccount is an alias of serviceAccountName, which takes precedence. A Pod that sets neither uses the account default.',
  source: 'pkg/apis/core/v1/conversion.go, Convert_v1_PodSpec_To_core_PodSpec',
  clauses: [
    clause<PodSpec>({
      on: type('core.PodSpec'),
      defaults: accountOr(undefined),
      rewrite: (spec) =>
        spec.serviceAccount === spec.serviceAccountName
          ? spec
          : { ...spec, serviceAccount: spec.serviceAccountName },
    }),
    { on: type('core.PodSpec', '.serviceAccountName'), compare: { alias: 'serviceAccount' } },
    clause({ on: kind('Pod', '.spec'), defaults: accountOr('default') }),
  ],
});
