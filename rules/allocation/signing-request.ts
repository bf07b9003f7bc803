import { builtInRule, isObject, UNKNOWN, type Json } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

const REQUEST = 'certificates.k8s.io/CertificateSigningRequest';

export const signingRequest = builtInRule({
  id: 'signing-request',
  description: 'The server records who created a CertificateSigningRequest, and ignores updates to its spec.',
  source: 'pkg/registry/certificates/certificates/strategy.go',
  on: kind(REQUEST, '.spec'),
  keep: {
    reason: 'always',
    initial: (spec: Json) =>
      isObject(spec) ? { ...spec, username: UNKNOWN, uid: UNKNOWN, groups: UNKNOWN, extra: UNKNOWN } : spec,
  },
});
