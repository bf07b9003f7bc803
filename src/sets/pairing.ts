import {
  DEFAULT_NAMESPACE,
  describe,
  hasUnknownIdentity,
  pairIdentified,
  withSecretFields,
  type Pair,
} from '../input/pair.js';
import { checkMasks } from '../model/check-rule.js';
import type { Model } from '../model/model.js';
import type { DiffOptions, Resource, SetError, SetOptions } from '../types.js';
import { DriftError } from '../values/errors.js';
import { dig, type JsonObject, type Maybe } from '../values/json.js';
import { withOwnAdmission } from '../write/cluster.js';
import { inferKinds } from './infer-kind.js';
import { membersOf, setError, type Member } from './members.js';
import { Slots, type Slot } from './slots.js';

/** A live object without a manifest. Its pair has the live object on both sides. */
export interface Orphan<Options> {
  readonly index: number;
  readonly pair: Pair;
  readonly options: Options;
  /** The uid of the object that controls it, if one does. */
  readonly controller: Maybe;
}

/** The options that take an array for a set. Each pair gets the one object in the array that matches it. */
const HISTORY = ['lastApplied', 'lastStored'] as const;

/** Manifests and live objects, paired by group, kind, namespace and name. */
export class Pairing<Options extends DiffOptions> {
  readonly model: Model;
  readonly errors: SetError[] = [];
  /** Whether the identity of every manifest is known, so that an unpaired live object certainly has no manifest. */
  complete = true;
  /** The first position among the manifests that holds an `undefined`. */
  readonly missed: number | undefined;
  /** Whether there are live objects but no manifests at all, not even invalid ones. */
  readonly isEmptyRelease: boolean;
  private readonly manifests: Member[];
  private readonly liveOpen: boolean;
  private readonly liveSlots: Slot[] = [];
  private readonly slots: Slots;
  private readonly usedKinds = new Set<string>();

  constructor(
    model: Model,
    desired: unknown,
    live: unknown,
    private readonly options: SetOptions<Options>,
  ) {
    // A CRD among the manifests overrides the live one, which overrides the engine's.
    const crds = new Map<string, object>();
    const found = membersOf(live, 'live', this.errors, crds);
    const stated = membersOf(desired, 'desired', this.errors, crds);
    this.manifests = stated.members;
    this.missed = stated.missed;
    this.isEmptyRelease = found.members.length > 0 && this.manifests.length === 0 && !this.hasBadManifest;
    const learned = model.learn(crds);
    this.slots = new Slots(learned, options.namespace);
    this.liveOpen = found.open;
    inferKinds(learned, found.members, this.manifests);
    if (crds.size > 0) {
      checkMasks(learned, [...crds.keys()], (kind) =>
        [...found.members, ...this.manifests].some(({ identity }) => identity.kind === kind),
      );
    }
    this.model = withOwnAdmission(learned, found.members, this.manifests, options.namespace);
    for (const member of found.members) {
      try {
        const slot = this.slots.of(member.identity, 'live object');
        if (slot.live) throw duplicate('live object', member.identity);
        slot.live = member;
        this.liveSlots.push(slot);
      } catch (error) {
        this.errors.push(setError(error, 'live', member.index, member.identity));
      }
    }
    for (const name of HISTORY) if (options[name]) this.addHistory(name, options[name]);
  }

  /** Runs `visit` on each manifest with its live object and its own options. A `DriftError` fails that pair alone. */
  forEach(visit: (pair: Pair, options: Options) => void): void {
    for (const { index, object, identity } of this.manifests) {
      let slot: Slot | undefined;
      try {
        const isOpen = hasUnknownIdentity(identity);
        if (isOpen) this.complete = false;
        else {
          slot = this.slots.of(identity, 'manifest');
          if (slot.wanted) throw duplicate('manifest', identity);
          slot.wanted = true;
        }
        const live = slot?.live;
        const objects = {
          desired: object,
          live: live?.object,
          liveUnknown: !live && (isOpen || this.liveOpen),
        };
        const pair = pairIdentified(
          this.model,
          objects,
          identity,
          live?.identity ?? identity,
          this.options.namespace,
        );
        if (pair.kind.namespaced) pair.resource.namespace ??= DEFAULT_NAMESPACE;
        this.usedKinds.add(pair.kind.id);
        visit(withSecretFields(pair, live?.secretFields), this.optionsOf(slot));
      } catch (error) {
        const live = isAboutLive(error) ? slot?.live : undefined;
        this.errors.push(
          live
            ? setError(error, 'live', live.index, live.identity)
            : setError(error, 'desired', index, identity),
        );
        this.complete = false;
      }
    }
    if (this.hasBadManifest) this.complete = false;
  }

  /** Returns every live object that was not paired with a manifest. Call it after `forEach`. */
  unpaired(): Orphan<Options>[] {
    return this.liveSlots.flatMap((slot) => {
      if (slot.wanted) return [];
      const { object, identity, index, secretFields } = slot.live!;
      const { apiVersion, kind: kindName, name } = identity as Resource;
      const kind = this.model.kind(apiVersion, kindName);
      const namespace = this.slots.namespaceOf(kind, identity, false);
      const resource = { apiVersion, kind: kindName, name, ...(namespace && { namespace }) };
      const pair = withSecretFields(
        { kind, resource, desired: object, live: object, liveUnknown: false },
        secretFields,
      );
      return { index, pair, options: this.optionsOf(slot), controller: dig(controllerOf(object), 'uid') };
    });
  }

  /**
   * The unpaired objects, except those that need no manifest. An object that a controller owns, or that only Kubernetes
   * wrote, is included only if `isOurs` returns true for it.
   */
  orphans(isOurs?: (orphan: Orphan<Options>) => boolean): Orphan<Options>[] {
    const { model } = this;
    return this.unpaired().filter((orphan) => {
      const live = orphan.pair.live!;
      if (this.needsNoManifest(orphan.pair)) return false;
      return !(controllerOf(live) || isWrittenByKubernetes(live, model)) || isOurs?.(orphan);
    });
  }

  /** Whether an unpaired object is one that normally has no manifest. Call it after `forEach`. */
  needsNoManifest({ live, resource }: Pair): boolean {
    return this.model.knowledge.needsNoManifest(live!, resource, this.usedKinds);
  }

  /** Whether the name of some manifest could not be read. Any unpaired live object may belong to that manifest. */
  get hasNamelessManifest(): boolean {
    return this.errors.some(({ side, resource }) => side === 'desired' && !resource?.name);
  }

  private get hasBadManifest(): boolean {
    return this.errors.some(({ side }) => side === 'desired');
  }

  /** An invalid item in `lastApplied` or `lastStored` could change what any pair prunes, so it fails the whole call. */
  private addHistory(name: (typeof HISTORY)[number], given: unknown): void {
    const errors: SetError[] = [];
    const { members } = membersOf(given, 'desired', errors, new Map());
    inferKinds(this.model, members, this.manifests);
    // An object that was written with `generateName` pairs with nothing.
    for (const { object, identity, index } of members.filter((member) => member.identity.name)) {
      try {
        this.slots.of(identity, name === 'lastApplied' ? 'manifest' : 'stored object')[name] ??= object;
      } catch (error) {
        errors.push(setError(error, 'desired', index));
      }
    }
    const [error] = errors;
    if (error) throw new DriftError('invalid-option', `${name}[${error.index}] is malformed`, error.message);
  }

  /** The options for one pair. A history option is `null` if its array was given, but does not contain this object. */
  private optionsOf(slot: Slot | undefined): Options {
    let options = this.options as unknown as Options;
    for (const name of HISTORY) if (options[name]) options = { ...options, [name]: slot?.[name] ?? null };
    return options;
  }
}

function isAboutLive(error: unknown): boolean {
  return error instanceof DriftError && /managed-fields|different-versions/.test(error.code);
}

function duplicate(side: string, identity: Partial<Resource>): DriftError {
  return new DriftError(
    'duplicate-resource',
    `There is a second ${side} for ${describe(identity)}`,
    'Keep one; the first is used.',
  );
}

function controllerOf(live: JsonObject): Maybe {
  const owners = dig(live, 'metadata', 'ownerReferences');
  return Array.isArray(owners) ? owners.find((owner) => dig(owner, 'controller') === true) : undefined;
}

function isWrittenByKubernetes(live: JsonObject, { knowledge }: Model): boolean {
  const entries = dig(live, 'metadata', 'managedFields');
  return (
    Array.isArray(entries) &&
    entries.length > 0 &&
    entries.every(
      (entry) =>
        !dig(entry, 'subresource') && knowledge.systemManagers.includes(dig(entry, 'manager') as string),
    )
  );
}
