import type { Clause, Codec, Comparison, Effect, Gate, Rule } from '../rule-api/rule.js';
import type { Schema } from '../schema/model.js';
import { ANYTHING, flatten, propertyOf, refOf, type Resolver } from '../schema/resolve.js';
import { isObject, type Json, type Maybe } from '../values/json.js';
import { advance, nextKeys, type ListItem } from '../values/path-pattern.js';
import type { Step } from '../values/path.js';
import { checksAmong, descend, keepBits, selectsSome, type Binding, type RuleIndex } from './bindings.js';
import { decodingOf, shapeOf, type Shape } from './decoding.js';
import { stepOf } from './keys.js';
import { membersOf, type Members } from './members.js';

/**
 * A value's role in its parent: a declared field, a list item or map value, or a field that the schema does not
 * declare.
 */
export type Role = 'field' | 'element' | 'undeclared';

export interface Default {
  readonly rule: Rule;
  readonly value: NonNullable<Clause<Json>['defaults']>[string];
}

/** What the nodes of one schema source share. */
export class Scope {
  /** Nodes that no rule targets by path. Reusing them keeps the node graph of a recursive type finite. */
  readonly shared = new Map<object, Node>();
  readonly sharedUntyped = new Map<object, Node>();
  /** The node of a value that has no schema. */
  readonly opaque: Node;

  constructor(
    readonly rules: RuleIndex,
    readonly resolve: Resolver,
    /** True if the kind has no schema, so that any key may be a declared field. */
    readonly guessed = false,
  ) {
    this.opaque = new Node(this, ANYTHING, '*', 'element', []);
    this.shared.set(ANYTHING, this.opaque);
  }
}

const NO_SCHEMA: Schema = {};
const NO_COMPARISON: Comparison = {};

/** One field of a schema, with the rules that apply to it. Its child nodes are compiled on first use. */
export class Node {
  // The fields that the merge loop reads come first, so that they share a cache line.
  private compiled: Members | undefined = undefined;
  private itemNode: Node | undefined = undefined;
  /** True if no `keep` rule applies here, so that the merge can take its fast path. */
  readonly ordinary: boolean;
  /** Whether server-side apply treats an object here as atomic. */
  readonly atomicObject: boolean;
  /** The merge keys of a keyed list. It is empty for a set, and undefined for an atomic list. */
  readonly keys: readonly string[] | undefined;
  /** The field's default, if that is a constant scalar. */
  readonly constant: Maybe;
  readonly unowned: boolean;
  /** Whether a rule's path selects only some items or keys here, as `[name="app"]` and `example.com/*` do. */
  readonly selects: boolean;

  readonly schema: Schema;
  readonly shape: Shape;
  readonly zero: Maybe;
  readonly dropsEmpty: boolean;
  readonly nullable: boolean;
  readonly unset: Maybe;

  /** The clauses that target this node (`here`), and those that target something below it (`below`). */
  readonly here: readonly Binding[];
  readonly below: readonly Binding[];
  readonly codec: Codec | undefined;
  /** The `KEEP` bits of all `keep` rules here (`keep`), and of those without an `if` (`keepOutright`). */
  readonly keep: number;
  readonly keepOutright: number;
  readonly keepsBelow: boolean;
  readonly gate: Gate | undefined;
  readonly secret: boolean;
  /** The `compare` effects of all clauses here. A later clause overrides an earlier one. */
  readonly comparison: Comparison;
  /** Whether both sides are converted before they are compared. */
  readonly isConverted: boolean;

  /** The value assumed for this field when it is a merge key that an item lacks. */
  readonly keyDefault: Maybe;
  /** For a list with one merge key, the prefix of each item's key in `fieldsV1`. */
  readonly keyPrefix: string | undefined;

  /** This field's key in `fieldsV1`, such as `f:replicas`. */
  readonly fieldsKey: string;
  /** Whether a value here may be a whole object of some other kind. */
  readonly mayEmbed: boolean;
  readonly rewriters: readonly Binding[];
  readonly checks: readonly Binding[];
  readonly immutables: readonly Binding[];
  readonly preparers: readonly Binding[];
  readonly ignorers: readonly Binding[];
  /** This node as a `View` (see `embedded.ts`). Most values have only one node, so they share this array. */
  readonly alone: readonly Node[] = [this];
  /** The bindings whose paths select only some items or keys here. */
  private readonly selectors: readonly Binding[];
  /** A cache of the nodes for such items and keys, keyed by the bindings that match them. */
  private selected: Map<string, Node> | undefined = undefined;

  constructor(
    readonly scope: Scope,
    private readonly source: Schema,
    readonly name: string,
    readonly role: Role,
    inherited: readonly Binding[],
    readonly fallback: Default | undefined = undefined,
    /** Whether this field is an alias of a sibling, as `stringData` is of `data`. An alias is never compared. */
    readonly isAlias = false,
    /** An enclosing value preserves unknown fields, so an apply accepts undeclared fields here too. */
    readonly isUnderOpen = false,
    /**
     * Whether this is inside a built-in value that the server's OpenAPI leaves untyped, so that an apply does not check
     * it.
     */
    readonly isUntyped = false,
  ) {
    const schema = (this.schema = flatten(source, scope.resolve));
    const type = refOf(source);
    this.shape = shapeOf(schema);
    const decoding = decodingOf(schema, this.shape);
    this.zero = decoding.zero;
    this.dropsEmpty = decoding.dropsEmpty;
    this.nullable = decoding.nullable && role !== 'undeclared';
    this.unset = decoding.unset;
    this.atomicObject = schema['x-kubernetes-map-type'] === 'atomic';
    const keys = schema['x-kubernetes-list-map-keys'];
    const listType = schema['x-kubernetes-list-type'];
    this.keys =
      listType === 'set'
        ? []
        : listType === 'map' && Array.isArray(keys)
          ? keys.filter((key) => typeof key === 'string').sort()
          : undefined;

    const bindings = [
      ...(type ? scope.rules.forType(type) : []),
      ...(schema['x-go'] ? [] : scope.rules.forSchema(schema)),
      ...inherited,
    ];
    this.here = bindings.filter(({ pattern, matched }) => matched === pattern.length);
    this.below = bindings.filter(({ pattern, matched }) => matched < pattern.length);
    this.selectors = this.below.filter(selectsSome);
    this.selects = this.selectors.length > 0;
    this.comparison = this.here.reduce(
      (all, { clause }) => (clause.compare ? { ...all, ...clause.compare } : all),
      NO_COMPARISON,
    );
    this.codec = this.comparison.codec;
    this.isConverted = (this.comparison.normalize ?? this.comparison.asType) !== undefined;
    this.keep = keepBits(this.here);
    this.keepOutright = keepBits(this.here.filter(({ keep }) => !keep?.if));
    this.keepsBelow = this.below.some(({ keep }) => keep);
    this.unowned = this.here.some(({ keep }) => keep?.reason === 'unowned');
    this.gate = this.effect('gate');
    this.secret = this.effect('secret') ?? false;
    this.keyDefault = schema['x-go'] ? schema['x-go'].keyDefault : schema.default;
    this.keyPrefix = this.keys?.length === 1 ? `k:{${JSON.stringify(this.keys[0])}:"` : undefined;

    this.fieldsKey = `f:${name}`;
    this.ordinary = this.keep === 0 && !this.unowned;
    const given = fallback ? fallback.value : role === 'field' ? this.unset : undefined;
    this.constant =
      typeof given === 'function' || (typeof given === 'object' && given !== null) ? undefined : given;
    this.mayEmbed = (name !== '' || scope.guessed) && (this.shape === 'any' || !schema['x-go']);
    this.rewriters = this.here.filter(({ clause }) => clause.rewrite);
    this.checks = checksAmong(this.here);
    this.immutables = this.here.filter(({ clause }) => clause.immutable);
    this.preparers = this.here.filter(({ clause }) => clause.prepare);
    this.ignorers = this.here.filter(({ clause }) => clause.ignore);
  }

  /** The effect of the last clause here that has it. Clauses on a kind come after those on a type. */
  private effect<Name extends Effect>(name: Name): Clause<Json>[Name] | undefined {
    return this.here.findLast(({ clause }) => clause[name] !== undefined)?.clause[name];
  }

  /**
   * Whether this is a struct field. Applying a struct gives ownership only of the fields inside it, whereas applying a
   * list item or map value also gives ownership of the item itself.
   */
  get isDeclared(): boolean {
    return this.role === 'field' || this.scope.guessed;
  }

  get members(): Members {
    return this.compiled ?? this.compileMembers();
  }

  member(key: string): Node {
    const { named, rest } = this.members;
    return named[key] ?? (this.selects ? this.selectedChild(key) : undefined) ?? rest;
  }

  /** The members that the schema or a rule names, by name. */
  get named(): [string, Node][] {
    return Object.entries(this.members.named);
  }

  /** The node of every item of this list. */
  get item(): Node {
    return (this.itemNode ??= this.child(this.schema.items ?? ANYTHING, '*', 'element', descend(this.below)));
  }

  /** The node of one particular item, which includes the rules whose selectors match that item. */
  itemFor(item: Json, index: number): Node {
    return (
      (this.selects ? this.selectedChild(stepOf(this, item, index), { item, index }) : undefined) ?? this.item
    );
  }

  private selectedChild(step: Step, listItem?: ListItem): Node | undefined {
    let id = '';
    for (let at = 0; at < this.selectors.length; at++) {
      const { pattern, matched } = this.selectors[at]!;
      const next = advance(pattern, matched, step, listItem);
      if (next >= 0) id += `${listItem ? 'item' : 'key'} ${at} ${next},`;
    }
    if (id === '') return undefined;
    let node = (this.selected ??= new Map()).get(id);
    if (!node) {
      const { source, role } = listItem ? this.item : this.members.rest;
      this.selected.set(id, (node = this.child(source, '*', role, descend(this.below, step, listItem))));
    }
    return node;
  }

  /** Whether the server drops fields that the schema lacks. A bundled schema may just be older than the server. */
  get prunes(): boolean {
    return refOf(this.schema)?.startsWith('#') ?? true;
  }

  private child(source: unknown, name: string, role: Role, inherited: readonly Binding[]): Node {
    const schema: Schema = isObject(source) ? source : ANYTHING;

    const giver = this.here.findLast(({ clause }) => clause.defaults && Object.hasOwn(clause.defaults, name));
    const fallback = giver && { rule: giver.rule, value: giver.clause.defaults![name]! };
    const isAlias = this.below.some(
      ({ clause, pattern, matched }) => clause.compare?.alias === name && matched === pattern.length - 1,
    );
    const shareable = inherited.length === 0 && !fallback && !isAlias && role !== 'undeclared';
    const isUntyped = this.isUntyped || refOf(schema)?.startsWith('?') === true;
    const nodes = isUntyped ? this.scope.sharedUntyped : this.scope.shared;
    const shared = shareable ? nodes.get(schema) : undefined;
    if (shared?.name === name && shared.role === role) return shared;
    const isUnderOpen = this.isUnderOpen || this.schema['x-kubernetes-preserve-unknown-fields'] === true;
    const node = new Node(
      this.scope,
      schema,
      name,
      role,
      inherited,
      fallback,
      isAlias,
      isUnderOpen,
      isUntyped,
    );
    if (shareable && !shared) nodes.set(schema, node);
    return node;
  }

  private compileMembers(): Members {
    const { properties, additionalProperties } = this.schema;
    const open =
      additionalProperties ||
      this.schema['x-kubernetes-preserve-unknown-fields'] ||
      (this.shape !== 'object' && !properties);
    const restSchema = open ? (isObject(additionalProperties) ? additionalProperties : ANYTHING) : NO_SCHEMA;
    const restRole = open ? 'element' : 'undeclared';
    const names = new Set([
      ...(isObject(properties) ? Object.keys(properties) : []),
      ...(open ? this.below.flatMap(({ pattern, matched }) => nextKeys(pattern, matched).names) : []),
      ...(open ? this.here.flatMap(({ clause }) => Object.keys(clause.defaults ?? NO_SCHEMA)) : []),
    ]);
    const nodes = [...names].map((name) => {
      const declared = propertyOf(this.schema, name);
      return this.child(
        declared ?? restSchema,
        name,
        declared ? 'field' : restRole,
        descend(this.below, name),
      );
    });
    const rest = this.child(restSchema, '*', restRole, descend(this.below));
    return (this.compiled = membersOf(nodes, rest));
  }
}
