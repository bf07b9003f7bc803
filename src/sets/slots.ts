import { DEFAULT_NAMESPACE, describe } from '../input/pair.js';
import type { Kind, Model } from '../model/model.js';
import type { Resource } from '../types.js';
import { DriftError } from '../values/errors.js';
import type { JsonObject } from '../values/json.js';
import { entryOf } from '../values/maps.js';
import type { Member } from './members.js';

/** Everything that one call was given for one group, kind, namespace and name. */
export interface Slot {
  live: Member | undefined;
  wanted: boolean;
  lastApplied?: JsonObject;
  lastStored?: JsonObject;
}

/** Slots by group, kind, namespace and name. */
export class Slots {
  private readonly byKind = new Map<string, Map<string, Map<string, Slot>>>();

  constructor(
    private readonly model: Model,
    private readonly namespace: string | undefined,
  ) {}

  /**
   * Returns an object's namespace, or `''` if it has none. If the scope of a kind is not known, a manifest is assumed
   * to be namespaced.
   */
  namespaceOf(kind: Kind, { namespace }: Partial<Resource>, isManifest: boolean): string {
    if (kind.namespaced === false) return '';
    return namespace ?? (kind.namespaced || isManifest ? (this.namespace ?? DEFAULT_NAMESPACE) : '');
  }

  /** Returns the slot for an identity, and creates it if needed. Live objects must be added before manifests. */
  of(identity: Partial<Resource>, side: string): Slot {
    const { apiVersion, kind: kindName, name } = identity;
    if (apiVersion === undefined || kindName === undefined || name === undefined) {
      const missing =
        name === undefined ? ['metadata', 'name'] : [kindName === undefined ? 'kind' : 'apiVersion'];
      const remedy = `State it${side === 'manifest' ? '' : ', or pass the whole list that the server returned'}: objects pair by identity.`;
      throw new DriftError(
        'invalid-object',
        `The ${side} ${describe(identity).replace(/^object /, '')} has no ${missing.at(-1)}`,
        remedy,
        missing,
      );
    }
    const kind = this.model.kind(apiVersion, kindName);
    const namespaces = entryOf(this.byKind, kind.id, () => new Map());
    const isManifest = side !== 'live object';
    // If the scope of the kind is not known, a live object without a namespace shows that it is cluster-scoped.
    const unscoped = kind.namespaced === undefined && isManifest ? namespaces.get('')?.get(name) : undefined;
    if (unscoped) return unscoped;
    const names = entryOf(namespaces, this.namespaceOf(kind, identity, isManifest), () => new Map());
    return entryOf(names, name, () => ({ live: undefined, wanted: false }));
  }
}
