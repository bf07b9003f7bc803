// Each public function on real pairs, beside the generic differs and JSON.parse.
import equal from 'fast-deep-equal';
import jsonPatch from 'fast-json-patch';
import { createEngine, formatReport } from 'kube-drift';
import { validate } from 'kube-drift/validate';
import microdiff from 'microdiff';
import { race, round, table, verdict } from './measure.js';
import { pairOf } from './pairs.js';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const OURS = { fieldManager: 'ours' };
const PLAN = { ...OURS, ifExists: 'attach', force: true };

const compare = ({ desired, live }) => jsonPatch.compare(live, desired);
const parse = ({ text }) => JSON.parse(text);
const PEERS = {
  compare,
  microdiff: ({ desired, live }) => microdiff(live, desired),
  'fast-deep-equal': ({ desired, live }) => equal(live, desired),
  'JSON.parse': parse,
};

/** As `kubectl get` shows it. */
const withoutManagedFields = ({ desired, live }) =>
  pairOf(desired, { ...live, metadata: { ...live.metadata, managedFields: undefined } });

export function benchFunctions({ crds, pairs: all, kubectlPairs }) {
  const engine = createEngine({ crds });
  const pairs = all.filter(({ live }) => !live.metadata.annotations?.[LAST_APPLIED]);
  const diffIn =
    (mode, options = mode === 'ssa-merge' ? OURS : undefined) =>
    ({ desired, live }) =>
      engine.diff(desired, live, mode, options);
  const planIn =
    (mode) =>
    ({ desired, live }) =>
      engine.plan(desired, live, mode, PLAN);
  const where = (mode, drifted, from = mode === 'client-side' ? kubectlPairs : pairs) =>
    from.filter((pair) => diffIn(mode)(pair).drifted === drifted);

  let row = table('diff, in microseconds', 'Mode', 'Pairs', 'diff', ...Object.keys(PEERS), 'Ratio', 'Goal');
  for (const [mode, peer, goalInSync, goalDrifted] of [
    ['owned', 'compare', 0.5, 2],
    ['strict', 'compare', 0.8, 2],
    ['ssa-merge', 'JSON.parse', 0.8, 2],
    ['client-side', 'JSON.parse', 1, 3],
  ]) {
    for (const drifted of [false, true]) {
      const set = where(mode, drifted);
      if (set.length === 0) continue;
      const [ours, ...peers] = race(set, [diffIn(mode), ...Object.values(PEERS)]);
      const ratio = ours / peers[Object.keys(PEERS).indexOf(peer)];
      row(
        `\`${mode}\`, ${drifted ? 'drifted' : 'in sync'}`,
        set.length,
        ...[ours, ...peers].map(round),
        `${round(ratio)} of ${peer}`,
        verdict(ratio, drifted ? goalDrifted : goalInSync),
      );
    }
  }

  row = table('Other calls, in microseconds', 'Call', 'Pairs', 'Time', 'Beside', 'Its time', 'Ratio', 'Goal');
  const beside = (name, set, run, baseName, base, goal) => {
    if (set.length === 0) return;
    const [ours, theirs] = race(set, [run, base]);
    row(
      name,
      set.length,
      round(ours),
      baseName,
      round(theirs),
      round(ours / theirs),
      verdict(ours / theirs, goal),
    );
  };
  const inSync = where('owned', false);
  const isCustom = ({ desired }) => crds.some(({ spec }) => desired.apiVersion.startsWith(`${spec.group}/`));
  const ignore = Array.from({ length: 20 }, (_, at) => ({
    kind: 'Deployment',
    field: `.metadata.annotations.example.com/${at}`,
  }));
  const predict = ({ desired, live }) => engine.predict(desired, live, 'ssa-merge', OURS);
  beside(
    '`owned` with `lastApplied: null`, in sync',
    inSync,
    diffIn('owned', { lastApplied: null }),
    'compare',
    compare,
  );
  beside('`owned` with `fieldManager`, in sync', inSync, diffIn('owned', OURS), 'compare', compare);
  beside(
    '`owned` after `kubectl apply`, in sync',
    where('owned', false, kubectlPairs.map(withoutManagedFields)),
    diffIn('owned'),
    'compare',
    compare,
    2,
  );
  beside(
    '`owned` with 20 ignore rules, in sync',
    inSync,
    diffIn('owned', { ignore }),
    'none',
    diffIn('owned'),
    1.2,
  );
  beside('`owned`, custom resources in sync', inSync.filter(isCustom), diffIn('owned'), 'compare', compare);
  beside(
    '`owned`, built-in kinds in sync',
    inSync.filter((pair) => !isCustom(pair)),
    diffIn('owned'),
    'compare',
    compare,
  );
  beside('`strict` with `explain`', pairs, diffIn('strict', { explain: true }), 'JSON.parse', parse);
  beside('`normalize`', pairs, ({ live }) => engine.normalize(live), 'JSON.parse', parse);
  beside('`predict`', pairs, predict, 'JSON.parse', parse, 4);
  beside('`predict`, create', pairs, ({ desired }) => predict({ desired }), 'JSON.parse', parse, 4);
  for (const mode of ['owned', 'strict', 'ssa-merge']) {
    const isNoop = (pair) => planIn(mode)(pair).action === 'noop';
    beside(
      `\`plan\`, \`${mode}\`, noop`,
      pairs.filter(isNoop),
      planIn(mode),
      'its diff',
      diffIn(mode, OURS),
      1.2,
    );
    beside(
      `\`plan\`, \`${mode}\`, a write`,
      pairs.filter((pair) => !isNoop(pair)),
      planIn(mode),
      'JSON.parse',
      parse,
      8,
    );
  }
  beside('`plan`, create', pairs, ({ desired }) => planIn('owned')({ desired }), 'JSON.parse', parse, 8);
  beside('`validate`', pairs, ({ desired }) => validate(desired, { crds }), 'JSON.parse', parse, 3);
  beside(
    '`validate` with `live`',
    pairs,
    ({ desired, live }) => validate(desired, { crds, live }),
    'JSON.parse',
    parse,
  );
  const reports = where('strict', true).map((pair) => ({ ...pair, report: diffIn('strict')(pair) }));
  beside('`formatReport`, drifted', reports, ({ report }) => formatReport(report), 'JSON.parse', parse);
}
