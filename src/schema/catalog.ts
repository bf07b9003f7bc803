import type { SchemaOptions } from '../types.js';
import { DriftError } from '../values/errors.js';
import type { JsonObject } from '../values/json.js';
import { minorOf, parseRelease, type Release } from '../values/release.js';
import { BundledSchemas } from './bundled.js';
import { apiVersionsOfCrd, definitionsById, schemaFromCrd } from './crd.js';
import { groupOf, withoutGroup, type BundledData, type KindSchema } from './model.js';
import { apiVersionsInOpenApi, kindNamesInOpenApi, openApiDocuments, schemaFromOpenApi } from './openapi.js';
import { ANYTHING, asResource } from './resolve.js';

/** Finds a kind's schema: among the built-in kinds, then the CRDs, then a cluster's OpenAPI documents. */
export class Catalog {
  /** The release asked for, else the newest that is bundled. */
  readonly release: Release;
  /** The text of the warning for a release that is newer than any bundled one. */
  readonly unknownRelease: string | undefined;
  readonly bundled: BundledSchemas;
  private readonly crds: Map<string, object>;
  private readonly documents: JsonObject[];

  constructor(
    private readonly data: BundledData,
    { crds, openapi, kubernetesVersion }: SchemaOptions = {},
  ) {
    const oldest = data.releases[0]!;
    const newest = data.releases.at(-1)!;
    this.release = parseRelease(kubernetesVersion ?? `1.${newest}`);
    const minor = Math.min(minorOf(this.release), newest);
    if (minor < oldest) {
      throw new DriftError(
        'invalid-option',
        `Kubernetes 1.${minor} is not supported`,
        `Pass 1.${oldest} or later.`,
      );
    }
    this.unknownRelease =
      minorOf(this.release) > newest
        ? `Kubernetes 1.${minorOf(this.release)} is newer than this version of kube-drift knows, so it is treated as 1.${newest}, and its new fields and defaults may be misread. Upgrade kube-drift.`
        : undefined;
    this.bundled = new BundledSchemas(data, kubernetesVersion === undefined ? undefined : minor);
    this.documents = openapi === undefined ? [] : openApiDocuments(openapi);
    this.crds = definitionsById(crds);
  }

  /** This converts the schema on every call, so callers should cache the result. */
  find(apiVersion: string, kind: string): KindSchema | undefined {
    const crd = this.crds.get(`${groupOf(apiVersion)}/${kind}`);
    let found = this.bundled.find(apiVersion, kind) ?? (crd && schemaFromCrd(crd, apiVersion, this.bundled));
    for (const document of this.documents)
      found ??= schemaFromOpenApi(document, apiVersion, kind, this.bundled);
    return found;
  }

  /** The apiVersions that may have a kind of this name: the built-in ones, those of CRDs, and those of OpenAPI documents. */
  apiVersionsOf(kind: string): [string[], string[], string[]] {
    const { kinds } = this.data;
    return [
      Object.keys(kinds).filter((apiVersion) => Object.hasOwn(kinds[apiVersion]!, kind)),
      [...this.crds].flatMap(([id, crd]) => (withoutGroup(id) === kind ? apiVersionsOfCrd(crd) : [])),
      this.documents.flatMap((document) => apiVersionsInOpenApi(document, kind)),
    ];
  }

  kindNames(): string[] {
    const builtIn = Object.values(this.data.kinds).flatMap((kinds) => Object.keys(kinds));
    const defined = [...this.crds.keys()].map(withoutGroup);
    return [...new Set([...builtIn, ...defined, ...this.documents.flatMap(kindNamesInOpenApi)])];
  }

  /** The schema assumed for an unknown kind: standard metadata, granular maps and atomic lists. */
  schemaless(apiVersion: string, kind: string): KindSchema {
    const { resolve } = this.bundled;
    return {
      apiVersion,
      kind,
      source: 'none',
      isBuiltIn: this.apiVersionsOf(kind)[0].some((other) => groupOf(other) === groupOf(apiVersion)),
      hasStatus: true,
      relabels: false,
      schema: asResource(ANYTHING),
      resolve,
    };
  }
}
