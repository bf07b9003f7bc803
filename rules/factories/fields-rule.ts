import {
  defineRule,
  DriftError,
  isObject,
  type Clause,
  type Json,
  type Rule,
} from '../../src/rule-api/index.js';

/** Selects the objects that a factory's rule applies to. Without `group`, any group matches. The core group is `''`. */
export interface KindSelector {
  group?: string;
  kind: string;
}

/** Makes a rule for some fields of a kind. A field is written as in an ignore rule: `.spec.pools[*].size`. */
export type FieldsFactory = (selector: KindSelector, ...fields: string[]) => Rule;

interface Recipe extends Omit<Clause<Json>, 'on'> {
  /**
   * The prefix of the rule's id. The factory's arguments form the rest, so that `explain` and `disable` can tell
   * one such rule from another.
   */
  name: string;
  description: string;
  /** Whether a field must end in a name, rather than in `*`. */
  named?: boolean;
  /** Fields that the rule always covers, in addition to those that the caller gives. */
  always?: string[];
}

function malformed(name: string, problem: string): DriftError {
  const remedy = "The arguments look like ({ group: 'example.com', kind: 'Cache' }, '.spec.pools[*].size').";
  return new DriftError('invalid-rule', `Rule ${name}: ${problem}`, remedy);
}

function checkSelector(name: string, selector: unknown): void {
  if (!isObject(selector)) throw malformed(name, 'the first argument is not an object');
  const { group = '', kind, ...rest } = selector;
  if (typeof kind !== 'string' || !/^[a-z][a-z\d-]*$/i.test(kind))
    throw malformed(name, '`kind` is not the name of a kind');
  if (typeof group !== 'string' || !/^[a-z\d.-]*$/.test(group))
    throw malformed(name, '`group` is not an API group, without a version');
  const [other] = Object.keys(rest);
  if (other !== undefined)
    throw malformed(name, `it selects by group and kind, not by ${JSON.stringify(other)}`);
}

function checkField({ name, named }: Recipe, field: unknown): void {
  if (typeof field !== 'string') throw malformed(name, 'a field is not text');
  if (field === '.') throw malformed(name, 'the field "." is the whole object');
  if (/^[^"]*\.\./.test(field)) throw malformed(name, `the field ${JSON.stringify(field)} has an empty step`);
  if (named && /[*\]]$/.test(field) && !/\["(?:[^"\\]|\\.)*"\]$/.test(field))
    throw malformed(name, `the field ${JSON.stringify(field)} must end in a name`);
}

/** Builds a rule that applies a recipe's effects to the given fields. */
export function fieldsRule(recipe: Recipe, selector: KindSelector, fields: string[]): Rule {
  const { name, description, named, always = [], ...effects } = recipe;
  checkSelector(name, selector);
  if (fields.length === 0) throw malformed(name, 'no field is given');
  const { group, kind } = selector;
  for (const field of fields) checkField(recipe, field);
  const paths = [...fields, ...always];
  return defineRule({
    id: `${name}:${group === undefined ? '' : `${group}/`}${kind}:${fields.join()}`,
    description,
    clauses: [{ on: paths.map((path) => ({ group, kind, path })), ...effects }],
  });
}
