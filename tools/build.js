// Bundles each entry into dist/. `tsc` emits the types beside them.
import { build } from 'rolldown';

await build({
  input: Object.fromEntries(
    ['core', 'rules', 'validate', 'yaml'].map((name) => [name, `src/entries/${name}.ts`]),
  ),
  external: (id) => /^[@a-z]/.test(id) && !id.startsWith('src/'),
  platform: 'neutral',
  output: { dir: 'dist', cleanDir: true, format: 'esm', comments: false, charset: 'ascii' },
});
