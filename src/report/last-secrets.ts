import { fieldsOfWrapped, wrappedSecretsOf } from '../input/plain-pair.js';
import { rootViewOf } from '../model/secret-paths.js';
import type { DiffOptions } from '../types.js';
import type { WriteContext } from '../write/context.js';

/** Masks the values that only the last write marks as secret, since they may still be in the live object. */
export function maskLastSecrets(context: WriteContext, { lastApplied, lastStored }: DiffOptions): void {
  const { kind, secretFields = [] } = context.pair;
  const wrapped = [lastApplied, lastStored].flatMap((last) => (last ? wrappedSecretsOf(last, kind) : []));
  if (wrapped.length === 0) return;
  context.log.rootView = rootViewOf(kind, [...fieldsOfWrapped(wrapped), ...secretFields]);
  (context.log.secretValues ??= []).push(wrapped.map(({ value }) => value ?? null));
}
