import type { Cluster } from '../rule-api/admission.js';
import type { Conversion, Knowledge } from '../rule-api/knowledge.js';
import type { Rule } from '../rule-api/rule.js';
import { bundledTypeNames } from '../schema/bundled.js';
import { Catalog } from '../schema/catalog.js';
import { apiVersionsOfCrd, schemaFromCrd } from '../schema/crd.js';
import { groupOf, withoutGroup, type KindSchema } from '../schema/model.js';
import type { Resolver } from '../schema/resolve.js';
import type { SchemaOptions } from '../types.js';
import { parseRelease, type Release } from '../values/release.js';
import { RuleIndex, type Admitter, type Attachment } from './bindings.js';
import { Node, Scope } from './node.js';

/** One version of a kind, with its rules bound. */
export interface Kind extends KindSchema {
  readonly group: string;
  /** `group/Kind`, the same for every version. */
  readonly id: string;
  readonly root: Node;
  readonly conversion: Conversion | undefined;
  readonly admitters: readonly Admitter[];
  /** The admission clauses that run even when nothing is known about the cluster. */
  readonly admittersWithoutCluster: readonly Admitter[];
}

/** The input can name any number of kinds that have no schema, so the cache keeps only this many of them. */
const MAX_SCHEMALESS = 2000;

/** Schemas and rules, compiled on first use. */
export class Model {
  private readonly kinds = new Map<string, Map<string, Kind>>();
  private readonly types = new Map<string, Node>();
  private readonly releases = new Map<string, boolean>();
  private readonly schemaless: Kind[] = [];
  private ownChecks: boolean | undefined = undefined;

  private constructor(
    readonly knowledge: Knowledge,
    private readonly catalog: Catalog,
    private readonly scope: Scope,
    readonly release: Release,
    /** Whether the release was given, rather than assumed. */
    readonly versioned: boolean,
    private readonly learned?: { from: Model; crds: ReadonlyMap<string, object> },
    readonly cluster: Cluster | undefined = undefined,
  ) {}

  static create(knowledge: Knowledge, rules: readonly Rule[], options: SchemaOptions): Model {
    const catalog = new Catalog(knowledge.schemas, options);
    const scope = new Scope(new RuleIndex(rules), catalog.bundled.resolve);
    return new Model(knowledge, catalog, scope, catalog.release, options.kubernetesVersion !== undefined);
  }

  /** Returns a new model that also knows these CRDs, which are keyed by `group/Kind`. */
  learn(crds: ReadonlyMap<string, object>): Model {
    if (crds.size === 0) return this;
    return new Model(
      this.knowledge,
      this.catalog,
      this.scope,
      this.release,
      this.versioned,
      {
        from: this,
        crds,
      },
      this.cluster,
    );
  }

  /** Returns a new model that also knows the cluster's configuration. */
  inCluster(cluster: Cluster): Model {
    const learned = { from: this, crds: new Map() };
    return new Model(
      this.knowledge,
      this.catalog,
      this.scope,
      this.release,
      this.versioned,
      learned,
      cluster,
    );
  }

  /** Whether objects of a kind with this name may configure admission. */
  configuresAdmission(kindName: string | undefined): boolean {
    return this.scope.rules.admissionKinds.has(kindName);
  }

  /** Whether any of the caller's rules has a `check`. */
  get hasOwnChecks(): boolean {
    return (this.ownChecks ??= [...this.scope.rules.checking].some(
      (rule) => !this.knowledge.rules.includes(rule),
    ));
  }

  get masks(): readonly Attachment[] {
    return this.scope.rules.masks;
  }

  /** The text of the `unknown-release` warning, if `kubernetesVersion` is newer than any release that is modelled. */
  get unknownRelease(): string | undefined {
    return this.catalog.unknownRelease;
  }

  kind(apiVersion: string, name: string): Kind {
    return this.kinds.get(name)?.get(apiVersion) ?? this.remember(this.lookUp(apiVersion, name));
  }

  /** A bundled type on its own, such as `core/v1.PodSpec`. */
  type(name: string): Node {
    if (!this.types.has(name)) this.types.set(name, new Node(this.scope, { $ref: name }, '*', 'element', []));
    return this.types.get(name)!;
  }

  /** Each version of a type that is named with or without its version. */
  typesNamed(name: string): Node[] {
    return bundledTypeNames(this.knowledge.schemas, name).map((type) => this.type(type));
  }

  /** The name of each kind that has a schema. */
  kindNames(): string[] {
    const { learned } = this;
    return learned
      ? [...learned.from.kindNames(), ...[...learned.crds.keys()].map(withoutGroup)]
      : this.catalog.kindNames();
  }

  private apiVersionsOf(name: string): string[] {
    const { learned } = this;
    if (!learned) return this.catalog.apiVersionsOf(name).flat();
    const own = [...learned.crds].flatMap(([id, crd]) =>
      withoutGroup(id) === name ? apiVersionsOfCrd(crd) : [],
    );
    return [...learned.from.apiVersionsOf(name), ...own];
  }

  /** Each version of a kind that has a schema, in one group or in any. */
  versionsOf(name: string, group: string | undefined): Kind[] {
    return this.apiVersionsOf(name)
      .filter((apiVersion) => group === undefined || group === groupOf(apiVersion))
      .map((apiVersion) => this.kind(apiVersion, name))
      .filter(({ source }) => source !== 'none');
  }

  /** Whether the modelled release is at least this one. Rules call this in hot paths, so the answers are cached. */
  readonly since = (release: string): boolean => {
    let answer = this.releases.get(release);
    if (answer === undefined) this.releases.set(release, (answer = this.release >= parseRelease(release, 0)));
    return answer;
  };

  private lookUp(apiVersion: string, name: string): Kind {
    const { catalog, learned } = this;
    if (!learned) return this.compile(catalog.find(apiVersion, name) ?? catalog.schemaless(apiVersion, name));
    const known = learned.from.kind(apiVersion, name);
    const crd = known.source === 'bundled' ? undefined : learned.crds.get(known.id);
    const schema = crd && schemaFromCrd(crd, apiVersion, catalog.bundled);
    return schema ? this.compile(schema) : known;
  }

  private compile(schema: KindSchema): Kind {
    const group = groupOf(schema.apiVersion);
    const { rules } = this.scope;
    const admitters = rules.admittersOf(schema);
    return {
      ...schema,
      group,
      id: `${group}/${schema.kind}`,
      root: new Node(
        this.scopeFor(schema.source, schema.resolve),
        schema.schema,
        '',
        'element',
        rules.forKind(schema),
      ),
      admitters,
      admittersWithoutCluster: admitters.filter(({ clause }) => typeof clause.admit === 'function'),
      conversion: this.knowledge.conversions.find(
        (conversion) => conversion.group === group && (conversion.kind ?? schema.kind) === schema.kind,
      ),
    };
  }

  /** A custom schema gets its own scope, so that its nodes are garbage collected with its model. */
  private scopeFor(source: KindSchema['source'], resolve: Resolver): Scope {
    return source === 'bundled' ? this.scope : new Scope(this.scope.rules, resolve, source === 'none');
  }

  private remember(kind: Kind): Kind {
    if (kind.source === 'none' && this.schemaless.push(kind) > MAX_SCHEMALESS) {
      // Evict the most recent entry, so that a loop over more kinds than fit still finds most of them in the cache.
      const [dropped] = this.schemaless.splice(-2, 1) as [Kind];
      const versions = this.kinds.get(dropped.kind)!;
      versions.delete(dropped.apiVersion);
      if (versions.size === 0) this.kinds.delete(dropped.kind);
    }
    if (!this.kinds.has(kind.kind)) this.kinds.set(kind.kind, new Map());
    this.kinds.get(kind.kind)!.set(kind.apiVersion, kind);
    return kind;
  }
}
