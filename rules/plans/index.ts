import type { PlanKnowledge } from '../../src/rule-api/plan-knowledge.js';
import { completed } from './completed.js';
import { dataLoss } from './data-loss.js';
import { keepMarks } from './keep-marks.js';
import { lostKeys } from './lost-keys.js';
import { stagesOf } from './order.js';
import { prerequisites } from './prerequisites.js';
import { reservations } from './reservations.js';
import { statefulSetOrphaning } from './stateful-set.js';
import { trialPatch } from './trial.js';

export const plans: PlanKnowledge = {
  prerequisites,
  orphaning: new Map([['apps/StatefulSet', statefulSetOrphaning]]),
  // These fields identify an item of a list without keys: `host` for an Ingress rule, `path` for its paths, and `key`
  // for a toleration. `type` and `kind` do not identify an item.
  itemNames: ['name', 'host', 'path', 'key'],
  replicasField: '.spec.replicas',
  completed,
  keepMarks,
  dataLoss,
  lostByRecreating: lostKeys,
  reservations,
  trialPatch,
  stagesOf,
};
