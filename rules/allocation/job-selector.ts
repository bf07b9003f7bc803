import {
  clause,
  builtInRule,
  dig,
  fieldOf,
  isEmpty,
  isObject,
  omit,
  UNKNOWN,
  withMember,
  type Clause,
  type Json,
  type JsonObject,
  type Keep,
  type Maybe,
  type PrepareContext,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { withTemplateLabels } from '../defaults/template-labels.js';
import { kind, label } from '../shared/targets.js';

const UID = 'batch.kubernetes.io/controller-uid';
const SELECTED = ['spec', 'selector', 'matchLabels', UID];
const LABELS = ['metadata', 'labels'];
const UID_LABELS = ['controller-uid', UID];
const NAME_LABELS = ['job-name', 'batch.kubernetes.io/job-name'];
const GENERATED_LABELS = [...UID_LABELS, ...NAME_LABELS];

function isGenerated(_: unknown, { desired, live }: RuleContext): boolean {
  // `manualSelector` can be set on a Job after its selector was generated.
  const wasGenerated = !dig(live, 'spec', 'manualSelector') || dig(live, ...SELECTED) !== undefined;
  return wasGenerated && !dig(desired, 'spec', 'manualSelector');
}

const templateLabel = (key: string): string[] => ['spec', 'template', ...label(key)];

function generated(paths: string[][], initial?: Keep['initial']): Clause<Json> {
  return {
    on: kind('batch/Job', ...paths.map((path) => fieldOf(...path))),
    keep: { reason: 'created', if: isGenerated, initial },
  };
}

function getsGenerated(context: RuleContext): boolean {
  const { resource, operation } = context;
  const isJob = resource.kind === 'Job' && resource.apiVersion === 'batch/v1';
  return isJob && operation === 'CREATE' && isGenerated(undefined, context);
}

const generatedName = ({ resource }: RuleContext): string => resource.name || UNKNOWN;

/**
 * If a policy leaves a new Job without labels, decoding makes it share its template's map again. It then gets the generated
 * labels too, unless another mutation follows.
 */
export function withSharedLabels(patched: JsonObject, decoded: JsonObject, context: RuleContext): JsonObject {
  const labels = dig(decoded, ...LABELS);
  if (context.live || !getsGenerated(context) || !isEmpty(dig(patched, ...LABELS)) || !isObject(labels))
    return decoded;
  const added = GENERATED_LABELS.map((key) => [
    key,
    UID_LABELS.includes(key) ? UNKNOWN : generatedName(context),
  ]);
  return withMember(decoded, LABELS, { ...Object.fromEntries(added), ...labels });
}

/** A new Job as admission sees it, before it gets its selector and labels. Any other object stays as it is. */
export function withoutGenerated(object: JsonObject, context: RuleContext): JsonObject {
  const { desired } = context;
  if (!getsGenerated(context)) return object;
  let job = object;
  for (const path of [
    ['spec', 'selector'],
    ...GENERATED_LABELS.map(label),
    ...GENERATED_LABELS.map(templateLabel),
  ])
    if (dig(job, ...path) !== undefined && dig(desired, ...path) === undefined)
      job = withMember(job, path, undefined);
  for (const path of [LABELS, ['spec', 'template', ...LABELS]])
    if (isEmpty(dig(job, ...path))) job = withMember(job, path, undefined);
  return job;
}

/**
 * A new Job without labels shares one label map with its template, and so gets the generated labels too. If a policy or
 * webhook patches the Job, the Job gets its own copy of the map first. When a create is simulated for a Job that
 * exists, the live object shows which of the two happened.
 */
function withInheritedLabels(job: JsonObject, context: PrepareContext): JsonObject {
  const { live, desired, operation, wasMutated } = context;
  if (!live && wasMutated) return withTemplateLabels(job);
  if (operation !== 'CREATE' || !isEmpty(dig(desired, 'metadata', 'labels'))) return job;
  if (!live) return withTemplateLabels(withMember(job, LABELS, undefined));
  const inherited = GENERATED_LABELS.filter((key) => dig(live, ...label(key)) !== undefined);
  // A policy gets the Job without its generated labels.
  for (const key of wasMutated ? inherited : [])
    job = withMember(job, label(key), dig(job, ...label(key)) ?? dig(job, ...templateLabel(key)));
  const labels = dig(job, ...LABELS);
  const absent = GENERATED_LABELS.filter(
    (key) => dig(desired, ...templateLabel(key)) === undefined && dig(live, ...label(key)) === undefined,
  );
  if (!isObject(labels) || !absent.some((key) => key in labels)) return withTemplateLabels(job);
  // If a policy has emptied the Job's labels, defaulting copies the template's again, before any are generated.
  const own = [labels, dig(job, 'spec', 'template', ...LABELS) as JsonObject]
    .map((map) => omit(map, ...absent))
    .find((map) => !isEmpty(map));
  return withTemplateLabels(withMember(job, LABELS, own));
}

export const jobSelector = builtInRule({
  id: 'job-selector',
  description:
    'Unless manualSelector is set, a Job gets a selector and template labels made from its uid and name.',
  source: 'pkg/registry/batch/job/strategy.go, generateSelector',
  clauses: [
    generated([['spec', 'selector']]),
    generated([SELECTED, ...UID_LABELS.map(templateLabel)], UNKNOWN),
    generated(
      NAME_LABELS.map(templateLabel),
      (stated: Maybe, context) =>
        stated ?? (isGenerated(stated, context) ? generatedName(context) : undefined),
    ),
    // The generated labels that a Job inherited from its template were not added by admission, so they must not be
    // replayed from `lastStored`.
    {
      on: kind('batch/Job', ...GENERATED_LABELS.map((key) => fieldOf(...label(key)))),
      keep: { reason: 'created', if: (_, { isLastWrite }) => isLastWrite },
    },
    clause({
      on: kind('batch/Job'),
      prepare: withInheritedLabels,
    }),
  ],
});
