import { builtInRule, type Codec, type Scalar } from '../../src/rule-api/index.js';
import { type } from '../shared/targets.js';

/** `Date` turns 30 February into a day in March, and accepts years after 9999. Go does neither. */
function isInCalendar(time: string): boolean {
  const day = time.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day) === true && /^\d/.test(new Date(time).toJSON() ?? '');
}

function timeCodec(micro: boolean): Codec {
  const fraction = micro ? String.raw`\.\d{6}` : String.raw`(?:\.\d+)?`;
  const clock = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
  const syntax = new RegExp(String.raw`^\d{4}-\d\d-\d\dT${clock}:[0-5]\d${fraction}(?:Z|[+-]${clock})$`);
  const stored = (value: Scalar): string => {
    const text = value as string;
    const seconds = new Date(text.replace(/\.\d+/, '')).toISOString().slice(0, -5);
    return `${seconds}${micro ? text.slice(19, 26) : ''}Z`;
  };
  return {
    expects: `a time such as 2030-01-31T12:00:00${micro ? '.000000' : ''}Z`,
    accepts: (value) => typeof value === 'string' && syntax.test(value) && isInCalendar(value),
    meaning: stored,
    stored,
  };
}

export const times = builtInRule({
  id: 'times',
  description: 'Times are stored in UTC, truncated to seconds or, in leases and events, to microseconds.',
  source: 'staging/src/k8s.io/apimachinery/pkg/apis/meta/v1/time.go',
  clauses: [
    { on: type('Time'), compare: { codec: timeCodec(false) } },
    { on: type('MicroTime'), compare: { codec: timeCodec(true) } },
  ],
});
