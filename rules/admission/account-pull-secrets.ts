import type { Pod, ServiceAccount } from 'kubernetes-types/core/v1.js';
import { clause, builtInRule, isEmpty, type RuleContext } from '../../src/rule-api/index.js';
import { mustGuessAdmission, unlessWrittenByUser } from '../shared/authorship.js';
import { accountOf, isCreate, keptFromPlugin, pluginStep } from '../shared/cluster.js';
import { kind } from '../shared/targets.js';

/** When the ServiceAccount is not available, pull secrets that no user wrote are assumed to have come from it. */
const isGuessing = (context: RuleContext): boolean =>
  mustGuessAdmission(context) && !(context.cluster?.knows('/ServiceAccount') && accountOf(context));

export const accountPullSecrets = builtInRule({
  id: 'account-pull-secrets',
  description: "A Pod without image pull secrets gets its service account's.",
  source: 'plugin/pkg/admission/serviceaccount/admission.go',
  clauses: [
    ...keptFromPlugin(unlessWrittenByUser('Pod', 'created', [['spec', 'imagePullSecrets']], isGuessing)),
    clause<Pod>({
      on: kind('Pod'),
      admit: {
        reads: ['/ServiceAccount'],
        isPlugin: true,
        fromCluster(_cluster, context) {
          const account = isCreate(context) ? accountOf(context) : undefined;
          const secrets = (account as ServiceAccount | undefined)?.imagePullSecrets;
          if (!secrets) return [];
          return [
            pluginStep(account!, 'gives its image pull secrets to a Pod that has none', (draft, pod) => {
              if (isEmpty(pod.spec!.imagePullSecrets))
                draft.spec!.imagePullSecrets = secrets.map((secret) => ({ ...secret }));
            }),
          ];
        },
      },
    }),
  ],
});
