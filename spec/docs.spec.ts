import fs from 'node:fs';
import path from 'node:path';
import { format } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { rulesPage } from '../tools/rules-table.js';

const root = path.resolve(import.meta.dirname, '..');
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`),
];

/** Each code block, with the output block that follows it. */
function examplesIn(page) {
  const blocks = read(page).matchAll(/^```[jt]s\n(.*?)^```\n(?:\n(`{3,})(?:text|markdown)\n(.*?)^\2\n)?/gms);
  return [...blocks].map(([, code, , output], index) => ({ page, number: index + 1, code, output }));
}

describe('the docs', () => {
  it.each(pages.flatMap(examplesIn))(
    '$page: example $number prints what it says',
    async ({ page, number, code, output }) => {
      const file = path.join(root, '.cache/docs', `${path.basename(page, '.md')}-${number}.ts`);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, code);
      const lines = [];
      const log = vi
        .spyOn(console, 'log')
        .mockImplementation((...values) => void lines.push(format(...values)));
      await import(file).finally(() => log.mockRestore());
      expect(lines.join('\n').trimEnd()).toBe(output?.trimEnd());
    },
  );

  it.each(pages)('%s links to files that exist', (page) => {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !fs.existsSync(path.join(root, path.dirname(page), target)))).toEqual(
      [],
    );
  });

  it.each(pages)('%s links to headings that exist', (page) => {
    const anchorsOf = (file) =>
      [...read(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = [...read(page).matchAll(/\]\(([^):#]*)#([^)]+)/g)].filter(
      ([, file, anchor]) => !anchorsOf(file ? path.join(path.dirname(page), file) : page).includes(anchor),
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  it('open with the example that `npm run example` runs', () => {
    expect(examplesIn('README.md')[0].code).toBe(read('examples/first-diff.js'));
  });

  it('list the rules of the registry (npm run docs)', async () => {
    expect(read('docs/rules.md')).toBe(await rulesPage());
  });
});
