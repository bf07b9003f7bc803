// Plans between the shapes of a Service, on a cluster with one IP family and on one with two.
import { describe, expect, it } from 'vitest';
import { useCluster } from '../plan/cluster.js';
import { MODES, service } from '../plan/manifests.js';

const SHAPES = {
  plain: {},
  headless: { clusterIP: 'None' },
  'headless without a selector': { clusterIP: 'None', selector: undefined },
  'with node ports': { type: 'NodePort' },
};
const VARIANTS = Object.entries(SHAPES).flatMap(([shape, spec]) =>
  [undefined, 'SingleStack', 'PreferDualStack'].map((ipFamilyPolicy) => ({
    title: `${shape}, ${ipFamilyPolicy ?? 'no policy'}`,
    spec: { ...spec, ipFamilyPolicy },
  })),
);
let count = 0;

/** A headless Service without a selector has both families on any cluster. With a selector, they must be real. */
const needsBothFamilies = (from, to) =>
  'selector' in from &&
  !('selector' in to) &&
  !to.type &&
  from.ipFamilyPolicy !== 'SingleStack' &&
  to.ipFamilyPolicy !== 'SingleStack';

describe.each([
  ['one family', []],
  ['two families', ['--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112']],
])('with %s', (_, flags) => {
  const cluster = useCluster({ withWidgets: false, flags });

  it.each(MODES)('each plan from one shape to another finishes, in %s', async (mode) => {
    const failures = [];
    for (const from of VARIANTS)
      for (const to of VARIANTS.filter((to) => flags.length || !needsBothFamilies(from.spec, to.spec))) {
        const name = `web-${count++}`;
        const [first, second] = [from, to].map(({ spec }) => service(name, spec));
        await cluster.carryOut(await cluster.plan(first, mode));
        const plan = await cluster.plan(second, mode, { replace: true });
        const failure = plan.message ?? (await cluster.carryOut(plan).then(() => '', String));
        const { action } = await cluster.plan(second, mode, { replace: true });
        if (failure || action !== 'noop') failures.push(`${from.title} -> ${to.title}: ${failure || action}`);
        await cluster.remove(first);
      }
    expect(failures).toEqual([]);
  });
});
