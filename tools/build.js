// Bundles each entry into dist/. `tsc` emits the types beside them.
import { build } from 'rolldown';

await build({
  input: Object.fromEntries(
    ['core', 'rules', 'validate', 'yaml'].map((name) => [name, `src/entries/${name}.ts`]),
  ),
  external: (id) => /^[@a-z]/.test(id) && !id.startsWith('src/'),
  platform: 'neutral',
  // The code is not minified, so that stack traces stay readable. That costs about 2% of the start-up time.
  output: {
    dir: 'dist',
    cleanDir: true,
    format: 'esm',
    comments: false,
    // One other character would make V8 hold the whole file at two bytes a character.
    charset: 'ascii',
    // Each file costs start-up time, so there are two shared ones: what the YAML entry needs, and the rest.
    codeSplitting: {
      groups: [
        { name: 'documents', test: /schema[\\/]documents/, priority: 1 },
        { name: 'engine', minShareCount: 2 },
      ],
    },
  },
});
