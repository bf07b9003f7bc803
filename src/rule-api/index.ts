// All that a built-in rule may import from src/. Users get the same from 'kube-drift' and 'kube-drift/rules',
// except `builtInRule`, for which they have `defineRule`.
export type { KindSchema, Schema } from '../schema/model.js';
export type { Resource } from '../types.js';
export { DriftError } from '../values/errors.js';
export type { Json, JsonObject, Maybe, Scalar } from '../values/json.js';
export type { Path, Step } from '../values/path.js';
export { isUnknown, UNKNOWN } from '../values/unknown.js';
export type * from './admission.js';
export type * from './context.js';
export { builtInRule, clause, defineRule } from './define-rule.js';
export * from './helpers.js';
export type * from './rule.js';
