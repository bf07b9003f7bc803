import { entriesOf, type Entry } from '../managed-fields/entries.js';
import type { FieldSet } from '../managed-fields/field-set.js';
import { fieldsIn } from '../managed-fields/versions.js';
import { sameJson } from '../values/equal.js';
import { dig, type JsonObject } from '../values/json.js';
import type { WriteContext } from './context.js';
import { withOverwritten } from './overwritten.js';
import { Replay } from './replay.js';
import { isSameStored } from './stored-form.js';
import { optionalEntries, tolerating, writersOf } from './what-to-prune.js';

/** The entries of the manager that made the last write. */
function writerEntries(last: WriteContext, entries: Entry[], fieldManager: string | undefined): Entry[] {
  const own = entries.filter(({ subresource }) => !subresource);
  const isNamed = own.some(({ manager }) => manager === fieldManager);
  const names = isNamed
    ? [fieldManager]
    : own.length === 1
      ? [own[0]!.manager]
      : writersOf(last, own, last.desired, undefined);
  return own.filter(({ manager }) => names.includes(manager));
}

/**
 * Returns a function that repeats the previous write's admission on a new object. `last` is the simulated replace of
 * `lastStored` by `lastApplied`, so its differences are what admission did.
 */
export function replayOf(
  context: WriteContext,
  last: { context: WriteContext; before: JsonObject | undefined; after: JsonObject },
  fieldManager: string | undefined,
): ((object: JsonObject) => JsonObject) | undefined {
  const { kind } = context;
  const agreeOn = (key: string): boolean =>
    dig(context.live, 'metadata', key) !== undefined &&
    dig(context.live, 'metadata', key) === dig(last.before, 'metadata', key);
  const isSameVersion = agreeOn('uid') && agreeOn('resourceVersion');
  // Only a dry run has the live object's version and other content. An apply keeps live values, which that may have lost.
  const mayOverwrite =
    isSameVersion && context.settings.applying && !isSameStored(context, last.before!, context.live!);
  if (last.before === last.after && !mayOverwrite) return undefined;
  const malformed = last.context.log.warnings.find(({ code }) => code === 'malformed-value');
  if (malformed)
    return void context.warn(
      'malformed-value',
      `lastStored is not used, because the last write is malformed: ${malformed.message}`,
    );
  // `kubectl apply --dry-run=server` hides `managedFields`. The live object's are the same, apart from the write
  // itself.
  const shown = tolerating(context, () => entriesOf(last.before));
  const entries = shown ?? optionalEntries(context);
  if (!entries && last.before !== last.after) {
    const outcome = 'what people added to it counts as added by admission';
    context.warn(
      'no-managed-fields',
      `lastStored shows no managedFields, so ${outcome}. Fetch it with --show-managed-fields.`,
    );
  }
  const ours = writerEntries(last.context, entries ?? [], fieldManager);
  const createdAt = dig(last.before, 'metadata', 'creationTimestamp');
  const isUpdate = (entries ?? []).some(
    ({ time }, index) => index > 0 || (typeof time === 'string' && time > (createdAt as string)),
  );
  const fieldsOf = (some: Entry[]): FieldSet[] => some.map((entry) => fieldsIn(kind, entry));
  const remembered = {
    stated: last.context.desired,
    input: last.after,
    output: last.before,
    ours: fieldsOf(ours),
    others: fieldsOf((entries ?? []).filter((entry) => !ours.includes(entry))),
  };
  let isCurrent: boolean | undefined;
  const answersThis = (): boolean =>
    (isCurrent ??= isSameVersion && sameJson(context.desired, last.context.desired));
  const replay = new Replay(last.context, shown !== undefined, isUpdate, answersThis);
  return (object) => {
    const replayed = replay.value(kind.root, object, remembered) as JsonObject;
    if (!mayOverwrite || !answersThis()) return replayed;
    // `lastApplied` is the manifest itself, so only the dry run shows what has become of the fields that it has dropped.
    const writer = fieldManager ?? ours[0]?.manager;
    const former = optionalEntries(context)?.filter(
      ({ manager, subresource }) => manager === writer && !subresource,
    );
    const owned = [...fieldsOf(former ?? []), ...(shown ? remembered.others : [])];
    return withOverwritten(kind.root, replayed, context.live, last.before, owned) as JsonObject;
  };
}
