import { object, policy, POLICY_FLAGS, setting } from '../../admission/policies.js';
import { DEFAULT_RELEASE } from './binaries.js';
import { accepted, eventually } from './client.js';
import { startServer } from './server.js';

/** Whether the release under test serves the beta version of MutatingAdmissionPolicy. */
export const hasPolicies = Number(DEFAULT_RELEASE.split('.')[1]) >= 34;

export const startPolicyServer = () =>
  startServer({ flags: [...POLICY_FLAGS, '--enable-priority-and-fairness=false'] });

/**
 * Creates the objects, and waits until admission goes by them: it loads policies in the order of their creation, so a
 * last one shows when it has them all. A policy on a custom kind also waits for the schema, so pass one as `probe`.
 */
export async function install(server, objects, probe = object('v1', 'ConfigMap', 'probe')) {
  const last = policy('last', {
    rule: { resourceNames: ['probe'] },
    mutations: [setting('metadata', 'labels: {"loaded": "yes"}')],
  });
  // Objects that a policy would change, such as its params, come before every policy.
  const isPolicy = ({ kind }) => Number(kind.startsWith('MutatingAdmission'));
  for (const one of [...objects.toSorted((a, b) => isPolicy(a) - isPolicy(b)), ...last])
    accepted(await server.create(one));
  const isLoaded = async () => (await server.create(probe, { dryRun: true })).body.metadata?.labels?.loaded;
  await eventually(isLoaded, 'the policies to be loaded');
}
