import {
  builtInRule,
  isObject,
  member,
  sameJson,
  withMember,
  type Json,
  type Maybe,
  type Path,
  type Transition,
} from '../../src/rule-api/index.js';
import { entriesOf, validationsOf, type Validation } from './validations.js';

/** `base`, with what `source` has at `path`. An item of an atomic list has no identity, so that list is taken whole. */
function graft(base: Maybe, source: Maybe, [step, ...below]: Path): Maybe {
  if (typeof step === 'string' && isObject(base) && isObject(source))
    return withMember(base, [step], graft(member(base, step), member(source, step), below));
  if (typeof step !== 'object' || !Array.isArray(base) || !Array.isArray(source)) return source;
  const isNamed = (item: Json): boolean =>
    'value' in step
      ? sameJson(item, step.value)
      : isObject(item) && Object.keys(step.key).every((key) => sameJson(member(item, key), step.key[key]));
  const at = base.findIndex(isNamed);
  const item = graft(base[at], source.find(isNamed), below);
  const items = item === undefined ? [] : [item];
  return at < 0 ? [...base, ...items] : base.toSpliced(at, 1, ...items);
}

/** Each trial runs a rule on the whole value. Past this many changes below one rule, all the rest are blamed. */
const MAX_TRIALS = 100;

/** For a value: the rules that refuse its update though they would accept it in a new object. */
const verdicts = new WeakMap<Transition<Json>, { broken: Validation[]; trials: number }>();

function brokenBy({ before, after, schema }: Transition<Json>): Validation[] {
  return validationsOf(schema).filter(
    (validation) =>
      validation.isTransition && validation.refuses(after, before) && !validation.refuses(after, undefined),
  );
}

/** A rule sees all changes below it. One is to blame if it is refused alone, or if the rest are accepted without it. */
function isToBlame(change: Transition<Json>): boolean {
  const { before, after, path } = change;
  let verdict = verdicts.get(change);
  if (!verdict) verdicts.set(change, (verdict = { broken: brokenBy(change), trials: 0 }));
  const skipsTrial = path.length === 0 || ++verdict.trials > MAX_TRIALS;
  return verdict.broken.some(
    (validation) =>
      skipsTrial ||
      validation.refuses(graft(before, after, path), before) ||
      !validation.refuses(graft(after, before, path), before),
  );
}

export const transitionRules = builtInRule<Json>({
  id: 'transition-rules',
  description:
    "A custom resource's field cannot change in a way that a CEL transition rule, which reads oldSelf, refuses.",
  source: 'staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/validation.go',
  on: { where: (schema) => entriesOf(schema).some(({ rule }) => rule!.includes('oldSelf')) },
  immutable: isToBlame,
  check: (value, context) =>
    validationsOf(context.schema).map((validation) => {
      const old = context.operation === 'UPDATE' ? context.oldValue : undefined;
      const result = !validation.isTransition || validation.run(value, old);
      if (result === true) return undefined;
      const refusal = validation.describe(result, value, context);
      const keepsCode = refusal.code === 'not-checked' || validation.refuses(value, undefined);
      return keepsCode ? refusal : { ...refusal, code: 'immutable' };
    }),
});
