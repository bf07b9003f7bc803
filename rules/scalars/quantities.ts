import { builtInRule, type Codec } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';
import { isQuantity, MILLI, NANO, quantityValue, storedQuantity } from './quantity.js';

export function quantityCodec(precision: number): Codec {
  return {
    expects: 'a quantity such as 500m, 2 or 1Gi',
    accepts: isQuantity,
    meaning: (value) => quantityValue(value, precision),
  };
}

function storing(precision: number): Codec {
  return { ...quantityCodec(precision), stored: (value) => storedQuantity(value, precision) };
}

export const quantities = builtInRule({
  id: 'quantities',
  description: 'Quantities compare by value, after the server rounds them.',
  source: 'staging/src/k8s.io/apimachinery/pkg/api/resource/quantity.go',
  clauses: [
    { on: type('Quantity'), compare: { codec: storing(NANO) } },
    { on: type('ResourceList', '.*'), compare: { codec: storing(MILLI) } },
    { on: type('node.Overhead', '.podFixed.*'), compare: { codec: storing(NANO) } },
  ],
});
