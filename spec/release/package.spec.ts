import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { condaBin } from '../live/harness/binaries.js';

const root = path.resolve(import.meta.dirname, '../..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'kube-drift-release-'));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A new project that depends on the package. */
function projectWith(name, source) {
  const dir = path.join(scratch, name);
  fs.mkdirSync(dir);
  fs.writeFileSync(path.join(dir, 'package.json'), '{ "private": true }');
  run(dir, 'npm', 'install', '--no-audit', '--no-fund', source);
  return dir;
}

const IMPORTS = `
  import * as core from 'kube-drift';
  import * as rules from 'kube-drift/rules';
  import * as validation from 'kube-drift/validate';
  import * as yaml from 'kube-drift/yaml';`;
const REQUIRES = `const [core, rules, validation, yaml] = ['', '/rules', '/validate', '/yaml'].map((entry) => require('kube-drift' + entry));`;
const USE = `
  const secret = (text) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { key: text } });
  const engine = core.createEngine({ rules: [rules.helmTracking] });
  const report = engine.diff(secret('é'), engine.predict(secret('e'), null, 'owned'), 'ssa-merge');
  const answer = [core.formatReport(report).includes('.data.key'), engine.plan(secret('é'), null, 'owned', { fieldManager: 'a' }).action];`;
const ANSWER = '[true,"create"]';
const PRINT = `console.log(JSON.stringify(answer), validation.validate(yaml.parseManifests('---\\n' + JSON.stringify(secret('a')))[0]).valid);`;

let tarball;
let installed;
beforeAll(() => {
  run(root, 'npm', 'pack', '--pack-destination', scratch);
  tarball = path.join(scratch, fs.readdirSync(scratch)[0]);
  installed = projectWith('packed', tarball);
});
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

const bundle = (contents, minify = false) =>
  buildSync({
    minify,
    stdin: { contents, resolveDir: installed },
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
  });

describe('the packed package', () => {
  it('passes publint', () => {
    expect(run(root, 'npx', 'publint', '--strict', tarball)).toContain('All good');
  });

  it('passes attw, as ESM that `require` can load', () => {
    expect(run(root, 'npx', 'attw', tarball, '--ignore-rules', 'cjs-resolves-to-esm')).toContain(
      'No problems found',
    );
  });

  it.each([20, 22])('works through import and require on Node %i', (major) => {
    const node = path.join(condaBin(`node-${major}`, 'node', [`nodejs=${major}`]), 'node');
    expect(run(installed, node, '--input-type=module', '-e', IMPORTS + USE + PRINT)).toBe(`${ANSWER} true\n`);
    expect(run(installed, node, '--input-type=commonjs', '-e', REQUIRES + USE + PRINT)).toBe(
      `${ANSWER} true\n`,
    );
  });

  it('holds the examples that its docs link to', () => {
    const docs = path.join(installed, 'node_modules/kube-drift/docs');
    const text = fs
      .readdirSync(docs)
      .map((page) => fs.readFileSync(path.join(docs, page), 'utf8'))
      .join('');
    const links = text.match(/(?<=\]\()\.\.\/examples\/[^)#]+/g);
    expect(links).toContain('../examples/send-plan.js');
    expect(links.filter((link) => !fs.existsSync(path.join(docs, link)))).toEqual([]);
  });

  it('has a core of at most 250 KB minified and gzipped, without yaml', () => {
    const { outputFiles, metafile } = bundle(`export * from 'kube-drift';`, true);
    expect(gzipSync(outputFiles[0].text).length).toBeLessThanOrEqual(250 * 1024);
    expect(Object.keys(metafile.inputs).filter((file) => /yaml/.test(file))).toEqual([]);
  });

  it('reads YAML without loading the engine', () => {
    const files = Object.keys(bundle(`export * from 'kube-drift/yaml';`).metafile.inputs);
    expect(
      files
        .filter((file) => file.includes('kube-drift/dist/'))
        .map((file) => /dist\/([a-z]+)/.exec(file)[1])
        .sort(),
    ).toEqual(['documents', 'yaml']);
  });

  it('runs in Chromium under a policy that forbids eval', async () => {
    const script = bundle(`
      import * as core from 'kube-drift';
      import * as rules from 'kube-drift/rules';
      ${USE}
      let forbidden = false;
      try { new Function(''); } catch { forbidden = true; }
      document.body.textContent = JSON.stringify(answer) + ' ' + forbidden;`).outputFiles[0].text;
    const server = http.createServer(({ url }, response) => {
      const isScript = url === '/main.js';
      response.writeHead(200, {
        'content-type': `${isScript ? 'text/javascript' : 'text/html'}; charset=utf-8`,
        'content-security-policy': "script-src 'self'",
      });
      response.end(isScript ? script : '<script type="module" src="/main.js"></script><body></body>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const flags = [
      ...['headless', 'disable-gpu', 'disable-quic', 'no-first-run', 'disable-sync', 'dump-dom'],
      ...['disable-background-networking', 'disable-component-update', `user-data-dir=${scratch}/profile`],
      'host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ...(process.getuid?.() === 0 ? ['no-sandbox'] : []),
    ].map((flag) => `--${flag}`);
    const page = `http://127.0.0.1:${server.address().port}/`;
    const { stdout } = await promisify(execFile)(process.env.CHROMIUM ?? 'chromium', [
      ...flags,
      page,
    ]).finally(() => server.close());
    expect(stdout).toContain(`<body>${ANSWER} true</body>`);
  });
});

it('installs from a git URL', () => {
  const dir = projectWith('cloned', `git+file://${root}`);
  expect(run(dir, process.execPath, '--input-type=module', '-e', IMPORTS + USE + PRINT)).toBe(
    `${ANSWER} true\n`,
  );
});
