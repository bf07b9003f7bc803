import { fromUint8Array } from 'js-base64';
import { DriftError } from '../values/errors.js';
import { countKeys, dig, put, type Json, type JsonObject, type Maybe } from '../values/json.js';
import { fromBigInt, isExactNumber } from '../values/large-integers.js';
import { isPlain, MAX_DEPTH, MAX_VALUES, tooDeep, tooLarge } from '../values/limits.js';
import { fieldOf, type Path } from '../values/path.js';
import { holdsOutputText, isWrappedSecret } from '../values/pulumi.js';
import { isUnknown, PENDING, UNKNOWN } from '../values/unknown.js';
import type { KindSchema, Schema } from './model.js';
import { flatten, propertyOf } from './resolve.js';

/** A value from which a secret wrapper was removed. Its fields are written as rule paths. */
export interface WrappedSecret {
  readonly value: Maybe;
  readonly field: string;
  /** The same field in every item and under every key, which is where the value was if it has been renamed. */
  readonly fieldByAnyName: string;
}

/** Facts found while copying that later steps need. */
export interface CopyNotes {
  /** Whether there is an integer past 2^53. */
  hasLargeInteger: boolean;
  readonly wrapped: WrappedSecret[];
}

export interface PlainJsonOptions {
  /** Filled in during the copy. Without it, a BigInt is rounded to a number. */
  notes?: CopyNotes;
  /** How error messages refer to the object, such as `manifest`. */
  side?: string;
  /** The marker that replaces each unknown value. */
  unknown?: string;
  /** The text for a `Date` in a field that is not a time, where the caller knows how it was written. */
  spell?: (date: Date) => string | undefined;
}

/** A YAML 1.1 parser reads the unquoted key `.` in `fieldsV1` as a float, and so produces this key. */
export const MISREAD_DOT = 'NaN';

/** A shorter string cannot be an unknown or an `Output` placeholder, so it needs no further test. */
const SHORTEST_MARKER = PENDING.length;

/** Whether a key could be `@kubernetes/client-node`'s replacement for a field name that is not a valid identifier. */
function mayBeRenamed(key: string): boolean {
  return key[0] === '_' || key[1] === '_' || key === 'ref' || key === 'schema';
}

/** The declared field that an undeclared name stands for: `_from` is `from`, `x_kubernetes_a` is `x-kubernetes-a`. */
export function jsonName(schema: Schema, key: string): string | undefined {
  if (!mayBeRenamed(key) || propertyOf(schema, key)) return undefined;
  const names = [key.replace(/^_/, ''), key.replaceAll('_', '-'), `$${key}`];
  return names.find((name) => propertyOf(schema, name)?.['x-go']);
}

/** Copies a caller's value as the JSON that a client would send. */
class PlainCopier {
  private readonly path: (string | number)[] = [];
  private readonly ancestors: object[] = [];
  private count = 0;

  constructor(
    private readonly kind: KindSchema | undefined,
    private readonly options: PlainJsonOptions,
  ) {}

  value(value: unknown): Maybe {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'boolean' || value === null || value === undefined) return value;
    if (typeof value === 'number' || typeof value === 'bigint') return this.number(value);
    if (typeof value !== 'object') throw this.notJson(`A ${typeof value}`);
    if (this.ancestors.length >= MAX_DEPTH) throw this.runaway();
    this.ancestors.push(value);
    const copy = Array.isArray(value)
      ? this.list(value)
      : !isPlain(value)
        ? this.instance(value)
        : isWrappedSecret(value)
          ? this.secret(value as JsonObject)
          : this.object(value as JsonObject);
    this.ancestors.pop();
    return copy;
  }

  private number(given: number | bigint): number {
    if (isExactNumber(given)) return given as number;
    if (typeof given === 'number' && !Number.isFinite(given))
      throw this.notJson(
        String(given),
        'YAML parsers read text such as 12e4567 so. Put it in quotes, or use parseManifests.',
      );
    const { notes } = this.options;
    const { type, 'x-go': go } = this.schemaAt(this.path);
    const isFloat = type === 'number' && go !== undefined;
    const value = typeof given === 'bigint' && notes && !isFloat ? fromBigInt(given) : Number(given);
    if (typeof value === 'number' && !Number.isFinite(value)) throw this.notJson('A BigInt of this size');
    if (notes && !isExactNumber(value)) notes.hasLargeInteger = true;
    return value as number;
  }

  private secret(wrapper: JsonObject): Maybe {
    if (!('value' in wrapper)) throw this.notJson('An encrypted Pulumi secret', 'Pass its value.');
    // An item may have a different index in the other object, so select it by `name`, or select every item if it has
    // none.
    const containers = this.ancestors.filter((ancestor) => !isWrappedSecret(ancestor));
    const steps = this.path.map((step, depth) => {
      if (typeof step === 'string') return fieldOf(step);
      const name = dig(containers[depth + 1], 'name');
      return typeof name === 'string' && containers.length === this.path.length
        ? fieldOf({ key: { name } })
        : '[*]';
    });
    const value = this.value(wrapper.value);
    const byAnyName = steps.map((step, depth) => (this.isNamedByUser(depth) ? '[*]' : step));
    this.options.notes?.wrapped.push({
      value,
      field: steps.join('') || '.*',
      fieldByAnyName: byAnyName.join('') || '.*',
    });
    return value;
  }

  /** Whether a step of the path is a list item or a map key. Where there is no schema, the last step may be one. */
  private isNamedByUser(depth: number): boolean {
    const step = this.path[depth]!;
    if (typeof step === 'number') return true;
    const parent = this.schemaAt(this.path.slice(0, depth));
    if (propertyOf(parent, step)) return false;
    return Boolean(parent.additionalProperties) || (depth === this.path.length - 1 && !parent.properties);
  }

  private text(text: string): string {
    // Only the manifest is refused. A live object may contain this text from an earlier mistake, which a plan must be
    // able to fix.
    if (this.options.unknown === PENDING && holdsOutputText(text)) throw this.unresolved();
    return isUnknown(text) ? (this.options.unknown ?? UNKNOWN) : text;
  }

  private name(key: string): string {
    if (key === MISREAD_DOT && this.path.includes('fieldsV1')) return '.';
    if (mayBeRenamed(key)) return jsonName(this.schemaAt(this.path), key) ?? this.text(key);
    return key.length < SHORTEST_MARKER ? key : this.text(key);
  }

  private list(list: unknown[]): Json[] {
    const copy: Json[] = [];
    for (let index = 0; index < list.length; index++) copy.push(this.child(index, list[index]) ?? null);
    return copy;
  }

  private object(object: JsonObject): JsonObject {
    // A large object built key by key becomes a V8 dictionary, which slows every loop that sees one.
    const copy: JsonObject = countKeys(object) > 16 ? { ...object } : {};
    let isRegular = true;
    for (const key in object) {
      const name = this.name(key);
      const value = this.child(name, object[key]);
      put<Maybe>(copy, key, value);
      if (value === undefined || name !== key) isRegular = false;
    }
    if (isRegular) return copy;
    return Object.fromEntries(
      Object.entries(copy).flatMap(([key, value]) => (value === undefined ? [] : [[this.name(key), value]])),
    );
  }

  private child(step: string | number, value: unknown): Maybe {
    if (++this.count > MAX_VALUES) throw tooLarge();
    if (typeof value === 'string' && value.length < SHORTEST_MARKER) return value;
    this.path.push(step);
    const copy = this.value(value);
    this.path.pop();
    return copy;
  }

  private instance(value: object): Maybe {
    if ('__pulumiOutput' in value) throw this.unresolved();
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === 'Date') return this.date(value as Date);
    if (tag === 'Uint8Array') return fromUint8Array(value as Uint8Array);
    if ('toJSON' in value && typeof value.toJSON === 'function') return this.value(value.toJSON());
    if (tag !== 'Object') throw this.notJson(`A ${tag}`);
    return this.object({ ...value });
  }

  /** Outside a time field, a `Date` was a string that a YAML 1.1 parser read as a timestamp. */
  private date(date: Date): string {
    if (Number.isNaN(date.getTime())) throw this.notJson('An invalid Date');
    const text = Date.prototype.toISOString.call(date);
    const schema = this.schemaAt(this.path);
    if (schema.$ref === 'MicroTime') return text.replace('Z', '000Z');
    const time = text.replace('.000Z', 'Z');
    if (schema.$ref === 'Time') return time;
    return (
      this.options.spell?.(date) ?? (schema.format === 'date-time' ? time : time.replace('T00:00:00Z', ''))
    );
  }

  /** Looked up only for the few values that need it. */
  private schemaAt(path: readonly (string | number)[]): Schema {
    if (!this.kind) return {};
    const { resolve } = this.kind;
    return path.reduce<Schema>(
      (schema, step) =>
        flatten(
          typeof step === 'number' ? schema.items : (propertyOf(schema, step) ?? schema.additionalProperties),
          resolve,
        ),
      flatten(this.kind.schema, resolve),
    );
  }

  private unresolved(): DriftError {
    return this.notJson(
      'An unresolved Pulumi Output',
      'Resolve it with apply, or pass UNKNOWN in its place.',
    );
  }

  private notJson(what: string, remedy = 'Pass plain data.'): DriftError {
    const problem = `${what}${this.options.side ? ` in the ${this.options.side}` : ''} is not JSON`;
    return new DriftError('invalid-object', problem, remedy, this.shownPath());
  }

  /** The path down to the first field that should be a string. Any key below that may be part of a secret value. */
  private shownPath(): Path {
    const path: (string | number)[] = [];
    for (const step of this.path)
      if (this.schemaAt(path).type !== 'string') path.push(step);
      else break;
    return path;
  }

  private runaway(): DriftError {
    const repeat = this.ancestors.findIndex((value, depth) => this.ancestors.indexOf(value) < depth);
    if (repeat < 0) return tooDeep([...this.path]);
    const path: Path = this.path.slice(0, repeat);
    return new DriftError(
      'cycle',
      'The object contains itself',
      "Pass plain data, such as cdk8s's toJson().",
      path,
    );
  }
}

/** A deep copy as plain JSON: no `undefined`, `Date`, class instance or renamed field. It enforces the input limits. */
export function toPlainJson(object: object, kind?: KindSchema, options: PlainJsonOptions = {}): JsonObject {
  return new PlainCopier(kind, options).value(object) as JsonObject;
}
