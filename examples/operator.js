// Keeps a Deployment, a Service, a preview Pod and a one-off check for each Website, and writes only what differs.
//   kubectl apply -f examples/operator/website.yaml
//   node examples/operator.js [ssa-merge | owned | strict] [SECONDS BETWEEN PASSES]
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeConfig } from '@kubernetes/client-node';
import { plan, urlOf } from 'kube-drift';
import { read, sendPlan } from './send-plan.js';

const [mode = 'ssa-merge', seconds = 30] = process.argv.slice(2);
const config = new KubeConfig();
config.loadFromDefault();

function childrenOf({ apiVersion, kind, metadata: { name, namespace, uid }, spec }) {
  const metadata = { name, namespace, ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
  const labels = { website: name };
  const env = Object.entries(spec.env ?? {}).map(([name, value]) => ({ name, value }));
  const web = { name: 'web', image: spec.image, resources: { requests: { cpu: '0.1' } } };
  const template = { metadata: { labels }, spec: { containers: [{ ...web, env }] } };
  const check = { name: 'check', image: 'curlimages/curl:8.11.1', args: ['--fail', `http://${name}`] };
  return [
    ['apps/v1', 'Deployment', { selector: { matchLabels: labels }, template }],
    ['v1', 'Service', { selector: labels, ports: [{ port: 80, targetPort: 8080 }] }],
    ['v1', 'Pod', { containers: [{ ...web, image: spec.preview ?? spec.image }] }],
    ['batch/v1', 'Job', { template: { spec: { containers: [check], restartPolicy: 'OnFailure' } } }],
  ].map(([apiVersion, kind, spec]) => ({ apiVersion, kind, metadata, spec }));
}

/** By path, our last manifest and the server's response to it. They show what the cluster's webhooks do. */
let lastWrites = new Map();

/** After a restart nothing is remembered, and the response to a dry run shows the same. */
async function dryRun(cluster, desired) {
  const request = {
    method: 'PATCH',
    path: `${urlOf(desired)}?fieldManager=website-operator&force=true&dryRun=All`,
    contentType: 'application/apply-patch+yaml',
    body: JSON.stringify(desired),
  };
  return { lastApplied: desired, lastStored: await sendPlan(cluster, { requests: [request] }) };
}

async function reconcile(cluster, desired) {
  const path = urlOf(desired);
  const live = await read(cluster, path);
  if (live && !lastWrites.get(path)) lastWrites.set(path, await dryRun(cluster, desired));
  const next = plan(desired, live, mode, {
    fieldManager: 'website-operator',
    force: true,
    ...lastWrites.get(path),
  });
  if (next.action === 'blocked') throw new Error(next.message);
  if (next.action === 'noop') return;
  lastWrites.set(path, { lastApplied: desired, lastStored: await sendPlan(cluster, next) });
  console.log(`${desired.kind} ${desired.metadata.name}: ${next.action}`);
}

async function pass() {
  const cluster = { url: config.getCurrentCluster().server };
  await config.applyToHTTPSOptions(cluster);
  const children = (await read(cluster, '/apis/example.com/v1/websites')).items.flatMap(childrenOf);
  // Forget the children of Websites that are gone.
  lastWrites = new Map(children.map((child) => [urlOf(child), lastWrites.get(urlOf(child))]));
  for (const child of children)
    await reconcile(cluster, child).catch(({ message }) =>
      console.log(`${child.kind} ${child.metadata.name}: failed. ${message}`),
    );
  console.log(`Checked ${children.length} objects.`);
}

for (;;) {
  await pass().catch(console.error);
  await sleep(1000 * seconds);
}
