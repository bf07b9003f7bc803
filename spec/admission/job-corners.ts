// What policies do to the generated labels of a new Job, in the form of the corners in corners.ts.
import { applying, noting, object, patch, setting } from './policies.js';

const spec = { containers: [{ name: 'app', image: 'web:1' }], restartPolicy: 'Never' };
const job = (labels) =>
  object('batch/v1', 'Job', 'web', { spec: { template: { metadata: { labels }, spec } } });

export const JOB_CORNERS = {
  'a policy sees no generated label of a new Job': [
    job({ app: 'web' }),
    {
      mutations: [
        noting('size(object.spec.template.metadata.labels) + (has(object.spec.selector) ? 10 : 0)'),
      ],
    },
  ],
  'a Job keeps the label that a policy gives it': [
    job({ app: 'web' }),
    { mutations: [setting('metadata', 'labels: {"team": "a"}')] },
  ],
  'a Job without any label gets the generated ones': [job(), { mutations: [noting('1')] }],
  'a Job without any label keeps it too': [
    job(),
    { mutations: [noting('1'), setting('metadata', 'labels: {"team": "a"}')] },
  ],
  'a Job shares the labels that a policy gives its template': [
    job(),
    { mutations: [setting('spec.template.metadata', 'labels: {"team": "a"}')] },
  ],
  'a Job shares them no longer after another mutation': [
    job(),
    { mutations: [setting('spec.template.metadata', 'labels: {"team": "a"}'), applying('Object{}')] },
  ],
  'a Job whose labels a policy removes shares those of its template': [
    job({ app: 'web' }),
    { mutations: [patch('op: "remove", path: "/metadata/labels"')] },
  ],
  'a mutation that changes nothing keeps the generated labels off a Job': [
    job({ app: 'web' }),
    { mutations: [applying('Object{}')] },
  ],
};
