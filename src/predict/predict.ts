import type { Pair } from '../input/pair.js';
import { ENTRIES, entriesOf, type Entry } from '../managed-fields/entries.js';
import { CLIENT_SIDE, KUBECTL, withLastApplied } from '../managed-fields/last-applied.js';
import { beforeFirstApply, recordApply, recordCreate, recordUpdate } from '../managed-fields/record.js';
import type { Model } from '../model/model.js';
import type { DiffOptions, Mode, Warning } from '../types.js';
import { sameJson } from '../values/equal.js';
import { dig, isEmpty, isObject, withMember, type JsonObject } from '../values/json.js';
import { jsonText, parseJson } from '../values/large-integers.js';
import { PENDING, UNKNOWN } from '../values/unknown.js';
import type { WriteContext } from '../write/context.js';
import { unreadableEntry } from '../write/custom-versions.js';
import { applyDefaults } from '../write/defaults.js';
import { merge } from '../write/merge.js';
import { isCertain, type WriteRefusal } from '../write/refusal.js';
import { AS_SENT, forReading, PREDICT } from '../write/settings.js';
import { simulateWrite, type WriteRequest, type WriteResult } from '../write/simulate.js';

export interface Prediction {
  readonly object: JsonObject;
  /** Why the server would refuse the write. */
  readonly refusals: readonly WriteRefusal[];
  readonly warnings?: readonly Warning[];
}

function withEntries(object: JsonObject, entries: Entry[] | undefined, context: WriteContext): JsonObject {
  if (typeof object.metadata !== 'object') return object;
  // If the manifest has an unknown key, then the field set of our entry is unknown too.
  const known = context.holdsUnknown
    ? entries?.map((entry) =>
        JSON.stringify(entry.fieldsV1).includes(PENDING) ? { ...entry, fieldsV1: UNKNOWN } : entry,
      )
    : entries;
  return withMember(object, ENTRIES, known?.length ? known : undefined);
}

/** The object with `UNKNOWN` in place of the engine's own marker for the manifest's unknowns. */
export function withPublicUnknowns(object: JsonObject, context: WriteContext): JsonObject {
  return context.holdsUnknown
    ? (parseJson(jsonText(object).replaceAll(PENDING, UNKNOWN)) as JsonObject)
    : object;
}

/** The stored object after a write, with its `managedFields`. The pair must come from `toPlainPair`. */
export function predictWrite(
  model: Model,
  pair: Pair,
  mode: Mode,
  options: DiffOptions,
  checks: WriteRequest['checks'] = 'none',
): Prediction {
  // A create is a server-side apply in every mode except `client-side`.
  const isKubectl = mode === 'client-side';
  const settings = PREDICT[pair.live || isKubectl ? mode : 'ssa-merge'];
  const write = simulateWrite(model, pair, { mode, options, settings, isPlainJson: true, checks });
  const manager = options.fieldManager ?? (isKubectl ? CLIENT_SIDE : KUBECTL);
  const object = write.before ? updated(write, write.before, manager) : created(write, manager);
  return {
    object: withPublicUnknowns(object, write.context),
    refusals: write.context.log.refusals.filter(isCertain),
    warnings: write.context.log.warnings,
  };
}

function created({ context, merged, after }: WriteResult, manager: string): JsonObject {
  const { model, kind, desired, pair } = context;
  // The object may exist already, and then its managers and generation are not known.
  if (pair.liveUnknown && isObject(after.metadata)) {
    const generation = after.metadata.generation && UNKNOWN;
    return withMember(withMember(after, ENTRIES, UNKNOWN), ['metadata', 'generation'], generation);
  }
  if (!context.settings.applying) return withEntries(after, recordCreate(kind, manager, merged), context);
  const apply = { model, kind, manager, live: {}, manifest: desired, merged: {} };
  return withEntries(after, recordApply(apply, [], true), context);
}

function updated(
  { context, sent, merged, after, entries: start }: WriteResult,
  live: JsonObject,
  manager: string,
): JsonObject {
  const { model, kind, desired, trace } = context;
  const shown = entriesOf(live);
  let object = after;
  let entries: Entry[] | undefined;
  if (context.settings.applying) {
    if (manager === KUBECTL) object = withLastApplied(after, desired);
    const earlier = start ?? (shown?.length === 0 ? beforeFirstApply(kind, live) : shown);
    const apply = { model, kind, manager, live, manifest: desired, merged, differing: trace.differing };
    entries = earlier && recordApply(apply, earlier, trace.rawDifferences > 0 || merged !== live);
  } else if (shown?.length) {
    const seen = asSent(context, sent, live);
    if (!unreadableEntry(context, shown, live, seen))
      entries = recordUpdate(model, kind, manager, shown, live, seen);
  }
  // The server stores nothing if only the timestamps in `managedFields` would change. See
  // `IgnoreManagedFieldsTimestampsTransformer` in k8s.io/apiserver's `pkg/endpoints/handlers/fieldmanager/equality.go`.
  if (sameJson(object, live) && sameOwners(entries ?? [], shown ?? [])) return live;
  const next = withEntries(object, entries, context);
  return typeof next.metadata === 'object'
    ? withMember(next, ['metadata', 'resourceVersion'], UNKNOWN)
    : next;
}

/**
 * The object of a PUT as the field manager sees it: decoded and defaulted, but before admission, feature gates and the
 * kind's registry strategy.
 */
function asSent(write: WriteContext, desired: JsonObject, live: JsonObject): JsonObject {
  const { model, kind } = write;
  const context = write.aside(AS_SENT);
  const merged = merge(kind.root, desired, live, true, context, 0) as JsonObject;
  // The settings for reading do not apply feature gates.
  const reading = context.derive(forReading(AS_SENT));
  const sent = applyDefaults(kind.root, merged, live, reading) as JsonObject;
  const late = kind.source === 'bundled' ? model.knowledge.lateFields.get(kind.id) : undefined;
  if (!late) return sent;
  // The Go type on its own has the defaults, but none of the rules that target the kind.
  const type = model.type(kind.schema.$ref!);
  return late.reduce((object, { path, unset }) => {
    const decoded = applyDefaults(type, withMember({}, path, dig(desired, ...path)), undefined, reading);
    const value = dig(decoded, ...path) ?? unset;
    if (sameJson(value ?? null, dig(object, ...path) ?? null)) return object;
    const changed = withMember(object, path, value);
    // Remove a map that has become empty, unless it is a top-level field such as `spec`.
    const parent = path.slice(0, -1);
    return parent.length > 1 && isEmpty(dig(changed, ...parent))
      ? withMember(changed, parent, undefined)
      : changed;
  }, sent);
}

function sameOwners(a: Entry[], b: Entry[]): boolean {
  const alike = (x: Entry, y: Entry): boolean =>
    x.manager === y.manager &&
    x.operation === y.operation &&
    x.subresource === y.subresource &&
    x.apiVersion === y.apiVersion &&
    sameJson(x.fieldsV1, y.fieldsV1);
  return a.length === b.length && a.every((entry) => b.some((other) => alike(entry, other)));
}
