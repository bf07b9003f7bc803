import fc from 'fast-check';
import { object } from '../../admission/policies.js';
import { install, startPolicyServer } from '../harness/policies.js';
import { GADGETS, NAMED_CLASSES, randomClasses, randomNamespace } from './clusters.js';
import { customKind } from './crds.js';
import { rolled } from './dice.js';
import { gatesOf } from './gates.js';
import { historiesOf } from './history.js';
import { play } from './play.js';
import { builtInKinds } from './schema.js';
import { newTally } from './tally.js';

const NAMESPACES = 8;
/** Each kind's share of the histories. */
const SHARES = {
  Pod: 6,
  Deployment: 4,
  Job: 2,
  StatefulSet: 1,
  Service: 2,
  ConfigMap: 1,
  Secret: 1,
  PersistentVolumeClaim: 1,
  Ingress: 1,
  Gadget: 2,
};

/** One LimitRange of another namespace tells the engine that a namespace without one has none. */
export const NO_LIMITS = object('v1', 'LimitRange', 'none', { namespace: 'elsewhere' });

/** The server's built-in kinds, and Gadget. */
export async function kindsOf(server) {
  const builtIn = builtInKinds(await server.openapi());
  return [
    ...builtIn.map((kind) => ({ ...kind, isGated: gatesOf(server.version, kind.kind) })),
    customKind(GADGETS, builtIn[0].node.fields.metadata),
  ];
}

function randomCluster(dice) {
  const namespaces = Array.from({ length: NAMESPACES }, (_, index) => {
    const [name, uniform] = [`n${index}`, index % 2 === 0];
    return { name, uniform, objects: randomNamespace(dice, name, uniform) };
  });
  return { classes: randomClasses(dice), namespaces };
}

/** Histories of a kind, each in one of the namespaces. Some Pods name a class. */
function placedHistoriesOf(kind, namespaces) {
  const named = Object.entries(kind.kind === 'Pod' ? NAMED_CLASSES : {}).map(([field, names]) => [
    field,
    fc.constantFrom(...names),
  ]);
  return fc.record({
    history: historiesOf(kind),
    namespace: fc.constantFrom(...namespaces),
    classes: fc.record(Object.fromEntries(named), { requiredKeys: [] }),
  });
}

/** Starts a server with random limits, classes and policies, and plans a run of `histories` in it. */
export async function startAdmissionRig({ seed, histories, kinds: only }) {
  const server = await startPolicyServer();
  const served = await kindsOf(server);
  const [{ classes, namespaces }] = fc.sample(rolled(randomCluster), { seed, numRuns: 1 });
  const all = [GADGETS, ...classes, ...namespaces.flatMap(({ objects }) => objects)];
  await install(server, all, object('example.com/v1', 'Gadget', 'probe'));

  const kinds = served.filter(({ kind }) => kind in SHARES && (only?.includes(kind) ?? true));
  const total = kinds.reduce((sum, { kind }) => sum + SHARES[kind], 0);
  const rig = { server, tally: newTally(), coverage: { add() {} } };
  return {
    ...rig,
    runs: kinds.map((kind, index) => ({
      kind,
      arbitrary: placedHistoriesOf(kind, namespaces),
      parameters: { seed: seed * 1000 + index, numRuns: Math.ceil((histories * SHARES[kind.kind]) / total) },
    })),
    /** Plays one history, and gives its cases, each with what an engine must know of the cluster. */
    async play(kind, { history, namespace: { name, uniform, objects }, classes: named }) {
      const { manifest } = history;
      const withClasses =
        kind.kind === 'Pod' ? { ...manifest, spec: { ...manifest.spec, ...named } } : manifest;
      const cases = await play(rig, { ...kind, namespace: name }, { ...history, manifest: withClasses });
      return cases.map((found) => ({ ...found, uniform, cluster: [...classes, ...objects, NO_LIMITS] }));
    },
  };
}
