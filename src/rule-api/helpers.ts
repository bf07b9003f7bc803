// Helpers for the JSON that rules work on, which 'kube-drift/rules' exports.
export { documentsOf } from '../schema/documents.js';
export { groupOf, withoutGroup } from '../schema/model.js';
export { parseDuration } from '../values/duration.js';
export { edit } from '../values/edit.js';
export { sameJson, sortedJson } from '../values/equal.js';
export {
  deepCopy,
  dig,
  mapScalars,
  isEmpty,
  isObject,
  member,
  omit,
  put,
  withMember,
} from '../values/json.js';
export { jsonText } from '../values/large-integers.js';
export { checkOptions, TEXT } from '../values/options.js';
export { fieldOf } from '../values/path.js';
export { parseTimestamp } from '../values/timestamp.js';
export { holdsUnknown } from '../values/unknown.js';
export { watchUnknowns } from '../values/watch-unknowns.js';
export {
  cidrContains,
  isMappedIpv4,
  networkOf,
  parseCidr,
  parseIp,
  type Cidr,
  type Ip,
} from '../values/ip.js';
export { parseUrl } from '../values/url.js';
export { refusalsIn } from './refusals.js';
