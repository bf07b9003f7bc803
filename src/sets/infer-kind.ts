import { guessedSecretFields, isFromServer, kindsFitting } from '../input/fitting-kinds.js';
import type { Kind, Model } from '../model/model.js';
import type { Member } from './members.js';

/**
 * The items of a typed list have no `kind`. An item that was taken out of its list is given the one built-in kind that
 * fits it. If several fit, it gets none, and pairing reports an error. A manifest of the same name does not decide the
 * kind, since the objects of one application usually share a name.
 */
export function inferKinds(model: Model, items: Member[], manifests: Member[]): void {
  const kindless = items.filter(({ identity }) => !identity.kind || !identity.apiVersion);
  if (kindless.length === 0) return;
  const namesByKind = new Map<Kind, Set<unknown>>();
  for (const { identity } of manifests) {
    if (!identity.apiVersion || !identity.kind) continue;
    const kind = model.kind(identity.apiVersion, identity.kind);
    namesByKind.set(kind, (namesByKind.get(kind) ?? new Set()).add(identity.name));
  }
  const used = [...namesByKind.keys()];

  for (const item of kindless) {
    const { object, identity } = item;
    let kinds = used.filter(({ kind }) => kind === identity.kind);
    if (kinds.length === 0) kinds = kindsFitting(model, object, identity);
    // A hand-written item lacks the defaults that distinguish similar kinds, so it can only be matched by name.
    const goesByName =
      (identity.kind !== undefined || !isFromServer(object)) &&
      !kinds.some(({ root }) => root.members.rest.secret);
    if (goesByName && isAmbiguous(kinds))
      kinds = kinds.filter((kind) => namesByKind.get(kind)?.has(identity.name));
    if (kinds.length === 0 || isAmbiguous(kinds)) continue;
    const { apiVersion, kind } = kinds.find((version) => namesByKind.has(version)) ?? kinds[0]!;
    if (!identity.kind) item.secretFields = guessedSecretFields(model, object, kind);
    Object.assign(identity, { apiVersion: identity.apiVersion ?? apiVersion, kind });
  }
}

/** Several versions of one kind are not ambiguous. */
function isAmbiguous(kinds: Kind[]): boolean {
  return kinds.some(({ id }) => id !== kinds[0]!.id);
}
