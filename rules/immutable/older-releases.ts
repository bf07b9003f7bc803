import { builtInRule } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const fixedInOlderReleases = builtInRule({
  id: 'fixed-in-older-releases',
  description:
    "A StatefulSet's revisionHistoryLimit is immutable up to 1.32, and two settings of a CSIDriver are immutable in 1.29.",
  source: 'pkg/apis/apps/validation/validation.go and pkg/apis/storage/validation/validation.go',
  clauses: [
    { on: kind('apps/StatefulSet', '.spec.revisionHistoryLimit'), immutable: ({ since }) => !since('1.33') },
    {
      on: kind('storage.k8s.io/CSIDriver', '.spec.podInfoOnMount', '.spec.fsGroupPolicy'),
      immutable: ({ since }) => !since('1.30'),
    },
  ],
});
