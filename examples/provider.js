// A provider in the style of Terraform or Pulumi: it plans with or without a cluster, applies and destroys.
// For each object that it has written, its state holds the URL path, the uid, the manifest and the server's response.
// The last two show what the cluster's webhooks do. They hold Secrets too, so store the state as you would those.
import { createEngine } from 'kube-drift';
import { read, sendPlan } from './send-plan.js';

const idOf = ({ apiVersion, kind, namespace, name }) => `${apiVersion} ${kind} ${namespace} ${name}`;

/** `options` are those of `planAll`, such as `ignore`, `replace` and `each`. */
export function createProvider({ mode = 'ssa-merge', kubernetesVersion, crds = [], each, ...options }) {
  /** The plans, and the path of each manifest. Without a cluster, nothing exists yet. */
  async function prepare(manifests, state, cluster) {
    const ownCrds = manifests.filter(({ kind }) => kind === 'CustomResourceDefinition');
    const { planAll, urlOf } = createEngine({ kubernetesVersion, crds: [...crds, ...ownCrds] });
    const { namespace } = options;
    const wanted = cluster
      ? manifests.map((it) => urlOf({ ...it, metadata: { namespace, ...it.metadata } }))
      : [];
    const paths = cluster ? [...new Set([...wanted, ...state.map(({ path }) => path)])] : [];
    const live = (await Promise.all(paths.map((path) => read(cluster, path)))).filter(Boolean);

    // Its uid keeps an object ours even after someone has edited all of its fields.
    const known = new Set(state.map(({ uid }) => uid));
    const ours = live.filter(({ metadata }) => known.has(metadata.uid));
    const uids = new Map(ours.map((it) => [idOf({ ...it, ...it.metadata }), it.metadata.uid]));
    const { plans, errors } = planAll(manifests, live, mode, {
      ...options,
      prune: true,
      lastApplied: state.map(({ applied }) => applied),
      lastStored: state.map(({ stored }) => stored),
      each: (resource) => ({ uid: uids.get(idOf(resource)), ...each?.(resource) }),
    });
    if (errors.length) throw new Error(errors.map(({ message }) => message).join('\n'));
    return { plans, wanted, urlOf };
  }

  /** Returns the new state. It sends nothing unless every plan can go ahead. */
  async function write(manifests, state, cluster) {
    const { plans, wanted, urlOf } = await prepare(manifests, state, cluster);
    const stuck = plans.find(({ action }) => action === 'blocked' || action === 'unknown');
    if (stuck)
      throw new Error(stuck.message ?? `${stuck.report.resource.kind} has values that are not known yet.`);
    const earlier = new Map(state.map((entry) => [entry.path, entry]));
    const next = new Map(wanted.map((path) => [path, { path, ...earlier.get(path) }]));
    const manifestAt = new Map(wanted.map((path, index) => [path, manifests[index]]));
    for (const plan of plans) {
      const stored = await sendPlan(cluster, plan);
      const entry = stored && next.get(urlOf(stored));
      if (!entry) continue;
      Object.assign(entry, { applied: manifestAt.get(entry.path), stored });
      if (['create', 'adopt', 'replace'].includes(plan.action)) entry.uid = stored.metadata.uid;
    }
    return [...next.values()];
  }

  return {
    plan: async (manifests, state = [], cluster = undefined) =>
      (await prepare(manifests, state, cluster)).plans,
    async apply(manifests, state, cluster) {
      // A render that has failed gives no manifests, which to `planAll` means removing everything.
      if (manifests.length === 0)
        throw new Error('There are no manifests. To remove everything, call destroy.');
      return write(manifests, state, cluster);
    },
    destroy: (state, cluster) => write([], state, cluster),
  };
}
