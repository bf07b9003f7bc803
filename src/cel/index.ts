export { ArrayList, CelList, CelMap, EntryMap, LazyMap } from './collections.js';
export { Environment, type Program } from './environment.js';
export { fail, Failure, needs } from './failure.js';
export type { Variables } from './frame.js';
export { fromJson, type ValueSchema } from './from-json.js';
export type { Library } from './functions.js';
export { toJson } from './to-json.js';
export { CelObject, isInt64, Optional, typeOf, type Value } from './values.js';
export { isRequestUri } from './library/urls.js';
