import type { PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.js';
import { builtInRule, dig, holdsUnknown, isUnknown, omit } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

function isSupported({
  apiGroup,
  kind: name,
}: NonNullable<PersistentVolumeClaimSpec['dataSource']>): boolean {
  return name === 'PersistentVolumeClaim'
    ? !apiGroup
    : name === 'VolumeSnapshot' && apiGroup === 'snapshot.storage.k8s.io';
}

export const claimDataSource = builtInRule<PersistentVolumeClaimSpec>({
  id: 'claim-data-source',
  description:
    "A claim's dataSource and dataSourceRef are copied to each other. An unsupported dataSource without a dataSourceRef is dropped.",
  source: 'pkg/api/persistentvolumeclaim/util.go, NormalizeDataSources',
  on: kind('PersistentVolumeClaim', '.spec'),
  rewrite(stated, { live, operation, predicting }) {
    // A cross-namespace reference needs a feature gate. If the live claim has such a reference, the gate is on.
    const isDropped = stated.dataSourceRef?.namespace && !dig(live, 'spec', 'dataSourceRef', 'namespace');
    const spec = isDropped && predicting ? omit(stated, 'dataSourceRef') : stated;
    const { dataSource, dataSourceRef } = spec;
    if (dataSourceRef) {
      if (dataSource || dataSourceRef.namespace) return spec;
      return {
        ...spec,
        dataSource: isUnknown(dataSourceRef) ? dataSourceRef : omit(dataSourceRef, 'namespace'),
      };
    }
    if (!dataSource) return spec;
    // A source that the claim already has is not checked again.
    const isHeld =
      operation === 'UPDATE' &&
      (['apiGroup', 'kind', 'name'] as const).every(
        (field) => (dataSource[field] ?? '') === (dig(live, 'spec', 'dataSourceRef', field) ?? ''),
      );
    return isSupported(dataSource) || holdsUnknown(dataSource) || (isHeld && dataSource.name)
      ? { ...spec, dataSourceRef: dataSource }
      : omit(spec, 'dataSource');
  },
});
