// Updates, on 1.34, of objects that an older release stored.
import { validate } from 'kube-drift/validate';
import { expect, it, onTestFinished } from 'vitest';
import { edited, seeds } from '../checks/seeds.js';
import { accepted } from './harness/client.js';
import { startServer } from './harness/server.js';

const POD = 'spec/template/spec';
const STORED = [
  {},
  { [`${POD}/containers/0/volumeMounts/0/name`]: 'gone' },
  { [`${POD}/containers/0/name`]: 'A' },
  { 'spec/serviceName': 'A' },
];
const EDITS = [
  { [`${POD}/containers/0/image`]: 'nginx:2' },
  { [`${POD}/containers/0/ports`]: [{ containerPort: 70000 }] },
  { [`${POD}/dnsPolicy`]: 'Sometimes' },
  { [`${POD}/containers/0/image`]: null },
  { [`${POD}/restartPolicy`]: 'Never' },
  { [`${POD}/activeDeadlineSeconds`]: 1 },
  { 'spec/template/metadata/annotations': { '-': 'a' } },
  { 'spec/template/metadata/labels': { other: 'a' } },
  { 'spec/replicas': -1 },
];

it.skipIf(process.env.KUBEBUILDER_ASSETS)(
  "a StatefulSet's Pod spec is checked only if it was valid",
  async () => {
    const old = await startServer({ release: '1.29' });
    onTestFinished(old.stop);
    const manifests = STORED.map((edits, at) =>
      edited(seeds['stateful-set'], { ...edits, 'metadata/name': `set-${at}` }),
    );
    for (const manifest of manifests) accepted(await old.create(manifest));
    const server = await startServer({ release: '1.34', storage: old.storage });
    onTestFinished(server.stop);

    for (const manifest of manifests) {
      const live = await server.get(manifest);
      for (const edits of EDITS) {
        const update = edited(manifest, edits);
        const { ok } = await server.replace(update, { dryRun: true });
        const { valid } = validate(update, { live, kubernetesVersion: '1.34' });
        expect.soft(valid, `${live.metadata.name} ${JSON.stringify(edits)}`).toBe(ok);
      }
    }
  },
);
