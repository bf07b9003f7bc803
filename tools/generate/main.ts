import fs from 'node:fs';
import path from 'node:path';
import { bundledData, readApi } from './schemas.js';
import { readReleases } from './sources.js';
import { print } from './table.js';
import { validationData } from './validation.js';

const [dir] = process.argv.slice(2);
if (!dir) {
  console.error('Usage: npm run generate -- DIR (tools/generate/README.md gives the layout of DIR)');
  process.exit(2);
}

function write(name: string, text: string): void {
  fs.writeFileSync(path.resolve(import.meta.dirname, '../../rules/generated', name), text);
}

const apis = readReleases(dir).map(readApi);
write('schemas.json', print(bundledData(apis), { kinds: 2, types: 1 }));
const { required, enums, removed } = validationData(apis);
write('required.json', print({ required }, { required: 1 }));
write('enums.json', print({ enums }, { enums: 1 }));
write('removed.json', print({ removed }, { removed: 2 }));
