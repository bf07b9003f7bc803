import { builtInRule, type Target } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

const of = (...names: string[]): Target[] => type(names.map((name) => `admissionregistration.${name}`));
const matching = { matchPolicy: 'Equivalent', namespaceSelector: {}, objectSelector: {} };

export const admissionDefaults = builtInRule({
  id: 'admission-defaults',
  description:
    "Webhooks and admission policies default to failurePolicy Fail and empty selectors. A webhook's service port defaults to 443.",
  source: 'pkg/apis/admissionregistration/v1/defaults.go',
  clauses: [
    {
      on: of('MutatingWebhook', 'ValidatingWebhook'),
      defaults: { ...matching, failurePolicy: 'Fail', timeoutSeconds: 10 },
    },
    { on: of('MutatingWebhook'), defaults: { reinvocationPolicy: 'Never' } },
    {
      on: of('ValidatingAdmissionPolicySpec', 'MutatingAdmissionPolicySpec'),
      defaults: { failurePolicy: 'Fail' },
    },
    { on: of('MatchResources'), defaults: matching },
    { on: of('RuleWithOperations', 'NamedRuleWithOperations'), defaults: { scope: '*' } },
    {
      on: type(
        ['admissionregistration', 'apiextensions', 'apiregistration'].map(
          (group) => `${group}.ServiceReference`,
        ),
      ),
      defaults: { port: 443 },
    },
  ],
});
