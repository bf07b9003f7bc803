import { acceptanceChecks } from './acceptance.js';
import { changeMismatches } from './changes.js';
import { exceptionFor } from './exceptions.js';
import { LAST_APPLIED } from './own-writes.js';
import { predictionMismatches } from './prediction.js';
import { conflictsOf, isImmutableRefusal, isShapeRefusal } from './refusals.js';
import { rememberedChecks } from './remembered.js';

const skipFor = (refused) => ({
  skipped: isImmutableRefusal(refused)
    ? 'refused as immutable'
    : isShapeRefusal(refused)
      ? 'refused for its shape'
      : 'refused as invalid',
  detail: isImmutableRefusal(refused) ? undefined : refused.message,
});

/** The checks of one case. Each returns nothing if the library agrees with the server, else mismatches or a reason to skip. */
function checksOf({ isUnknown, validate }, { plain, versioned, bare }, recorded) {
  const { desired, live, lastApplied, answers, manager: fieldManager = 'ours' } = recorded;
  const ours = { fieldManager };
  const { forced, unforced, newcomer, replace, create, createByApply, kubectlApply } = answers;
  const report = (engine, mode, options) =>
    engine.diff(desired, live, mode, { ...options, revealSecrets: true });
  const changes = ({ object, refused }, mode, options = {}, engine = plain) =>
    refused
      ? skipFor(refused)
      : [...changeMismatches(report(engine, mode, options), recorded, object, isUnknown)];
  function strict() {
    const { object, refused } = create ?? replace;
    if (refused) return skipFor(refused);
    // What a new Pod gets for its label keys and AppArmor profiles differs by release.
    const needsRelease =
      create && desired.kind === 'Pod' && /matchLabelKeys|appArmor/i.test(JSON.stringify(desired));
    const found = report(needsRelease ? versioned : plain, 'strict');
    // Without entries, nothing shows whether Kubernetes or a person set a field such as `volumeName`.
    const isWarnedOf = ({ problem, path }) =>
      problem === 'missed drift' &&
      path[0] === 'spec' &&
      found.warnings.some(
        ({ code, message }) => code === 'no-managed-fields' && message.includes(` .spec.${path[1]}`),
      );
    return [...changeMismatches(found, recorded, object, isUnknown)].filter(
      (mismatch) => !isWarnedOf(mismatch),
    );
  }
  const prediction = ({ object, refused }, mode, before, options = ours) =>
    refused
      ? skipFor(refused)
      : [
          ...predictionMismatches(
            versioned.predict(desired, before, mode, options),
            object,
            { ...recorded, live: before },
            isUnknown,
          ),
        ];

  // Without entries of our own, `owned` prunes by the last-applied annotation. Only kubectl's answer shows that.
  const unlessAnnotated = (check) =>
    live.metadata.annotations?.[LAST_APPLIED] ? { skipped: 'applied client-side' } : check();
  // `owned` counts our updates as ours too, and no single write prunes those.
  const unlessUpdated = (check) =>
    live.metadata.managedFields.some(
      ({ manager, operation }) => manager === fieldManager && operation === 'Update',
    )
      ? { skipped: 'our manager also updated' }
      : check();

  const hasEntryOfOtherShape =
    desired.kind === 'HorizontalPodAutoscaler' &&
    live?.metadata.managedFields?.some(({ apiVersion }) => apiVersion !== desired.apiVersion);

  const ownsBlankKey = live?.metadata.managedFields?.some(
    ({ manager, fieldsV1 }) =>
      manager === fieldManager && /\\":null[,}]|protocol\\":\\"\\"/.test(JSON.stringify(fieldsV1)),
  );

  const byKubectl = kubectlApply ?? answers.clientSide;
  /** kubectl fails if and only if the report has a warning of it, or an immutable change. */
  function kubectlRefusal() {
    const { warnings, changes: all } = report(versioned, 'client-side');
    const got =
      warnings.find(({ code }) => code === 'apply-refused') ?? all.find(({ immutable }) => immutable);
    const want = byKubectl.refused;
    return !got !== !want && { problem: want ? 'missed refusal' : 'false refusal', path: [], got, want };
  }

  const onUpdate = {
    strict,
    owned: () => unlessAnnotated(() => changes(newcomer, 'owned')),
    'owned-pruning': () => unlessUpdated(() => unlessAnnotated(() => changes(forced, 'owned', ours))),
    // The manifest that we last applied says what our entry says, so pruning by it must give the same result.
    // A key dropped from `stringData` is a difference: an apply leaves it in `data`, and `lastApplied` removes it.
    // So is a field that survives an apply only because an autoscaler has an entry of its other version,
    // or because its merge key was blank. For the last, spec/histories/last-applied.spec.ts has kubectl's answer.
    ...(lastApplied &&
      !lastApplied.stringData &&
      !hasEntryOfOtherShape &&
      !ownsBlankKey && {
        'owned-last-applied': () => unlessUpdated(() => changes(forced, 'owned', { ...ours, lastApplied })),
      }),
    'ssa-merge': () => changes(forced, 'ssa-merge', ours),
    conflicts() {
      if (!unforced && forced.refused?.status === 500) return skipFor(forced.refused);
      const want = conflictsOf(unforced?.refused ?? {});
      const got = report(plain, 'ssa-merge', ours).conflicts.map(
        ({ manager, field }) => `${manager} ${field}`,
      );
      const missed = want.find((conflict) => !got.includes(conflict));
      const odd = missed ?? got.find((conflict) => !want.includes(conflict));
      const path = odd
        ?.replace(/\[.*?\]/g, '')
        .split('.')
        .slice(1);
      return odd && { problem: missed ? 'missed conflict' : 'false conflict', path, got, want };
    },
    immutable() {
      const { refused } = forced;
      if (refused && !isImmutableRefusal(refused)) return skipFor(refused);
      const all = report(versioned, 'ssa-merge', ours).changes;
      // The server also refuses an empty map in place of an absent one, or a reordered set. Neither is a change, and `strict` catches a missed one.
      if (refused && !all.length) return { skipped: 'refused without a change' };
      const flagged = all.find((change) => change.immutable);
      if (!refused)
        return (
          flagged && { problem: 'false immutable', path: flagged.path, got: flagged.field, want: 'accepted' }
        );
      const path =
        refused.causes
          ?.find(isImmutableRefusal)
          ?.field?.replace(/\[.*?\]/g, '')
          .split('.') ?? [];
      return (
        !flagged && {
          problem: 'missed immutable',
          path,
          got: all.map(({ op, field }) => `${op} ${field}`),
          want: refused.message,
        }
      );
    },
    'apply-refused'() {
      const { refused } = forced;
      // In a scripted history every manifest is valid by itself, so any other refusal comes from the merge and needs the warning too.
      const isDue =
        refused && (isShapeRefusal(refused) || (recorded.mustWarn && !isImmutableRefusal(refused)));
      if (refused && !isDue) return { skipped: 'refused for another reason' };
      const warning = report(plain, 'ssa-merge', ours).warnings.find(({ code }) => code === 'apply-refused');
      const problem = refused ? 'missed warning' : 'false warning';
      return (
        !warning !== !refused && {
          problem,
          path: [],
          got: warning?.message,
          want: refused?.message ?? 'accepted',
        }
      );
    },
    'predict-apply': () => prediction(forced, 'ssa-merge', live),
    'predict-replace': () => prediction(replace, 'strict', live),
  };
  return {
    ...(forced && onUpdate),
    ...(forced && recorded.cluster && rememberedChecks((...asked) => changes(...asked, bare), recorded)),
    ...(validate && acceptanceChecks(validate, versioned, recorded)),
    ...(kubectlApply && live && { 'owned-annotation': () => changes(kubectlApply, 'owned') }),
    ...(byKubectl && { 'predict-client-side': () => prediction(byKubectl, 'client-side', live, {}) }),
    ...(byKubectl &&
      live && {
        'client-side': () => changes(byKubectl, 'client-side'),
        'client-side-refused': kubectlRefusal,
      }),
    ...(createByApply && { 'predict-create': () => prediction(createByApply, 'ssa-merge', undefined) }),
    // Only Kubernetes has written since the manifest was applied, so nothing is drift.
    ...(recorded.untouched && {
      untouched: () =>
        ['strict', 'owned']
          .flatMap((mode) => report(plain, mode, ours).changes)
          .map(({ op, path, field }) => ({
            problem: 'false drift',
            path,
            got: `${op} ${field}`,
            want: 'no change',
          })),
    }),
    ...(recorded.secrets && {
      secrets() {
        const shown = JSON.stringify(plain.diff(desired, live, 'strict'));
        return recorded.secrets
          .filter((secret) => shown.includes(secret))
          .map((secret) => ({ problem: 'secret shown', path: [], got: secret, want: 'a mask' }));
      },
    }),
  };
}

/** The first mismatch that no exception covers, or else the names of the exceptions that were used. */
function verdictOn(mismatches, check, recorded) {
  const names = mismatches.map((mismatch) => exceptionFor({ check, ...mismatch }, recorded));
  if (names.includes(undefined)) return { mismatch: mismatches[names.indexOf(undefined)] };
  return names.length ? { exceptions: [...new Set(names)] } : {};
}

/**
 * Returns a function that tests `library` against one case: a manifest, a live object and the server's answers.
 * That function gives a verdict for each check: `{ check }`, with `mismatch`, `exceptions` or `skipped` unless the two agree.
 * If `library` has `validate`, refusals are compared too, and a verdict on one has `caught` or `missed`.
 */
export function judgeOf(library) {
  const engines = new Map();
  function enginesFor({ release, crds, cluster }) {
    const id = JSON.stringify([release, crds, cluster]);
    // Reports must be right without the server's version; whole objects and immutability need it.
    if (!engines.has(id))
      engines.set(id, {
        // What a policy may do depends on the release.
        plain: library.createEngine({ crds, cluster, kubernetesVersion: cluster && release }),
        bare: cluster && library.createEngine({ crds, kubernetesVersion: release }),
        versioned: library.createEngine({ crds, cluster, kubernetesVersion: release }),
      });
    return engines.get(id);
  }
  return (recorded) =>
    Object.entries(checksOf(library, enginesFor(recorded), recorded)).map(([check, run]) => {
      try {
        const outcome = run() || [];
        return {
          check,
          ...(outcome.skipped || outcome.caught || outcome.missed
            ? outcome
            : verdictOn([outcome].flat(), check, recorded)),
        };
      } catch (error) {
        return { check, mismatch: { problem: 'threw', path: [], got: error.stack, want: 'an answer' } };
      }
    });
}
