import type { Kind, Model } from '../model/model.js';
import type { Node } from '../model/node.js';
import type { Json, JsonObject } from '../values/json.js';
import { isPlainJson } from '../values/limits.js';
import type { Path } from '../values/path.js';
import { isApplyBy, type Entry } from './entries.js';
import { commonPaths, FEW_MANAGERS, subtractFields, type FieldSet } from './field-set.js';
import { KUBECTL, lastAppliedText, parseLastApplied } from './last-applied.js';
import { reconciled, withoutRemovedVersions } from './reconcile.js';
import { intactFields, touchedFields } from './touched.js';
import { viewFor } from './versions.js';

/** The sets to which a search for changed fields can be limited, unless they are too many for that to pay. */
export function fieldsOfFew(entries: readonly Entry[]): FieldSet[] | undefined {
  return entries.length > FEW_MANAGERS ? undefined : entries.map((entry) => entry.fieldsV1);
}

export interface Apply {
  model: Model;
  kind: Kind;
  manager: string;
  live: JsonObject;
  manifest: JsonObject;
  /** The live object after the manifest has been merged in and dropped fields have been pruned. */
  merged: JsonObject;
  /** The objects within the manifest that contain a value which, before defaulting, differs from the live one. */
  differing?: ReadonlySet<Json>;
}

/**
 * The fields that still have the value in the last-applied annotation. The manager `kubectl` may take these without a
 * conflict. See `allowedConflictsFromLastApplied` in k8s.io/apimachinery's
 * `pkg/util/managedfields/internal/lastappliedmanager.go`.
 */
function asLastApplied(root: Node, live: JsonObject, apiVersion: string): FieldSet | undefined {
  const recorded = parseLastApplied(lastAppliedText(live));
  return recorded?.apiVersion === apiVersion && isPlainJson(recorded)
    ? intactFields(root, recorded, live)
    : undefined;
}

/**
 * The fields that the manifest, before defaulting, changes or adds. Fields that no other manager owns may be omitted.
 */
export function takenBy(
  { kind, live, manifest, differing }: Apply,
  otherManagers: readonly Entry[],
): FieldSet | undefined {
  return differing && touchedFields(kind.root, live, manifest, { differing }, fieldsOfFew(otherManagers));
}

/**
 * The conflicts of an apply: each field that the manifest changes or adds, and that another manager owns. See
 * `Updater.update` in structured-merge-diff's `merge/update.go`.
 */
export function conflictsOf(apply: Apply, entries: Entry[]): { entry: Entry; path: Path }[] {
  const { model, kind, manager, live, merged } = apply;
  const otherManagers = withoutRemovedVersions(model, kind, entries).filter(
    (entry) => !isApplyBy(entry, manager),
  );
  let touched = takenBy(apply, otherManagers);
  if (touched && manager === KUBECTL)
    touched = subtractFields(touched, asLastApplied(kind.root, live, kind.apiVersion));
  const conflicts: { entry: Entry; path: Path }[] = [];
  for (const entry of otherManagers) {
    const view = viewFor(model, kind, entry, live, merged);
    const taken = view ? touchedFields(...view) : touched;
    if (!taken) continue;
    // Walk the smaller set. With many managers, walking all the changes once per manager would take quadratic time.
    const areMany = otherManagers.length > FEW_MANAGERS;
    const owned = reconciled(model, kind, entry, areMany ? undefined : taken).fieldsV1;
    const [few, many] = areMany ? [owned, taken] : [taken, owned];
    for (const path of commonPaths(few, many)) conflicts.push({ entry, path });
  }
  return conflicts;
}
