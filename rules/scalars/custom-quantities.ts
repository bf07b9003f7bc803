import { builtInRule } from '../../src/rule-api/index.js';
import { quantityCodec } from './quantities.js';
import { NANO } from './quantity.js';

export const customQuantities = builtInRule({
  id: 'custom-quantities',
  description:
    "A custom resource's field with the quantity pattern is stored as written, and compared by value.",
  source: 'staging/src/k8s.io/apimachinery/pkg/api/resource/quantity.go',
  on: {
    where: ({ pattern }) =>
      typeof pattern === 'string' && pattern.includes('[KMGTPE]i') && pattern.includes('[numkMGTPE]'),
  },
  compare: { codec: quantityCodec(NANO) },
});
