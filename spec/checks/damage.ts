import bundled from '../../rules/generated/schemas.json' with { type: 'json' };
import { bundledFields } from '../../src/schema/bundled.js';

const long = (count) => ({ repeat: ['a', count] });

const TEXTS = [
  '',
  'a',
  'A',
  '1',
  '1a',
  'a-',
  'a.b',
  'a_b',
  'a b',
  ' a',
  'a/b',
  '/a',
  '../a',
  '..a',
  '*',
  '*.a.b',
  'a.b.c',
  'é',
  long(64),
  long(254),
  '192.0.2.9',
  '192.0.2.0/28',
  'https://a.b',
];
const KEYS = [
  '',
  'A',
  'a b',
  'a/b',
  'A/b',
  '/a',
  '..a',
  'k8s.io/a',
  'memory',
  'storage',
  'pods',
  'gpu',
  'hugepages-1Gi',
  'requests.a/b',
];

/** Values that are right for the JSON type of a field, and may be wrong for the field. */
const SCALARS = {
  string: TEXTS,
  int32: [-1, 0, 1, 2, 101, 600, 65536, 2 ** 31 - 1],
  int64: [-1, 0, 1, 31, 2 ** 31, 2 ** 32 + 1],
  boolean: [true, false],
  bytes: ['', 'YQ=='],
  IntOrString: [-1, 0, 1, 65536, '', '0%', '50%', '101%', '80', 'a', 'A'],
  Quantity: ['-1', '0', '1m', '1500m', '3', '3Mi', '1Ti'],
};

const typeOf = (text) =>
  text.split(' | ').at(-1).split(' ')[0].replace('?', '').replace('ResourceList', '{}Quantity');
const escaped = (key) => key.replaceAll('/', '~1');

function valuesOf(type) {
  if (type.startsWith('[]')) return [[], ...valuesOf(type.slice(2)).map((item) => [item])];
  return SCALARS[type] ?? (type in bundled.types ? [{}] : []);
}

function* editsAt(value, type, pointer) {
  if (value !== undefined) yield [pointer, null];
  for (const other of valuesOf(type)) yield [pointer, other];
  const inner = type.slice(2);
  if (type.startsWith('[]') && value) {
    yield [`${pointer}/${value.length}`, value[0]];
    for (const [index, item] of value.entries()) yield* editsInside(item, inner, `${pointer}/${index}/`);
    if (inner === 'string') for (const text of ['*', 'a']) yield [`${pointer}/${value.length}`, text];
  } else if (type.startsWith('{}')) {
    const [plain] = valuesOf(inner).slice(inner in SCALARS ? 1 : 0);
    for (const key of plain === undefined ? [] : KEYS) yield [`${pointer}/${escaped(key)}`, plain];
    for (const key of Object.keys(value ?? { a: undefined }))
      yield* editsAt(value?.[key], inner, `${pointer}/${escaped(key)}`);
  } else if (value) yield* editsInside(value, type, `${pointer}/`);
}

/** The server sets these itself, or reads them to find the object. */
const LEFT_ALONE = /^(apiVersion|kind|status|metadata\/(namespace|resourceVersion|uid|managedFields))$/;

function* editsInside(struct, type, prefix) {
  for (const [field, text] of bundledFields(bundled, type)) {
    if (!LEFT_ALONE.test(prefix + field)) yield* editsAt(struct[field], typeOf(text), prefix + field);
  }
}

/** Every single edit of a built-in manifest, as `[path, value]`: each field removed, repeated or given a doubtful value. */
export function editsOf(manifest) {
  return [...editsInside(manifest, bundled.kinds[manifest.apiVersion][manifest.kind].split(' ')[0], '')];
}
