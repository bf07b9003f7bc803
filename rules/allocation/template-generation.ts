import {
  clause,
  builtInRule,
  dig,
  fieldOf,
  holdsUnknown,
  isUnknown,
  UNKNOWN,
  withMember,
  type JsonObject,
  type Maybe,
} from '../../src/rule-api/index.js';
import { annotation, kind } from '../shared/targets.js';

export const TEMPLATE_GENERATION = annotation('deprecated.daemonset.template.generation');
const DAEMON_SET = 'apps/DaemonSet';

const templateOf = (object: JsonObject): JsonObject =>
  withMember({}, ['spec', 'template'], dig(object, 'spec', 'template'));
const isOpen = (object: JsonObject): boolean =>
  isUnknown(object.metadata) || isUnknown(dig(object, 'metadata', 'annotations'));

export const templateGeneration = builtInRule({
  id: 'template-generation',
  description: "The server counts the changes to a DaemonSet's template in an annotation.",
  source: 'pkg/registry/apps/daemonset/strategy.go',
  clauses: [
    {
      on: kind(DAEMON_SET, fieldOf(...TEMPLATE_GENERATION)),
      // Decoding a DaemonSet gives it the annotation.
      keep: {
        reason: 'readOnly',
        beforeWebhooks: true,
        initial: (stated: Maybe) => (Number(stated) >= 1 ? stated : '1'),
      },
    },
    clause({
      on: kind(DAEMON_SET),
      prepare(next, { live, predicting, same }) {
        if (!live || !predicting || isOpen(next) || same(templateOf(next), templateOf(live))) return next;
        const count = Number(dig(live, ...TEMPLATE_GENERATION) ?? 1);
        return withMember(
          next,
          TEMPLATE_GENERATION,
          holdsUnknown(templateOf(next)) || Number.isNaN(count) ? UNKNOWN : String(count + 1),
        );
      },
    }),
  ],
});
