import { inEveryVersion } from '../src/schema/bundled.js';
import marked from './generated/required.json' with { type: 'json' };

/** Fields as `group.Type.field`, for every version. */
const fields = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Fields that the Go source marks as required, but that the server defaults or accepts with their zero value. */
const notRequired = fields(`
  apiextensions.CustomResourceDefinitionVersion.served apiextensions.CustomResourceDefinitionVersion.storage
  apiextensions.WebhookConversion.conversionReviewVersions
  apps.ControllerRevision.revision
  batch.PodFailurePolicy.rules
  certificates.PodCertificateRequestSpec.stubPKCS10Request
  core.ContainerRestartRule.action core.ContainerRestartRuleOnExitCodes.operator
  core.HTTPHeader.value core.ISCSIPersistentVolumeSource.lun core.ISCSIVolumeSource.lun core.LimitRangeSpec.limits
  core.ScaleIOPersistentVolumeSource.secretRef core.ScaleIOVolumeSource.secretRef core.SleepAction.seconds
  core.Sysctl.value
  discovery.ForZone.name
  meta.GroupResource.group
  resource.Counter.value resource.DeviceCapacity.value resource.ResourcePool.generation
  storage.CSINodeSpec.drivers storage.TokenRequest.audience
`);

/** Fields that the Go source marks as optional, but that the server requires. */
const alsoRequired = fields(`
  admissionregistration.NamedRuleWithOperations.apiGroups admissionregistration.NamedRuleWithOperations.apiVersions
  admissionregistration.NamedRuleWithOperations.operations admissionregistration.NamedRuleWithOperations.resources
  admissionregistration.RuleWithOperations.apiGroups admissionregistration.RuleWithOperations.apiVersions
  admissionregistration.RuleWithOperations.operations admissionregistration.RuleWithOperations.resources
  admissionregistration.ParamKind.apiVersion admissionregistration.ParamKind.kind
  admissionregistration.ValidatingAdmissionPolicySpec.matchConstraints
  core.ConfigMapEnvSource.name core.ConfigMapKeySelector.name core.ConfigMapProjection.name
  core.ConfigMapVolumeSource.name core.Container.image core.EphemeralVolumeSource.volumeClaimTemplate
  core.ExecAction.command core.PersistentVolumeClaimSpec.accessModes core.PersistentVolumeSpec.accessModes
  core.PersistentVolumeSpec.capacity core.ReplicationControllerSpec.template core.SecretEnvSource.name
  core.SecretKeySelector.name core.SecretProjection.name core.SecretVolumeSource.secretName
  networking.HTTPIngressPath.pathType networking.IngressClassSpec.controller
`);

/** Each bundled type that has required fields, with those fields. A name without a version stands for every version. */
export function requiredFields(): [type: string, fields: string[]][] {
  const byType = new Map<string, string[]>();
  for (const [type, names] of Object.entries(marked.required)) {
    const prefix = `${inEveryVersion(type)}.`;
    const enforced = names
      .split(' ')
      .filter((name) => !notRequired.has(prefix + name) && !alsoRequired.has(prefix + name));
    if (enforced.length > 0) byType.set(type, enforced);
  }
  for (const id of alsoRequired) {
    const dot = id.lastIndexOf('.');
    const type = id.slice(0, dot);
    byType.set(type, [...(byType.get(type) ?? []), id.slice(dot + 1)]);
  }
  return [...byType];
}
