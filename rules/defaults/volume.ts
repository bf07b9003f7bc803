import { clause, builtInRule, type JsonObject } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

function hasSource(volume: JsonObject): boolean {
  for (const key in volume)
    if (key !== 'name' && volume[key] !== undefined && volume[key] !== null) return true;
  return false;
}

const WITH_FILES = ['Secret', 'ConfigMap', 'DownwardAPI', 'Projected'].map(
  (name) => `core.${name}VolumeSource`,
);

const OCTAL_HINT =
  'is the live mode, if read as octal. Kubernetes reads YAML 1.1, where 0644 is octal: parse it as that version';

export const volumeDefaults = builtInRule({
  id: 'volume-defaults',
  description:
    'A volume without a source defaults to emptyDir. File modes default to 0644, and projected tokens expire after an hour.',
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Volume',
  clauses: [
    clause({
      on: type('core.Volume'),
      defaults: { emptyDir: (volume) => (hasSource(volume) ? undefined : {}) },
    }),
    { on: type(WITH_FILES), defaults: { defaultMode: 0o644 } },
    { on: type('core.ServiceAccountTokenProjection'), defaults: { expirationSeconds: 3600 } },
    clause<number>({
      on: [
        ...type(WITH_FILES, '.defaultMode'),
        ...type(['core.KeyToPath', 'core.DownwardAPIVolumeFile'], '.mode'),
      ],
      compare: { hint: (stated, live) => (parseInt(String(stated), 8) === live ? OCTAL_HINT : undefined) },
    }),
    { on: type('core.HostPathVolumeSource'), defaults: { type: '' } },
  ],
});
