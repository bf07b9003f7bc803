// Random histories under each policy of spec/admission/library. `HISTORIES` is the number for each policy and kind.
import fc from 'fast-check';
import * as library from 'kube-drift';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CLASSES } from '../admission/corners.js';
import { ON_ANY_KIND } from '../admission/library/any-kind.js';
import { ON_OTHERS } from '../admission/library/others.js';
import { ON_PODS } from '../admission/library/pods.js';
import { ON_WORKLOADS } from '../admission/library/workloads.js';
import { namespaceWith, object } from '../admission/policies.js';
import { printMismatch } from '../oracle/cases.js';
import { judgeOf } from '../oracle/judge.js';
import { kindsOf, NO_LIMITS } from './differential/admission-rig.js';
import { GADGETS } from './differential/clusters.js';
import { historiesOf } from './differential/history.js';
import { play } from './differential/play.js';
import { settingsFrom } from './differential/rig.js';
import { newTally } from './differential/tally.js';
import { hasPolicies, install, startPolicyServer } from './harness/policies.js';

const { seed, histories } = settingsFrom({ HISTORIES: 2, ...process.env });
const judge = judgeOf(library);

const policies = [
  // A Pod's spec cannot change, so policies on Pods act on creates.
  ...Object.entries(ON_PODS).map(([name, spec]) => [
    name,
    { resources: ['pods'], operations: ['CREATE'], ...spec },
  ]),
  ...Object.entries({ ...ON_ANY_KIND, ...ON_WORKLOADS, ...ON_OTHERS }),
].map(([name, { objects = [], ...spec }], index) => {
  const namespace = `n${index}`;
  const own = [object('v1', 'ServiceAccount', 'a'), ...objects];
  return { name, index, namespace, spec, objects: namespaceWith(namespace, [spec], own, { team: 'shop' }) };
});

describe.skipIf(!hasPolicies)(`a library of policies (SEED=${seed} HISTORIES=${histories})`, () => {
  const rig = { server: undefined, tally: newTally(), coverage: { add() {} } };
  let kinds;
  beforeAll(async () => {
    rig.server = await startPolicyServer();
    kinds = await kindsOf(rig.server);
    const all = [GADGETS, ...CLASSES, ...policies.flatMap(({ objects }) => objects)];
    await install(rig.server, all, object('example.com/v1', 'Gadget', 'probe'));
  });
  afterAll(() => {
    rig.server?.stop();
    console.log(rig.tally.print());
  });

  it.for(policies)('$name', async ({ index, namespace, spec, objects }) => {
    // The engine gets the cluster as the server lists it.
    const cluster = [NO_LIMITS, ...(await Promise.all([...CLASSES, ...objects].map(rig.server.get)))];
    const before = rig.tally.get('comparisons');
    for (const resource of spec.resources) {
      const kind = kinds.find(
        (one) =>
          one.apiVersion !== 'autoscaling/v1' &&
          resource.replace(/ies$/, 'y').replace(/(?<=ss)es$|s$/, '') === one.kind.toLowerCase(),
      );
      for (const history of fc.sample(historiesOf(kind), { seed: seed * 1000 + index, numRuns: histories }))
        for (const played of await play(rig, { ...kind, namespace }, history)) {
          // A diff shows a new container without the token's mount, even if the manifest states that volume.
          if (JSON.stringify(played.desired).includes('kube-api-access-')) continue;
          const verdicts = rig.tally.verdicts(judge({ ...played, cluster, lastApplied: undefined }));
          expect(verdicts.map(printMismatch), played.story.join('; ')).toEqual([]);
        }
    }
    expect(rig.tally.get('comparisons')).toBeGreaterThan(before);
  });
});
