import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_RELEASE, serverBinaries } from './binaries.js';
import { connect } from './client.js';

async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
  await Promise.all(listeners.map((listener) => once(listener, 'listening')));
  const ports = listeners.map((listener) => listener.address().port);
  await Promise.all(listeners.map((listener) => once(listener.close(), 'close')));
  return ports;
}

/**
 * Starts etcd and kube-apiserver on loopback, and kube-controller-manager if `controllers` is set.
 * With another server's `storage`, it serves that one's objects, as after an upgrade.
 * Webhook admission is off, so that no test object can make the server call out.
 */
export async function startServer({
  release = DEFAULT_RELEASE,
  controllers = false,
  flags = [],
  controllerFlags = [],
  storage = undefined,
} = {}) {
  const bin = serverBinaries(release);
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'kube-drift-'));
  const file = (name, text) => {
    fs.writeFileSync(path.join(dir, name), text);
    return path.join(dir, name);
  };
  const children = [];
  const run = (program, args) => {
    const log = fs.openSync(path.join(dir, `${program}.log`), 'w');
    children.push(spawn(path.join(bin, program), args, { stdio: ['ignore', log, log] }));
    fs.closeSync(log);
  };
  const stop = () => {
    for (const child of children) child.kill('SIGKILL');
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    process.off('exit', stop);
  };
  process.on('exit', stop);

  const [etcdPort, peerPort, port] = await freePorts(3);
  const etcd = storage ?? `http://127.0.0.1:${etcdPort}`;
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = file('account.key', privateKey.export({ type: 'pkcs1', format: 'pem' }));
  if (!storage)
    run('etcd', [
      `--data-dir=${dir}/etcd`,
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=http://127.0.0.1:${peerPort}`,
      '--unsafe-no-fsync',
    ]);
  run('kube-apiserver', [
    `--etcd-servers=${etcd}`,
    `--cert-dir=${dir}/certs`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
    '--service-account-issuer=https://127.0.0.1',
    `--token-auth-file=${file('tokens.csv', `${token},admin,admin,system:masters\n`)}`,
    '--service-cluster-ip-range=10.96.0.0/16',
    '--allow-privileged',
    '--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook',
    ...flags,
  ]);

  const caFile = path.join(dir, 'certs/apiserver.crt');
  const url = `https://127.0.0.1:${port}`;
  const kubeconfig = file(
    'kubeconfig',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': caFile } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    }),
  );
  for (let attempt = 0; attempt < 600; attempt++) {
    await sleep(100);
    if (!fs.existsSync(caFile)) continue;
    const connection = { url, token, ca: fs.readFileSync(caFile, 'utf8') };
    const client = connect(connection);
    const ready = await Promise.all(
      ['/readyz', '/api/v1/namespaces/default'].map((at) => client.send('GET', at).catch(() => undefined)),
    );
    if (!ready.every((response) => response?.ok)) continue;
    if (controllers) {
      run('kube-controller-manager', [
        `--kubeconfig=${kubeconfig}`,
        `--service-account-private-key-file=${key}`,
        `--root-ca-file=${caFile}`,
        '--leader-elect=false',
        '--secure-port=0',
        ...controllerFlags,
      ]);
    }
    const { gitVersion } = (await client.send('GET', '/version')).body;
    return {
      ...client,
      connection,
      kubeconfig,
      storage: etcd,
      version: gitVersion.match(/\d+\.\d+/)[0],
      stop,
    };
  }
  const log = fs.readFileSync(path.join(dir, 'kube-apiserver.log'), 'utf8').slice(-2000);
  stop();
  throw new Error(`kube-apiserver did not become ready:\n${log}`);
}
