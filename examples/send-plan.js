// Sends a plan to a cluster, with its dry runs and waits. A cluster is its `url`, a `token` if it takes one, and
// options of `https.request`, such as `ca`.
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

async function send({ url, token, ...options }, { method, path, contentType, body = '' }) {
  const headers = { ...options.headers, 'content-length': Buffer.byteLength(body) };
  if (token) headers.authorization = `Bearer ${token}`;
  if (contentType) headers['content-type'] = contentType;
  const response = await new Promise((resolve, reject) =>
    https
      .request(url + path, { ...options, method, headers }, resolve)
      .on('error', reject)
      .end(body),
  );
  return { status: response.statusCode, ok: response.statusCode < 300, body: await text(response) };
}

/** The server's answer may quote a value of the request, so keep it out of logs if that may be a secret. */
function failure({ method, path }, { status, body }) {
  return Object.assign(new Error(`${method} ${path} was answered with ${status}.`), { status, answer: body });
}

/** The object at a path, or undefined if there is none. */
export async function read(cluster, path) {
  const request = { method: 'GET', path };
  const response = await send(cluster, request);
  if (response.status === 404) return undefined;
  if (!response.ok) throw failure(request, response);
  return JSON.parse(response.body);
}

const WAITS = {
  exists: (object) => object !== undefined,
  established: (crd) => crd?.status?.conditions?.some((c) => c.type === 'Established' && c.status === 'True'),
  // A controller may make another object of the same name at once.
  gone: (object, { body }) => !object || object.metadata.uid !== JSON.parse(body).preconditions?.uid,
};

async function wait(cluster, request, timeout) {
  const [path] = request.path.split('?');
  const deadline = Date.now() + timeout;
  while (!WAITS[request.waitFor](await read(cluster, path), request)) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${path}: ${request.waitFor}.`);
    await sleep(100);
  }
}

/** Sends a plan's requests in order, and throws at the first that fails. Returns the last object that was written. */
export async function sendPlan(cluster, { requests = [] }, { timeout = 120_000 } = {}) {
  let stored;
  for (const request of requests) {
    const response = await send(cluster, request);
    if (response.ok && request.otherwise)
      return sendPlan(cluster, { requests: request.otherwise }, { timeout });
    if (request.expect ? response.status !== request.expect : !response.ok) throw failure(request, response);
    if (request.waitFor) await wait(cluster, request, timeout);
    stored = response.ok && request.method !== 'DELETE' ? JSON.parse(response.body) : undefined;
  }
  return stored;
}
