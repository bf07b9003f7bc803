import { defineRule } from '../rule-api/define-rule.js';
import { ANYTHING } from '../schema/resolve.js';
import { RuleIndex } from './bindings.js';
import type { View } from './embedded.js';
import type { Kind } from './model.js';
import { Node, Scope } from './node.js';

/**
 * The kind's root node and, if some fields had a secret wrapper, an extra root that only marks those fields as secret.
 */
export function rootViewOf(kind: Kind, fields: readonly string[] | undefined): View {
  if (!fields?.length) return kind.root.alone;
  const rules = new RuleIndex([
    defineRule({
      id: 'wrapped-secrets',
      description: 'The caller has marked these values as secret.',
      on: [...new Set(fields)].map((path) => ({ kind: '*', path })),
      secret: true,
    }),
  ]);
  return [kind.root, new Node(new Scope(rules, kind.resolve), ANYTHING, '', 'element', rules.forKind(kind))];
}

/**
 * Whether the keys inside a secret value must be masked too. That is so if the schema expects a string, because YAML
 * reads an unquoted password such as `{abc}` as a map.
 */
export function hidesKeys(view: View): boolean {
  return view.some((node) => node.shape === 'string');
}
