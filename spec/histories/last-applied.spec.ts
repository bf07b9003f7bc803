import { describe, expect } from 'vitest';
import { histories } from './history.js';
import { configMap, definition, deployment, named, service } from './manifests.js';

const history = histories();

const podOf = ({ spec }) => spec.template.spec;
const withEnv = (...names) =>
  deployment({ container: { env: names.map((name) => ({ name, value: name })) } });

// Each later `kubectlApply` also checks that `owned`, given only the annotation, reports what kubectl changed.
describe('pruning by the last-applied annotation', () => {
  history('kubectl removes a dropped key, and leaves one added by hand', async ({ kubectlApply, patch }) => {
    await kubectlApply(configMap({ a: '1', b: '2' }, { labels: { old: 'yes' } }));
    await patch('editor', configMap(), { data: { c: '3' } });
    const { stored } = await kubectlApply(configMap({ a: 'changed' }));
    expect([stored.data, stored.metadata.labels]).toEqual([{ a: 'changed', c: '3' }, undefined]);
  });

  history(
    'kubectl removes a dropped list item, and leaves one added by hand',
    async ({ kubectlApply, patch }) => {
      await kubectlApply(withEnv('A', 'B'));
      await patch('editor', deployment(), [
        { op: 'add', path: '/spec/template/spec/containers/0/env/-', value: { name: 'X' } },
      ]);
      const { stored } = await kubectlApply(withEnv('A'));
      expect(podOf(stored).containers[0].env.map(({ name }) => name)).toEqual(['A', 'X']);
    },
  );

  history(
    'kubectl resets a dropped field to its default, and removes a dropped struct',
    async ({ kubectlApply }) => {
      await kubectlApply(
        deployment({ replicas: 5, container: { args: ['a'], livenessProbe: { tcpSocket: { port: 80 } } } }),
      );
      const { stored } = await kubectlApply(deployment());
      const { args, livenessProbe } = podOf(stored).containers[0];
      expect([stored.spec.replicas, args, livenessProbe]).toEqual([1, undefined, undefined]);
    },
  );

  for (const protocol of [null, ''])
    history(
      `kubectl removes a dropped port whose protocol was ${protocol === null ? 'null' : 'empty'}`,
      async ({ kubectlApply }) => {
        const withPorts = (...names) =>
          service({ ports: names.map((name, index) => ({ name, port: 80 + index, protocol })) });
        await kubectlApply(withPorts('a', 'b'));
        const { stored } = await kubectlApply(withPorts('a'));
        expect(stored.spec.ports.map(({ name }) => name)).toEqual(['a']);
      },
    );

  history('kubectl leaves replicas that it never stated', async ({ kubectlApply, patch }) => {
    await kubectlApply(deployment({ minReadySeconds: 5 }));
    await patch('autoscaler', deployment(), { spec: { replicas: 5 } }, 'scale');
    const { stored } = await kubectlApply(deployment());
    expect([stored.spec.replicas, stored.spec.minReadySeconds]).toEqual([5, undefined]);
  });

  history('kubectl removes a dropped field of a custom resource', async ({ create, kubectlApply, patch }) => {
    const widget = (spec) => named('pruned.example.com/v1', 'Widget', { spec });
    const text = { type: 'string' };
    await create('admin', definition('pruned.example.com', { a: text, b: text, c: text }));
    await kubectlApply(widget({ a: '1', b: '2' }));
    await patch('editor', widget(), { spec: { c: '3' } });
    expect((await kubectlApply(widget({ a: '1' }))).stored.spec).toEqual({ a: '1', c: '3' });
  });
});
