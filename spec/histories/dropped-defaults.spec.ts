// `owned` reads the record of the last write only if the live object has a value that pruning could change. In these
// histories that value is easy to overlook.
import { describe, expect } from 'vitest';
import { histories } from './history.js';
import { definition, deployment, job, named } from './manifests.js';

const history = histories();

describe('dropping a field whose value is its default', () => {
  history("a StatefulSet's rollingUpdate does not come back beside a defaulted type", async ({ apply }) => {
    const { selector, template } = deployment().spec;
    const statefulSet = (updateStrategy) =>
      named('apps/v1', 'StatefulSet', { spec: { selector, template, serviceName: 'a', updateStrategy } });
    await apply('other', statefulSet({ type: 'RollingUpdate' }));
    await apply('ours', statefulSet({ rollingUpdate: { partition: 0 } }));
    const { stored } = await apply('ours', statefulSet(undefined));
    expect(stored.spec.updateStrategy).toEqual({ type: 'RollingUpdate' });
  });

  history('a Job gets completions once its parallelism is dropped', async ({ apply }) => {
    await apply('ours', job({ parallelism: 1 }));
    expect((await apply('ours', job())).refused).toContain('spec.completions');
  });

  history('a part of a default object does not come back', async ({ create, apply }) => {
    const text = { type: 'string' };
    const box = { type: 'object', properties: { a: text, b: text }, default: { a: '1', b: '2' } };
    const widget = (spec) => named('partial.example.com/v1', 'Widget', { spec: { name: 'a', ...spec } });
    await create('admin', definition('partial.example.com', { name: text, box }));
    await apply('ours', widget({ box: { a: '1' } }));
    await apply('other', widget({ box: { b: '2' } }));
    expect((await apply('ours', widget())).stored.spec.box).toEqual({ b: '2' });
  });
});

history('a renamed container is removed, though the list keeps its length', async ({ apply }) => {
  await apply('ours', deployment());
  const { stored } = await apply('ours', deployment({ container: { name: 'renamed' } }));
  expect(stored.spec.template.spec.containers.map(({ name }) => name)).toEqual(['renamed']);
});
