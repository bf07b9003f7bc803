import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseManifests } from 'kube-drift/yaml';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { changedFields, runCiJob } from '../input/examples.js';
import { editByHand, HAND_EDITS, install, RELEASE } from '../input/release.js';
import { accepted, eventually } from './harness/client.js';
import { startOperator } from './harness/operator.js';
import { startServer } from './harness/server.js';

let server;
beforeAll(async () => {
  server = await startServer({ controllers: true });
});
afterAll(() => server?.stop());

it('the CI job shows the edits made by hand, and nothing else', async () => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'ci-job-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  const objects = await install(server);
  async function job() {
    const items = (await Promise.all(Object.values(objects).map(server.get))).filter(Boolean);
    fs.writeFileSync(
      path.join(dir, 'live.yaml'),
      stringify({ apiVersion: 'v1', kind: 'List', items }, { version: '1.1' }),
    );
    return runCiJob(RELEASE, path.join(dir, 'live.yaml'), 'shop');
  }

  expect(await job()).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/^No drift/) });

  await editByHand(server, objects);
  const { status, stdout } = await job();
  expect(status).toBe(1);
  expect(changedFields(stdout)).toEqual(HAND_EDITS);
  expect(stdout).toContain('kubectl-set');
  for (const secret of ['typed-by-hand', 'from-the-chart'].flatMap((text) => [text, btoa(text)]))
    expect(stdout).not.toContain(secret);

  accepted(await server.remove(objects.Service));
  expect((await job()).stdout).toMatch(/Service shop\/web.*missing/);
});

it('the operator writes only when that changes something', async () => {
  const website = { apiVersion: 'example.com/v1', kind: 'Website', metadata: { name: 'blog' } };
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'blog' } };
  const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } };
  accepted(await server.create(parseManifests(fs.readFileSync('examples/operator/website.yaml', 'utf8'))[0]));
  accepted(await server.create({ ...website, spec: { image: 'blog:1', env: { DRAFTS: 'on' } } }));

  await eventually(() => server.get(account), 'the default account');
  const { actionsDuring } = startOperator(server);
  const patching = (object, patch) => async () => accepted(await server.patch(object, patch));
  const container = async () => (await server.get(deployment)).spec.template.spec.containers[0];
  const ONE_WRITE = ['Deployment blog: update'];

  expect(await actionsDuring(() => {})).toEqual(
    ['Deployment', 'Service', 'Pod', 'Job'].map((kind) => `${kind} blog: create`),
  );
  expect(
    await actionsDuring(patching(deployment, { metadata: { labels: { team: 'a' } }, spec: { replicas: 4 } })),
  ).toEqual([]);

  const hotfix = [{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'blog:hotfix' }];
  expect(await actionsDuring(patching(deployment, hotfix))).toEqual(ONE_WRITE);
  expect(await container()).toMatchObject({ image: 'blog:1', env: [{ name: 'DRAFTS' }] });

  expect(await actionsDuring(patching(website, { spec: { env: null } }))).toEqual(ONE_WRITE);
  expect(await container()).not.toHaveProperty('env');
  expect((await server.get(deployment)).spec.replicas).toBe(4);
});
