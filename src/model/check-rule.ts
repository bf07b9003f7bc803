import { invalidRule } from '../rule-api/define-rule.js';
import type { Clause, Rule, Target } from '../rule-api/rule.js';
import { bundledTypeNames } from '../schema/bundled.js';
import { withoutGroup } from '../schema/model.js';
import type { Json } from '../values/json.js';
import { parsePathPattern, type PathPattern } from '../values/path-pattern.js';
import { targetsOf } from './bindings.js';
import type { Shape } from './decoding.js';
import type { Model } from './model.js';
import type { Node } from './node.js';
import { fitsStandardMetadata, hasMember, nodesAt } from './reach.js';

const isAnyKind = (target: Target): boolean => 'kind' in target && target.kind === '*';

/** The nodes that a target starts from. There are none where no schema is known for it. */
function rootsOf(model: Model, target: Target): Node[] {
  if ('type' in target) return model.typesNamed(target.type);
  if (!('kind' in target)) return [];
  if (isAnyKind(target)) return [model.kind('', '').root];
  return model.versionsOf(target.kind, target.group).map(({ root }) => root);
}

/** Why a kind without a schema cannot be a custom resource either. A custom resource's group always has a dot. */
function mistypedKind(model: Model, { group, kind }: { group?: string; kind: string }): string | undefined {
  if (group === undefined)
    return /^[a-z]/.test(kind) ? 'write the kind as a manifest does, not as a URL does' : undefined;
  if (group.includes('/')) return 'write the group without a version';
  // A list of a kind has no schema of its own.
  if (group.includes('.') || kind.endsWith('List')) return undefined;
  const [known] = model.versionsOf(kind, undefined);
  return known ? `its group is '${known.group}', not '${group}'` : `the group '${group}' has no such kind`;
}

/** Why an effect cannot run at a target, whatever its schema. */
function misplacedEffect(
  { keep, gate, admit, prepare, ignore, compare }: Clause<Json>,
  target: Target,
  pattern: PathPattern,
): string | undefined {
  const isWholeObject = 'kind' in target && pattern.length === 0;
  if ((prepare ?? ignore) && !isWholeObject)
    return `\`${prepare ? 'prepare' : 'ignore'}\` needs a kind without a path`;
  if (typeof admit === 'object' && !isWholeObject) return '`admit.fromCluster` needs a kind without a path';
  if ((keep ?? gate ?? compare?.alias) && isWholeObject)
    return 'a whole object cannot be kept, gated or aliased';
  if (typeof keep === 'object' && keep.initial !== undefined && !('kind' in target))
    return '`keep.initial` needs a kind with a path';
  return undefined;
}

/** Why an effect cannot run on any of the values that its target leads to. */
function unfitEffect({ defaults = {}, compare = {} }: Clause<Json>, nodes: Node[]): string | undefined {
  const mayBe = (...shapes: Shape[]): boolean =>
    nodes.some(({ shape }) => shape === 'any' || shapes.includes(shape));
  const missing = Object.keys(defaults).find((name) => !nodes.some((node) => hasMember(node, name)));
  if (missing !== undefined) return `there is no field ${JSON.stringify(missing)} to default`;
  if (compare.unordered && !mayBe('list')) return '`compare.unordered` needs a list';
  if (compare.codec && !mayBe('string', 'number', 'scalar', 'boolean'))
    return '`compare.codec` needs a scalar';
  if (compare.asType && !mayBe('object')) return '`compare.asType` needs an object';
  return undefined;
}

function problemWith(model: Model, clause: Clause<Json>, target: Target): string | undefined {
  const pattern = parsePathPattern(target.path ?? '.');
  const roots = rootsOf(model, target);
  if ('type' in target && roots.length === 0)
    return 'there is no such bundled type. Name one such as core/v1.Container';
  const mistyped = 'kind' in target && roots.length === 0 ? mistypedKind(model, target) : undefined;
  if (mistyped) return mistyped;
  const asType = clause.compare?.asType;
  if (asType && !bundledTypeNames(model.knowledge.schemas, asType).includes(asType))
    return `there is no bundled type ${asType}`;
  const misplaced = misplacedEffect(clause, target, pattern);
  if (misplaced !== undefined || roots.length === 0) return misplaced;
  const nodes = roots.flatMap((root) => nodesAt(root, pattern));
  if (nodes.length === 0 || (isAnyKind(target) && !fitsStandardMetadata(model, pattern)))
    return 'the schema has no such field';
  if (clause.admit && roots.every((root) => nodesAt(root, pattern, (node) => !node.unowned).length === 0))
    return '`admit` cannot change a field that only the server writes';
  return unfitEffect(clause, nodes);
}

function checkTarget(model: Model, { id }: Rule, clause: Clause<Json>, target: Target): void {
  const problem = problemWith(model, clause, target);
  if (problem === undefined) return;
  const name = 'type' in target ? target.type : 'kind' in target ? target.kind : 'a custom schema';
  throw invalidRule(id, `cannot apply to ${name}${target.path ? ` at ${target.path}` : ''}: ${problem}`);
}

/** Refuses a rule that would silently do nothing: its path is not in the schema, or its effect cannot run there. */
export function checkRule(model: Model, rule: Rule): void {
  for (const clause of rule.clauses)
    for (const target of targetsOf(clause)) checkTarget(model, rule, clause, target);
}

/**
 * Refuses a rule that would leave a secret unmasked, now that the model has learned the CRDs of these `group/Kind`s. It
 * leaves a kind alone if there is no object of it, since nothing can leak then.
 */
export function checkMasks(model: Model, learned: string[], hasObjects: (kind: string) => boolean): void {
  for (const { rule, clause, target } of model.masks) {
    if (!('kind' in target)) continue;
    const isTarget = (id: string): boolean =>
      target.group === undefined ? withoutGroup(id) === target.kind : id === `${target.group}/${target.kind}`;
    if (learned.some(isTarget) && hasObjects(target.kind)) checkTarget(model, rule, clause, target);
  }
}
