import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const flowControlDefaults = builtInRule({
  id: 'flow-control-defaults',
  description:
    'A FlowSchema gets a default matchingPrecedence, and a priority level gets default concurrency shares and queue settings.',
  source: 'pkg/apis/flowcontrol/v1/defaults.go',
  clauses: [
    { on: type('flowcontrol.FlowSchemaSpec'), defaults: { matchingPrecedence: 1000 } },
    {
      on: type('flowcontrol.LimitedPriorityLevelConfiguration'),
      defaults: { nominalConcurrencyShares: 30, lendablePercent: 0 },
    },
    {
      on: type('flowcontrol.ExemptPriorityLevelConfiguration'),
      defaults: { nominalConcurrencyShares: 0, lendablePercent: 0 },
    },
    {
      on: type('flowcontrol.QueuingConfiguration'),
      defaults: { queues: 64, handSize: 8, queueLengthLimit: 50 },
    },
  ],
});
