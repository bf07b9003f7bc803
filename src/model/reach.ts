import { advance, nextKeys, type PathPattern } from '../values/path-pattern.js';
import type { Model } from './model.js';
import type { Node } from './node.js';

/** The child nodes that the next tokens of a pattern can match, each with the new number of matched tokens. */
function nextNodes(node: Node, pattern: PathPattern, matched: number): [Node, number][] {
  const token = pattern[matched]!;
  const found: [Node, number][] = [];
  const isSelector = token.type === 'step' && typeof token.step !== 'string';
  if ((node.shape === 'list' || node.shape === 'any') && (token.type === 'any' || isSelector)) {
    const { item } = node;
    const keys = isSelector && typeof token.step === 'object' && 'key' in token.step ? token.step.key : {};
    if (Object.keys(keys).every((key) => hasMember(item, key))) found.push([item, matched + 1]);
  }
  if (node.shape !== 'object' && node.shape !== 'any') return found;
  const names = [...Object.keys(node.members.named), ...nextKeys(pattern, matched).names, '*'];
  for (const name of new Set(names)) {
    const next = advance(pattern, matched, name);
    if (next >= 0 && hasMember(node, name)) found.push([node.member(name), next]);
  }
  return found;
}

export function hasMember(node: Node, name: string): boolean {
  return (node.shape === 'object' || node.shape === 'any') && node.member(name).role !== 'undeclared';
}

/**
 * The nodes that a pattern can match. It is empty if the schema cannot have such a path. The search skips any node for
 * which `passes` is false.
 */
export function nodesAt(
  root: Node,
  pattern: PathPattern,
  passes: (node: Node) => boolean = () => true,
): Node[] {
  // For each number of matched tokens, the nodes that are reached with it.
  const reached = [new Set([root]), ...pattern.map(() => new Set<Node>())];
  for (let matched = 0; matched < pattern.length; matched++) {
    for (const node of reached[matched]!)
      for (const [child, next] of nextNodes(node, pattern, matched))
        if (passes(child)) reached[next]!.add(child);
  }
  return [...reached.at(-1)!];
}

/** Every kind has the standard metadata, and nothing else is common to them all. */
export function fitsStandardMetadata(model: Model, [first, ...rest]: PathPattern): boolean {
  if (first?.type !== 'word' || first.word !== 'metadata') return true;
  return model.typesNamed('meta/v1.ObjectMeta').some((metadata) => nodesAt(metadata, rest).length > 0);
}
