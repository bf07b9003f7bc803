import { builtInRule, type Json } from '../../src/rule-api/index.js';
import { entriesOf, validationsOf } from './validations.js';

export const validationRules = builtInRule<Json>({
  id: 'validation-rules',
  description: "A custom field must pass its schema's CEL rules, unless an update leaves it unchanged.",
  source: 'staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/validation.go',
  on: { where: (schema) => entriesOf(schema).length > 0 },
  check: (value, context) =>
    validationsOf(context.schema).map((validation) => {
      const result = validation.isTransition || validation.run(value, undefined);
      // Ratcheting forgives a rule that is false, but never one that ends in an error.
      if (result === true || (result === false && context.isUnchanged() && context.since('1.30')))
        return undefined;
      return validation.describe(result, value, context);
    }),
});
