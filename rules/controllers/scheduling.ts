import { builtInRule, dig } from '../../src/rule-api/index.js';
import { unlessWrittenByUser } from '../shared/authorship.js';
import { label } from '../shared/targets.js';

const TOPOLOGY = ['zone', 'region'].map((name) => label(`topology.kubernetes.io/${name}`));

export const scheduling = builtInRule({
  id: 'scheduling',
  description:
    "The scheduler sets a Pod's nodeName. From 1.35, the node's zone and region labels are then copied to the Pod.",
  source: 'pkg/registry/core/pod/storage/storage.go, BindingREST',
  clauses: [
    ...unlessWrittenByUser('Pod', 'created', [['spec', 'nodeName']]),
    ...unlessWrittenByUser(
      'Pod',
      'restored',
      TOPOLOGY,
      (context) => context.since('1.35') && Boolean(dig(context.live, 'spec', 'nodeName')),
    ),
  ],
});
