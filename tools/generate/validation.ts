import { declaredKinds } from './kinds.js';
import type { Api } from './schemas.js';
import type { Sources } from './sources.js';
import { type Field, innermost } from './structs.js';
import { type Rows, sorted, Table } from './table.js';

/** The contents of `removed.json`, `required.json` and `enums.json`, which README.md describes. */
interface ValidationData {
  removed: Rows;
  required: Record<string, string>;
  enums: Record<string, string>;
}

function isRequired({ markers, options }: Field): boolean {
  if (markers.has('optional') || markers.has('default')) return false;
  return markers.has('required') || !options.includes('omitempty');
}

function constantsOf(sources: Sources, { shape }: Field): string[] {
  const { named } = innermost(shape);
  if (!named) return [];
  const constants = sources.package(named.importPath).constants.filter(({ type }) => type === named.name);
  return constants.map(({ name }) => sources.constant(named.importPath, name)).filter(Boolean);
}

/** A field can be older than its marker, so the first marked values count for every release. */
function enumOf(values: Map<string, number>): string {
  const oldest = Math.min(...values.values());
  return sorted(values)
    .map(([value, release]) => (release > oldest ? `${value}@${release}` : value))
    .join('|');
}

/** Markers are corrected over time while the server's checks stay, so the newest marker holds for all. */
function constraints(apis: Api[]): Pick<ValidationData, 'required' | 'enums'> {
  const newest = new Map<string, { type: string; field: Field; values: Map<string, number> }>();
  for (const { sources, structs } of apis) {
    for (const [type, { fields }] of structs) {
      for (const field of fields) {
        const id = `${type}.${field.name}`;
        const earlier = newest.get(id)?.values ?? [];
        const present = constantsOf(sources, field).map((value) => [value, sources.release] as const);
        newest.set(id, { type, field, values: new Map([...present, ...earlier]) });
      }
    }
  }
  const required: ValidationData['required'] = {};
  const enums: ValidationData['enums'] = {};
  for (const [, { type, field, values }] of sorted(newest)) {
    if (isRequired(field)) required[type] = `${required[type] ?? ''} ${field.name}`.trim();
    if (values.size > 0 && innermost(field.shape).named?.markers.has('enum')) {
      const items = field.shape.text.startsWith('[]') ? '[*]' : '';
      enums[`${type}.${field.name}${items}`] = enumOf(values);
    }
  }
  return { required, enums };
}

/** The beta kinds that the newest release no longer serves, each with the GA kind that succeeds it. */
function removals(apis: Api[]): Rows {
  const latest = apis.at(-1)!;
  const kinds = new Map(
    apis
      .flatMap(({ sources }) => declaredKinds(sources))
      .map((kind) => [`${kind.apiVersion} ${kind.type.name}`, kind]),
  );
  const successorOf = (id: string): string | undefined => {
    const { removed, replacement } = kinds.get(id) ?? {};
    if (!removed) return kinds.has(id) ? id : undefined;
    return successorOf(replacement ?? id.replace(/(alpha|beta)\d+ /, ' '));
  };
  const table = new Table();
  for (const [id, { apiVersion, type, removed = Infinity }] of kinds) {
    if (!/\dbeta\d/.test(apiVersion) || removed > latest.sources.release) continue;
    table.add(latest.sources.release, apiVersion, [[type.name, [removed, successorOf(id)].join(' ').trim()]]);
  }
  return table.fold([latest.sources.release]);
}

export function validationData(apis: Api[]): ValidationData {
  return { removed: removals(apis), ...constraints(apis) };
}
