import type { Pair } from '../input/pair.js';
import type { DriftReport, Plan, Warning } from '../types.js';
import { blockIfNoUrl, blockIfRefused } from './blocked.js';
import { predictRequest, type PlanContext } from './context.js';
import { createRequest } from './requests.js';

/** Creates the object as if there were no live one. The pair must be plain JSON. */
export function planCreate(context: PlanContext, pair: Pair, report: DriftReport): Plan {
  const {
    object,
    refusals,
    warnings = [],
  } = predictRequest(context, { ...pair, live: undefined }, 'ssa-merge');
  // The diff of a missing object runs no admission, so only the prediction knows which policies it left out.
  const isNew = ({ code, message }: Warning): boolean =>
    code === 'admission' && !report.warnings.some((known) => known.message === message);
  report.warnings.unshift(...warnings.filter(isNew));
  return (
    blockIfNoUrl(pair, report) ??
    blockIfRefused(report, refusals) ?? {
      action: 'create',
      predicted: object,
      requests: [createRequest(pair, context.options.fieldManager)],
      report,
    }
  );
}
