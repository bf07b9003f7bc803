import { decode, encode } from 'js-base64';
import {
  builtInRule,
  groupOf,
  isObject,
  UNKNOWN,
  type JsonObject,
  type KindSchema,
  type Maybe,
} from '../src/rule-api/index.js';
import { isBase64 } from './scalars/bytes.js';
import { kind } from './shared/targets.js';

/** Whether text, such as an annotation or a ConfigMap's file, holds a Secret in JSON or YAML. */
export function holdsSecret(text: string): boolean {
  return (
    text.includes('Secret') &&
    /kind[\\"']*\s*:\s*[\\"']*Secret(?:List)?\b/.test(text) &&
    /(?:\b|\\n)(?:data|stringData)[\\"']*\s*:/.test(text)
  );
}

const valuesOf = (map: Maybe): Maybe[] => (isObject(map) ? Object.values(map) : []);
const textsOf = (map: Maybe): string[] => valuesOf(map).filter((value) => typeof value === 'string');

/** A Secret's values, each as plain text and in base64. The padding is left off, as a label cannot hold it. */
export function secretTexts(kindName: Maybe, { data, stringData }: JsonObject): string[] {
  if (kindName !== 'Secret') return [];
  const plain = textsOf(data).map((text) => (isBase64(text) ? decode(text) : text));
  const encoded = textsOf(stringData).map((text) => encode(text));
  return [
    ...plain,
    ...textsOf(stringData),
    ...[...textsOf(data), ...encoded].map((text) => text.replace(/==?$/, '')),
  ];
}

const SECRET_FIELDS = ['.data', '.stringData', '.metadata.annotations'];

/** Without `kind` and `type`, a Secret looks just like a ConfigMap whose values all happen to be valid base64. */
export function secretFieldsIfKindless({
  data,
  stringData,
  binaryData,
  type,
}: JsonObject): string[] | undefined {
  const values = valuesOf(data);
  const isText = (value: Maybe): boolean => typeof value === 'string' && !isBase64(value);
  const mayBeSecret = stringData || (values.length > 0 && (type || !(binaryData || values.some(isText))));
  return mayBeSecret ? SECRET_FIELDS : undefined;
}

const isMisspeltKind = ({ source, apiVersion }: KindSchema): boolean =>
  source === 'none' && !groupOf(apiVersion).includes('.');

const OPEN_METADATA = [
  ...['name', 'namespace', 'generateName', 'labels', 'finalizers', 'ownerReferences', 'managedFields'],
  ...['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'deletionTimestamp'],
].map((field) => `.metadata.${field}`);

export const secrets = builtInRule({
  id: 'secrets',
  description:
    "A Secret's values are masked. So are its annotations, because tools keep copies of the values there.",
  source: 'staging/src/k8s.io/kubectl/pkg/cmd/diff/diff.go, Masker',
  clauses: [
    // Mask every field, so that values under a misspelt field are masked too.
    { on: kind('Secret', '.*', '.metadata.*'), secret: true },
    {
      on: kind('Secret', '.apiVersion', '.kind', '.metadata', '.type', '.immutable', ...OPEN_METADATA),
      secret: false,
    },
    // An object whose kind is not known yet may turn out to be a Secret.
    { on: ['.data', '.stringData'].map((path) => ({ kind: UNKNOWN, path })), secret: true },
    // A custom resource's group has a dot. Any other kind without a schema is a slip, such as `Secrets`.
    { on: ['.data', '.stringData'].map((path) => ({ kind: '*', if: isMisspeltKind, path })), secret: true },
    { on: kind('authentication.k8s.io/TokenReview', '.spec.token'), secret: true },
    // The items of a list have no `kind`, so the Secret clauses do not reach them.
    { on: { group: '', kind: 'SecretList', path: 'items' }, secret: true },
  ],
});
