import { type Rule, type Clause, type Json } from '../../src/rule-api/index.js';
import generated from '../generated/enums.json' with { type: 'json' };
import { requiredFields } from '../required.js';

import { checkAt, type Check, type KeywordsContext } from './kit/bind.js';
import { required } from './kit/fields.js';
import { described, notAmong } from './kit/values.js';

export const requiredChecks: Rule = {
  id: 'check-required',
  description: 'A required field of a built-in type must be set, and be neither zero nor empty.',
  source: 'k8s.io/api/core/v1/types.go',
  clauses: requiredFields().map(([name, fields]) => checkAt({ type: name }, required(fields))),
};

/** The marker lists more than the server takes here, or the server also takes `""`. The topic's own rule checks these. */
const CHECKED_ELSEWHERE =
  /Webhook\.sideEffects$|StorageClass\.reclaimPolicy$|HostPathVolumeSource\.type$|\.Toleration\.operator$|StatefulSetUpdateStrategy\.type$/;

const OLDEST: KeywordsContext = { since: () => false };

/** `marked` is as in `a|b|c@34`, where `c` is allowed from 1.34. */
function inEnum(marked: string): Check<string> {
  let always: string[] | undefined;
  const valuesIn = ({ since }: KeywordsContext): string[] =>
    marked.split('|').flatMap((entry) => {
      const [value, minor] = entry.split('@') as [string, string?];
      return !minor || since(`1.${minor}`) ? value : [];
    });
  return described(
    (value, context) =>
      !(always ??= valuesIn(OLDEST)).includes(value) &&
      !valuesIn(context).includes(value) &&
      notAmong(valuesIn(context)),
    (context) => ({ enum: valuesIn(context) }),
  );
}

function enumClauses(): Clause<Json>[] {
  const enums: Record<string, string> = generated.enums;
  return Object.keys(enums)
    .filter((field) => !CHECKED_ELSEWHERE.test(field))
    .map((field) => {
      const dot = field.lastIndexOf('.');
      return checkAt({ type: field.slice(0, dot), path: field.slice(dot) }, inEnum(enums[field]!));
    });
}

export const enumChecks: Rule = {
  id: 'check-enums',
  description: 'A field whose Go type is marked as an enum must have one of its values.',
  source: 'k8s.io/api/core/v1/types.go',
  clauses: enumClauses(),
};
