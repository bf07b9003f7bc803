import { isDeepStrictEqual as equal } from 'node:util';
import { factKey, namesOf, valuesAt } from './places.js';
import { identityOf } from './prediction.js';
import { isShapeRefusal } from './refusals.js';

/** Whether the value, or any value in it, passes the test. */
const holds = (value, test, name = undefined) =>
  test(value, name) ||
  (typeof value === 'object' && Object.entries(value ?? {}).some(([key, child]) => holds(child, test, key)));

/** Whether the stored value lacks a member of the stated one. */
const loses = (stated, stored) =>
  typeof stated === 'object' &&
  Object.entries(stated ?? {}).some(
    ([key, child]) => stored?.[key] === undefined || loses(child, stored[key]),
  );

const isEmptyList = (value) => equal(value, []);
const isZero = (value) => value === null || value === '' || isEmptyList(value) || equal(value, {});
const isTime = (value) => typeof value === 'string' && /^\d{4}-\d\d-\d\dT/.test(value);
const dotted = (path) => namesOf(path).join('.');
const isGenerationLow = ({ path, got, want }) => dotted(path) === 'generation' && want === got + 1;

/** For a check of our apply, the entries of an autoscaler that are in its other version. */
const foreignEntries = (check, { desired, live }) =>
  desired.kind === 'HorizontalPodAutoscaler' &&
  /^(ssa-merge|owned-pruning|conflicts|predict-apply)$/.test(check)
    ? live.metadata.managedFields.filter(({ apiVersion }) => apiVersion !== desired.apiVersion)
    : [];

/** An entry of version 1 has other names for the metrics and the behavior. */
function inTermsOf({ apiVersion }, place) {
  const [, field] = /(targetCPU|alpha\.kubernetes\.io\/(?:metrics|behavior))/.exec(dotted(place)) ?? [];
  if (!field || apiVersion === 'autoscaling/v1') return place;
  return ['spec', field.endsWith('behavior') ? 'behavior' : 'metrics'];
}

/** Version 1 has no target type, so it is derived from the value that the target holds. */
function hasOddTarget(metric) {
  const [{ target }] = Object.values(metric).filter((part) => part?.target);
  const isOf = (...types) => types.includes(metric.type);
  const derived =
    isOf('Resource', 'ContainerResource') && target.averageUtilization != null
      ? 'Utilization'
      : isOf('Object', 'External') && target.averageValue == null
        ? 'Value'
        : 'AverageValue';
  const values = Object.entries(target).filter(([name, value]) => name !== 'type' && value != null);
  return target.type !== derived || values.length > 1;
}

/**
 * The known differences between the library and the server. Each function takes a mismatch and its case, and
 * matches one difference as narrowly as it can. The README of spec/live/differential describes them.
 */
const EXCEPTIONS = {
  'replace-takes-equal-value'(
    { check, ownership, want },
    { desired, live, answers, facts, manager = 'ours' },
  ) {
    if (check !== 'predict-replace' || !ownership) return false;
    const { owner, place } = ownership;
    const [stated, before, after] = [desired, live, answers.replace.object].map(
      (object) => valuesAt(object, place)[0],
    );
    const differsInMemory =
      holds(stated, (value) => isEmptyList(value) || equal(value, {}) || isTime(value)) ||
      Object.entries(facts).some(
        ([at, fact]) => at.startsWith(`${factKey(place)}/`) && (fact === 'quantity' || fact === 'opaque'),
      );
    const isTaken = (want === 'owned') === (owner === `${manager} Update ${desired.apiVersion}`);
    return typeof before === 'object' && equal(before, after) && differsInMemory && isTaken;
  },

  'replace-owns-empty-policy': ({ check, ownership }, { desired }) =>
    check === 'predict-replace' &&
    dotted(ownership?.place ?? []).endsWith('initContainers.restartPolicy') &&
    valuesAt(desired, ownership.place).includes(''),

  'replace-clears-status': ({ check, ownership }, { desired }) =>
    check === 'predict-replace' && desired.kind === 'ServiceCIDR' && ownership?.place[0] === 'status',

  'replace-loses-entries': ({ check, ownership }, { answers: { replace, forced } }) =>
    check === 'predict-replace' &&
    ownership &&
    !replace.object.metadata.managedFields &&
    forced.refused &&
    (isShapeRefusal(forced.refused) || forced.refused.message.includes('duplicate entries')),

  'generation-for-empty-value': (mismatch, { desired }) =>
    isGenerationLow(mismatch) &&
    /^(NetworkPolicy|\w+WebhookConfiguration)$/.test(desired.kind) &&
    holds(
      desired.spec ?? desired.webhooks,
      (value, name) =>
        isEmptyList(value) ||
        (name === 'matchLabels' && equal(value, {})) ||
        (name === 'caBundle' && value === ''),
    ),

  'generation-for-dropped-field': (mismatch, { desired, crds, answers }) =>
    isGenerationLow(mismatch) &&
    (crds.length > 0
      ? mismatch.check === 'predict-apply' && loses({ ...desired, metadata: {} }, answers.forced.object)
      : desired.endpoints?.some((endpoint) => endpoint?.deprecatedTopology)),

  'autoscaler-zero-value'({ check, path, ownership }, recorded) {
    if (!foreignEntries(check, recorded).length) return false;
    const { desired, answers } = recorded;
    const place = inTermsOf(desired, ownership?.place ?? path);
    const isStatedZero = place.some(
      (_, index) => valuesAt(desired, place.slice(0, index + 1)).some(isZero) && index > 0,
    );
    const isEmptied = ownership && !valuesAt(answers.forced.object, place).length && place[0] === 'metadata';
    return (
      isStatedZero || isEmptied || (dotted(place) === 'spec.behavior' && holds(desired.spec.behavior, isZero))
    );
  },

  'autoscaler-target-type': ({ check, path, ownership }, recorded) =>
    foreignEntries(check, recorded).some((entry) => identityOf(entry) === 'ours Apply') &&
    dotted(inTermsOf(recorded.desired, ownership?.place ?? path)).startsWith('spec.metrics') &&
    recorded.desired.spec.metrics?.some(hasOddTarget),

  'owned-keeps-stated-object'({ check, problem, path }, { desired, answers }) {
    if (!/^owned-(pruning|last-applied)$/.test(check) || problem !== 'missed drift') return false;
    const [stated, stored] = [desired, answers.forced.object].map(
      (object) => valuesAt(object, path.slice(0, -1))[0],
    );
    const isLost = ([name, value]) => equal(value, {}) && stored?.[name] === undefined;
    return stated?.[path.at(-1)] === undefined && Object.entries(stated ?? {}).some(isLost);
  },

  'refused-without-a-change'({ problem, path }, { desired, live, facts }) {
    if (problem !== 'missed immutable') return false;
    const [stated, held] = [desired, live].map((object) => valuesAt(object, path)[0]);
    const isSet = facts[factKey(path)] === 'set';
    return held === undefined ? equal(stated, {}) : isSet && equal(stated?.toSorted(), held.toSorted());
  },

  'item-with-some-keys'({ problem, want }, { release, facts, crds }) {
    if (problem !== 'missed warning' || release >= '1.34' || !want.includes('omits key field')) return false;
    // The answers hold no ignored status, so a custom schema's keys are not among the facts.
    return (
      JSON.stringify(crds).includes('"name","port"') ||
      Object.values(facts).some((keys) => Array.isArray(keys) && keys.length > 1)
    );
  },

  'emptied-lifecycle': ({ check, path, got, want }, { desired }) =>
    check.startsWith('predict') &&
    equal([got, want], [{}, undefined]) &&
    valuesAt(desired, path)[0]?.stopSignal,

  'hidden-traffic-policy': ({ check, path, ownership }, { desired, live }) =>
    [desired, live].some((service) => service?.spec?.type === 'ExternalName') &&
    (ownership || check === 'conflicts') &&
    dotted(ownership?.place ?? path) === 'spec.internalTrafficPolicy',

  'backend-port-not-atomic': ({ check, path }, { desired, release }) =>
    desired.kind === 'Ingress' &&
    release < '1.31' &&
    !/^(predict|immutable|strict)/.test(check) &&
    /service\.port(\.\w+)?$/.test(dotted(path)),
};

export const EXCEPTION_NAMES = Object.keys(EXCEPTIONS);

/** The name of the exception that covers a mismatch, if one does. */
export const exceptionFor = (mismatch, recorded) =>
  EXCEPTION_NAMES.find((name) => EXCEPTIONS[name](mismatch, recorded));
