import type { Container, LimitRange, Pod } from 'kubernetes-types/core/v1.js';
import {
  clause,
  builtInRule,
  dig,
  fieldOf,
  type AdmissionStep,
  type Cluster,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { isCreate, pluginStep } from '../shared/cluster.js';
import { containersOf, mapContainers } from '../shared/pods.js';
import { filledFrom } from '../shared/resource-lists.js';
import { annotation, kind } from '../shared/targets.js';

const RECORD = annotation('kubernetes.io/limit-ranger');

/**
 * Matches one entry of the annotation, which reads like `LimitRanger plugin set: cpu, memory request for container app;
 * cpu limit for init container setup`.
 */
const ENTRY = /^(.{1,500}) (request|limit) for (?:init )?container (.+)$/;

function withRecorded(container: Container, live: Container | undefined, record: string): Container {
  let { resources = {} } = container;
  for (const entry of record.replace(/^[^:]*: /, '').split('; ')) {
    const [, names, side, owner] = ENTRY.exec(entry) ?? [];
    if (owner !== container.name) continue;
    const list = side === 'limit' ? 'limits' : 'requests';
    const given = Object.entries(live?.resources?.[list] ?? {}).filter(([name]) =>
      names!.split(', ').includes(name),
    );
    resources = filledFrom(resources, list, Object.fromEntries(given));
  }
  return resources === container.resources ? container : { ...container, resources };
}

const SIDES = [
  ['requests', 'defaultRequest', 'request'],
  ['limits', 'default', 'limit'],
] as const;
const LISTS = [
  ['containers', 'container'],
  ['initContainers', 'init container'],
] as const;

/** Gives each container the requests and limits that it lacks, and records which in the annotation. */
function fillIn({ spec: range }: LimitRange, draft: Pod, pod: Pod): void {
  const items = range?.limits?.filter(({ type }) => type === 'Container') ?? [];
  const entries: string[] = [];
  for (const [list, noun] of LISTS) {
    pod.spec![list]?.forEach(({ name, resources }, index) => {
      for (const [side, field, word] of SIDES) {
        const defaults: Record<string, string> = Object.assign({}, ...items.map((item) => item[field]));
        const missing = Object.keys(defaults).filter(
          (resource) => dig(resources, side, resource) === undefined,
        );
        if (missing.length === 0) continue;
        (draft.spec![list]![index]!.resources ??= {})[side] = { ...defaults, ...resources?.[side] };
        entries.push(`${missing.sort().join(', ')} ${word} for ${noun} ${name}`);
      }
    });
  }
  if (entries.length)
    (draft.metadata!.annotations ??= {})[RECORD[2]!] = `LimitRanger plugin set: ${entries.join('; ')}`;
}

function stepsFor(cluster: Cluster, context: RuleContext): AdmissionStep<Pod>[] {
  return (isCreate(context) ? cluster.list('/LimitRange', context.resource.namespace ?? 'default') : []).map(
    (range) =>
      pluginStep(range, 'gives a container the requests and limits that it lacks', (draft, pod) =>
        fillIn(range, draft, pod),
      ),
  );
}

/** Without the cluster's LimitRanges or `lastStored`, the LimitRanger annotation shows what was filled in. */
const goesByRecord = ({ cluster, hasLastStored }: RuleContext): boolean =>
  !hasLastStored && !cluster?.knows('/LimitRange');

export const limitRanger = builtInRule({
  id: 'limit-ranger',
  description:
    "Admission fills in a Pod's requests and limits from its namespace's LimitRange, and records that in an annotation.",
  source: 'plugin/pkg/admission/limitranger/admission.go',
  clauses: [
    {
      on: kind('Pod', fieldOf(...RECORD)),
      keep: { reason: 'bookkeeping', if: (_, context) => goesByRecord(context), beforeWebhooks: true },
    },
    clause<Pod>({
      on: kind('Pod'),
      admit: { reads: ['/LimitRange'], isPlugin: true, fromCluster: stepsFor },
      prepare(next, context) {
        if (!goesByRecord(context)) return next;
        const { live } = context;
        const record = dig(live, ...RECORD);
        if (typeof record !== 'string' || !next.spec) return next;
        const byName = new Map(
          containersOf((live as Pod).spec).map((container) => [container.name, container]),
        );
        const spec = mapContainers(next.spec, (container) =>
          withRecorded(container, byName.get(container.name), record),
        );
        return spec === next.spec ? next : { ...next, spec };
      },
    }),
  ],
});
