import type { DaemonSet } from 'kubernetes-types/apps/v1.js';
import type { Volume } from 'kubernetes-types/core/v1.js';
import { clause, isUnknown, type Rule } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';
import { claimNames } from './pod/mounts.js';

/** The server answers these without storing them, and does not look at their metadata. */
const NOT_STORED = /Review$|^Binding$|^ComponentStatus$/;

export const uncheckedFields: Rule = {
  id: 'unchecked-fields',
  description:
    "The server decodes some values without validating them, such as status in a write, and a StatefulSet's templates before 1.34.",
  source: 'pkg/apis/apps/validation/validation.go',
  clauses: [
    {
      on: [
        { kind: '*', if: ({ source }) => source === 'bundled', path: '.status' },
        {
          kind: '*',
          if: ({ source, kind }) => source === 'bundled' && NOT_STORED.test(kind),
          path: '.metadata',
        },
        // An object of unknown kind may turn out to be a Namespace, whose name label the server overwrites.
        {
          kind: '*',
          if: ({ apiVersion, kind }) => !kind || isUnknown(kind) || isUnknown(apiVersion),
          path: '.metadata.labels.kubernetes.io/metadata.name',
        },
        ...type('meta.ObjectMeta', '.managedFields'),
        ...type('core.PodTemplateSpec', '.metadata.ownerReferences'),
        ...type('core.NodeSpec', '.configSource'),
        ...type('batch.JobTemplateSpec', '.metadata'),
        ...type('autoscaling.MetricIdentifier', '.selector'),
        ...type('authorization.ResourceAttributes', '.labelSelector'),
        ...type('storage.VolumeAttachmentSource', '.inlineVolumeSpec'),
        // The controller sets the host name and subdomain of each pod.
        ...type(
          'apps.StatefulSetSpec',
          '.template.spec.hostname',
          '.template.spec.subdomain',
          '.volumeClaimTemplates[*].metadata',
          '.volumeClaimTemplates[*].status',
        ),
      ],
      unchecked: true,
    },
    {
      on: type('apps.StatefulSetSpec', '.template.spec', '.volumeClaimTemplates'),
      unchecked: ({ since }) => !since('1.34'),
    },
    {
      // From 1.34 an update's Pod spec is checked, unless an older release has stored an invalid one.
      on: type('apps.StatefulSetSpec', '.template.spec'),
      unchecked: ({ operation, knowsRelease }) => knowsRelease && operation === 'UPDATE' && 'if-live-fails',
    },
    clause<Volume>({
      on: type('apps.StatefulSetSpec', '.template.spec.volumes[*]'),
      unchecked: (context, volume) => volume !== undefined && claimNames(context).includes(volume.name),
    }),
    {
      on: type('apps.DaemonSetUpdateStrategy', '.rollingUpdate'),
      unchecked: ({ object }, value) =>
        value !== undefined && (object as DaemonSet).spec?.updateStrategy?.type !== 'RollingUpdate',
    },
  ],
};
