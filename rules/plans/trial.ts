import type { ServiceSpec } from 'kubernetes-types/core/v1.js';
import { isObject, type Json, type JsonObject } from '../../src/rule-api/index.js';
import { isBareHeadless } from '../shared/services.js';

const HEADLESS = { clusterIP: 'None', clusterIPs: ['None'], ipFamilyPolicy: 'SingleStack' };

/**
 * A headless Service without a selector gets both IP families even on a single-stack cluster. If an update makes a
 * Service so, the server looks for the missing family's allocator before it validates, panics, and hangs up. With one
 * family it refuses the same change in the usual way. See `allocUpdate` in pkg/registry/core/service/storage/alloc.go.
 */
export function trialPatch(kind: string, live: JsonObject, created: JsonObject): Json[] | undefined {
  if (kind !== '/Service' || !isObject(live.spec) || !isObject(created.spec)) return undefined;
  const [old, spec] = [live.spec as ServiceSpec, created.spec as ServiceSpec];
  const gainsFamily = old.ipFamilies?.length === 1 && spec.ipFamilyPolicy !== 'SingleStack';
  if (!gainsFamily || !isBareHeadless(spec) || old.clusterIP === 'None') return undefined;
  return Object.entries(HEADLESS).map(([field, value]) => ({ op: 'add', path: `/spec/${field}`, value }));
}
