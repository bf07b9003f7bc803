import type { LimitRangeItem } from 'kubernetes-types/core/v1.js';
import { builtInRule } from '../../src/rule-api/index.js';
import { filledFrom } from '../shared/resource-lists.js';
import { type } from '../shared/targets.js';

export const limitRangeDefaults = builtInRule<LimitRangeItem>({
  id: 'limit-range-defaults',
  description:
    "In a LimitRange, a container's default limit defaults to its max, and its defaultRequest to that limit or else to its min.",
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_LimitRangeItem',
  on: type('core.LimitRangeItem'),
  rewrite(item) {
    if (item.type !== 'Container') return item;
    const limited = filledFrom(item, 'default', item.max);
    return filledFrom(filledFrom(limited, 'defaultRequest', limited.default), 'defaultRequest', item.min);
  },
});
