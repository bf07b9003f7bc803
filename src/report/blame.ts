import { trailOf, type Place } from '../compare/place.js';
import { managerOf, type Entry } from '../managed-fields/entries.js';
import {
  childFields,
  fieldsKey,
  isLeaf,
  isMember,
  keyOfMember,
  type FieldSet,
} from '../managed-fields/field-set.js';
import { fieldsIn } from '../managed-fields/versions.js';
import type { Kind } from '../model/model.js';
import type { Manager } from '../types.js';
import { addTo } from '../values/maps.js';
import { dig, isEmpty } from '../values/json.js';

/** The part of the path to a place that `managedFields` can name: from below the root to the first atomic value. */
function ownable(place: Place): Place[] {
  const trail: Place[] = [];
  for (const at of trailOf(place)) {
    if (at.parent) trail.push(at);
    if (typeof at.live === 'object' && at.live !== null && isLeaf(at.node, at.live)) break;
  }
  return trail;
}

/** Up to this many entries or lookups, a scan is faster than building an index. */
const FEW = 8;

type Owner = readonly [entry: Entry, fields: FieldSet];

/** The entries that own something at or below one path, each with its part of `fieldsV1` there. */
class Owners {
  private lookUps = 0;
  private below: Map<string, Owners> | undefined = undefined;
  private byKey: Map<string, Owner[]> | undefined = undefined;

  constructor(readonly all: readonly Owner[]) {}

  /** The owners of one child. With `inItem`, managers that own the whole list item as one atomic value count too. */
  at(key: string, inItem: boolean): Owners {
    if (this.all.length <= FEW) return new Owners(narrowed(this.all, key, inItem));
    let found = (this.below ??= new Map()).get(key);
    if (found) return found;
    // Items with duplicate keys are owned as one atomic value, which has no keys to index.
    if (++this.lookUps === FEW && !(inItem && this.all.some(([, fields]) => isEmpty(fields)))) this.index();
    const candidates = this.byKey ? (this.byKey.get(key) ?? []) : this.all;
    this.below.set(key, (found = new Owners(narrowed(candidates, key, inItem))));
    return found;
  }

  private index(): void {
    this.byKey = new Map();
    for (const owner of this.all) for (const key in owner[1]) addTo(this.byKey, key, owner);
  }
}

function narrowed(owners: readonly Owner[], key: string, inItem: boolean): Owner[] {
  const found: Owner[] = [];
  for (const owner of owners) {
    const child = childFields(owner[1], key);
    if (child) found.push([owner[0], child]);
    else if (inItem && isEmpty(owner[1])) found.push(owner);
  }
  return found;
}

/** Finds the managers of an object's live values. It takes linear time even with many lookups and many managers. */
export class Blame {
  private root: Owners | undefined = undefined;

  constructor(
    private readonly kind: Kind,
    private readonly entries: readonly Entry[],
  ) {}

  /** The managers that own the live value at a place, a field inside it, or an atomic value that contains it. */
  at(place: Place): Manager[] {
    if (this.entries.length === 0) return [];
    const trail = ownable(place);
    let owners = this.ownersOf(trail, false);
    if (owners.length === 0 && trail.some(({ node }) => node.comparison.alias !== undefined))
      owners = this.ownersOf(trail, true);
    if (this.kind.conversion?.renamed) owners = owners.filter((owner) => !this.ownsOnlyAbsent(owner, place));
    return owners.map(([entry]) => managerOf(entry));
  }

  /**
   * A field of another API version may convert to several fields here. If the live object has none of them, the entry
   * does not count as a manager of the enclosing object.
   */
  private ownsOnlyAbsent([entry, fields]: Owner, { node, live }: Place): boolean {
    if (entry.apiVersion === this.kind.apiVersion || isMember(fields) || node.shape !== 'object')
      return false;
    return Object.keys(fields).every((key) => dig(live, key.slice(2)) === undefined);
  }

  private ownersOf(trail: Place[], byAlias: boolean): readonly Owner[] {
    let owners = (this.root ??= new Owners(this.entries.map((entry) => [entry, fieldsIn(this.kind, entry)])));
    for (let at = 0; at < trail.length && owners.all.length > 0; at++) {
      const { node, step } = trail[at]!;
      const alias = byAlias ? node.comparison.alias : undefined;
      const key = alias === undefined ? keyOfMember(node, step) : fieldsKey(alias);
      owners = owners.at(key, at > 0 && typeof trail[at - 1]!.step === 'object');
    }
    return owners.all;
  }
}
