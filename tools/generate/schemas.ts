import type { BundledData } from '../../src/schema/model.js';
import { defaultOf, describeField, listKeys } from './fields.js';
import { describeKind, type Kind, servedKinds } from './kinds.js';
import type { Sources } from './sources.js';
import { reachableStructs, type Struct } from './structs.js';
import { Table } from './table.js';

/** What one release serves. */
export interface Api {
  sources: Sources;
  kinds: Kind[];
  structs: Map<string, Struct>;
}

export function readApi(sources: Sources): Api {
  const kinds = servedKinds(sources);
  const roots = kinds.map(({ type }) => type);
  return { sources, kinds, structs: reachableStructs(sources, roots) };
}

/** `<type name>.<field>` of each field that keys a list in some release. */
function keyFields(apis: Api[]): Set<string> {
  const fields = apis.flatMap(({ structs }) => [...structs.values()].flatMap((struct) => struct.fields));
  return new Set(
    fields.flatMap((list) => listKeys(list)?.map((key) => `${list.shape.element!.text}.${key}`) ?? []),
  );
}

/** A type's fields as one string, in which `~` stands for the type's own package. */
function rowOf(type: string, fields: Record<string, string>): string {
  const ownPackage = new RegExp(`(?<!\\w)${type.slice(0, type.indexOf('.'))}\\.`, 'g');
  return Object.entries(fields)
    .map(([name, text]) => `${name}: ${text.replace(ownPackage, '~')}`)
    .join('; ');
}

export function bundledData(apis: Api[]): BundledData {
  const keys = keyFields(apis);
  const [kindTable, typeTable] = [new Table(), new Table()];
  for (const { sources, kinds, structs } of apis) {
    for (const { apiVersion, type } of kinds) {
      kindTable.add(sources.release, apiVersion, [[type.name, describeKind(type)]]);
    }
    for (const [id, { fields }] of structs) {
      const entries = fields.map((field): [string, string] => [
        field.name,
        describeField(field, keys.has(`${id}.${field.name}`) ? defaultOf(sources, field) : undefined),
      ]);
      typeTable.add(sources.release, id, entries);
    }
  }
  const releases = apis.map(({ sources }) => sources.release);
  const types = Object.entries(typeTable.fold()).map(([type, fields]) => [type, rowOf(type, fields)]);
  return { releases, kinds: kindTable.fold(releases), types: Object.fromEntries(types) };
}
