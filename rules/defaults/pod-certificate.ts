import { builtInRule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

export const podCertificateDefaults = builtInRule({
  id: 'pod-certificate-defaults',
  description: "A PodCertificateRequest's maxExpirationSeconds defaults to one day.",
  source: 'k8s.io/api/certificates/v1/types.go, PodCertificateRequestSpec',
  on: type('certificates.PodCertificateRequestSpec'),
  defaults: { maxExpirationSeconds: 86_400 },
});
