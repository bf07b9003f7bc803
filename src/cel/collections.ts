import { Failure, needs, type Budget } from './failure.js';
import { CelObject, equals, numericValue, typeOf, type Value } from './values.js';

export abstract class CelList extends CelObject {
  readonly type = 'list';

  abstract get size(): number;

  /** `index` is within the list. */
  abstract get(index: number): Value;

  items(): readonly Value[] {
    return Array.from({ length: this.size }, (_, index) => this.get(index));
  }

  equals(other: CelList, budget: Budget): boolean {
    if (this.size !== other.size) return false;
    for (let index = 0; index < this.size; index++)
      if (!equals(this.get(index), other.get(index), budget)) return false;
    return true;
  }

  /** CEL's `+`. */
  concat(other: CelList): CelList {
    return new ArrayList([...this.items(), ...other.items()]);
  }

  /** The position of the first equal item, or -1. */
  indexOf(value: Value, budget: Budget): number {
    for (let index = 0; index < this.size; index++) if (equals(this.get(index), value, budget)) return index;
    return -1;
  }

  /** The zero of the items' type, where a schema gives that type. */
  zeroItem?(): Value | undefined;
}

export class ArrayList extends CelList {
  constructor(private readonly values: readonly Value[]) {
    super();
  }

  get size(): number {
    return this.values.length;
  }

  get(index: number): Value {
    return this.values[index] as Value;
  }

  override items(): readonly Value[] {
    return this.values;
  }
}

/** A map or an object. At run time the server does not tell them apart either. */
export abstract class CelMap extends CelObject {
  readonly type = 'map';
  /** Only an object literal has one, and it equals nothing but another literal of that type. */
  declare readonly typeName?: string;

  abstract get size(): number;

  abstract get(key: Value): Value | undefined;

  abstract keys(): readonly Value[];

  equals(other: CelMap, budget: Budget): boolean {
    if (this.size !== other.size || this.typeName !== other.typeName) return false;
    return this.keys().every((key) => {
      const theirs = other.get(key);
      return theirs !== undefined && equals(this.get(key) as Value, theirs, budget);
    });
  }
}

/** `1`, `1u` and `1.0` are the same key. */
function identityOf(key: Value): unknown {
  const amount = numericValue(key);
  return Number.isInteger(amount) ? BigInt(amount!) : (amount ?? key);
}

/** A map that an expression builds. With a `typeName`, it is an object literal such as `Object.spec{}`. */
export class EntryMap extends CelMap {
  private readonly entries = new Map<unknown, readonly [Value, Value]>();

  constructor(override readonly typeName?: string) {
    super();
  }

  get size(): number {
    return this.entries.size;
  }

  get(key: Value): Value | undefined {
    return this.entries.get(typeof key === 'string' ? key : identityOf(key))?.[1];
  }

  keys(): Value[] {
    const keys: Value[] = [];
    for (const entry of this.entries.values()) keys.push(entry[0]);
    return keys;
  }

  /** Only for whoever is still building the map. */
  set(key: Value, value: Value): void {
    if (typeof key === 'object' && numericValue(key) === undefined) needs(`a map with ${typeOf(key)} keys`);
    this.entries.set(identityOf(key), [key, value]);
  }
}

/** A map whose values are computed when they are first read, such as a policy's `variables`. */
export class LazyMap extends CelMap {
  private readonly results = new Map<string, Value | Failure>();

  constructor(private readonly sources: ReadonlyMap<string, () => Value | Failure>) {
    super();
  }

  get size(): number {
    return this.sources.size;
  }

  get(key: Value): Value | undefined {
    const source = typeof key === 'string' && this.sources.get(key);
    if (!source) return undefined;
    if (!this.results.has(key)) {
      // A source that reads itself finds this, where it would otherwise recurse without end.
      this.results.set(key, new Failure('error', `${key} is defined by itself`));
      this.results.set(key, source());
    }
    const result = this.results.get(key);
    if (result instanceof Failure) throw result;
    return result;
  }

  keys(): Value[] {
    return [...this.sources.keys()];
  }
}
