import { builtInRule, type Rule } from '../../src/rule-api/index.js';
import { admissionChecks } from './admission.js';
import { autoscalerChecks } from './autoscalers.js';
import { clusterChecks } from './cluster.js';
import { cronJobChecks } from './cron-jobs.js';
import { dataChecks } from './data.js';
import { definitionChecks } from './definitions.js';
import { deviceChecks } from './devices.js';
import { endpointChecks } from './endpoints.js';
import { exclusiveFields } from './exclusive-fields.js';
import { flowControlChecks } from './flow-control.js';
import { ingressChecks } from './ingresses.js';
import { jobChecks } from './jobs.js';
import { requiredChecks, enumChecks } from './markers.js';
import { metadataChecks } from './metadata.js';
import { nameChecks } from './names.js';
import { networkChecks } from './networks.js';
import { podAnnotationChecks } from './pod/annotations.js';
import { containerChecks } from './pod/containers.js';
import { environmentChecks } from './pod/environment.js';
import { mountChecks } from './pod/mounts.js';
import { resourceChecks } from './pod/resources.js';
import { schedulingChecks } from './pod/scheduling.js';
import { securityChecks } from './pod/security.js';
import { podSpecChecks } from './pod/spec.js';
import { volumeSourceChecks } from './pod/volume-sources.js';
import { portNames } from './port-names.js';
import { quotaChecks } from './quotas.js';
import { rbacChecks } from './rbac.js';
import { selectorChecks } from './selectors.js';
import { serviceChecks } from './services.js';
import { storageChecks } from './storage.js';
import { structuralSchemaChecks } from './structural-schemas.js';
import { uncheckedFields } from './unchecked.js';
import { workloadChecks } from './workloads.js';

/** The API server's validation of the built-in kinds, and of any object's metadata. */
export const checkRules: readonly Rule[] = [
  admissionChecks,
  autoscalerChecks,
  clusterChecks,
  cronJobChecks,
  dataChecks,
  definitionChecks,
  deviceChecks,
  endpointChecks,
  exclusiveFields,
  flowControlChecks,
  ingressChecks,
  jobChecks,
  requiredChecks,
  enumChecks,
  metadataChecks,
  nameChecks,
  networkChecks,
  podAnnotationChecks,
  containerChecks,
  environmentChecks,
  mountChecks,
  resourceChecks,
  schedulingChecks,
  securityChecks,
  podSpecChecks,
  volumeSourceChecks,
  portNames,
  quotaChecks,
  rbacChecks,
  selectorChecks,
  serviceChecks,
  storageChecks,
  structuralSchemaChecks,
  uncheckedFields,
  workloadChecks,
].map((rule) => builtInRule(rule));
