import {
  dig,
  edit,
  type AdmissionStep,
  type Clause,
  type Json,
  type JsonObject,
  type Keep,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { wasAdmitted } from './authorship.js';

/**
 * Whether the admission plugins that act only on a create run for this write. They do not when comparing two manifests.
 */
export function isCreate(context: RuleContext): boolean {
  return context.operation === 'CREATE' && (!context.live || wasAdmitted(context));
}

/**
 * The step of a built-in admission plugin that reads the cluster object `source`. In the description, `effect` follows
 * that object's name.
 */
export function pluginStep<T>(
  source: JsonObject,
  effect: string,
  recipe: (draft: T, object: T) => void,
): AdmissionStep<T> {
  return {
    description: `The ${source.kind as string} ${JSON.stringify(dig(source, 'metadata', 'name'))} ${effect}.`,
    admit: (object) => edit(object, (draft) => recipe(draft, object)),
  };
}

/** Marks the values that these clauses keep as a plugin's, which webhooks and policies therefore see. */
export function keptFromPlugin(clauses: Clause<Json>[]): Clause<Json>[] {
  return clauses.map((one) => ({ ...one, keep: { ...(one.keep as Keep), beforeWebhooks: true } }));
}

/** The ServiceAccount that a Pod's manifest runs as, if it is known. */
export function accountOf({ cluster, desired, resource }: RuleContext): JsonObject | undefined {
  const name =
    dig(desired, 'spec', 'serviceAccountName') || dig(desired, 'spec', 'serviceAccount') || 'default';
  return cluster?.get('/ServiceAccount', name as string, resource.namespace ?? 'default');
}
