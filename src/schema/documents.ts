import { isEmpty, isObject, type JsonObject } from '../values/json.js';
import { MAX_DEPTH, MAX_VALUES, tooDeep, tooLarge } from '../values/limits.js';

export interface Document {
  /** Not yet checked to be an object. */
  value: unknown;
  /** The position in the outermost array. */
  index: number;
  /** Why a list could not be flattened. */
  error?: unknown;
  /** The `apiVersion` and `kind` that the enclosing list implies. */
  implied?: { apiVersion: string; kind: string };
}

export function isList(value: unknown): value is { kind?: string; apiVersion?: string; items?: unknown[] } {
  if (!isObject(value) || (value.metadata as JsonObject | undefined)?.name) return false;
  const { kind, items } = value;
  if (Array.isArray(items)) return kind === undefined || (typeof kind === 'string' && kind.endsWith('List'));
  return (
    isEmpty(items) &&
    typeof kind === 'string' &&
    (kind === 'List' || (kind.endsWith('List') && 'items' in value))
  );
}

/** A promise or a `Set` also has no fields, but it is a caller's mistake rather than an empty document. */
function isBlank(value: unknown): boolean {
  return value === '' || (isEmpty(value) && (!value || isData(value)));
}

/** Whether a value holds its data in enumerable fields, as arrays, plain objects and a client's model classes do. */
export function isData(value: unknown): boolean {
  return Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';
}

/**
 * The objects of a set, with arrays and `List`s flattened and empty documents skipped. `onUndefined` is called for each
 * document or `items` that is `undefined`, since that may be a failed lookup by the caller.
 */
export function documentsOf(set: readonly unknown[], onUndefined?: (index: number) => void): Document[] {
  const documents: Document[] = [];
  let count = 0;
  const add = (value: unknown, index: number, depth: number, implied?: Document['implied']): void => {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (++count > MAX_VALUES) throw tooLarge();
    if (value === undefined) onUndefined?.(index);
    else if (Array.isArray(value)) for (const item of value) add(item, index, depth + 1);
    else if (isList(value)) {
      const { apiVersion, items } = value;
      const kind = value.kind?.slice(0, -'List'.length);
      const typed = kind && typeof apiVersion === 'string' ? { apiVersion, kind } : undefined;
      if (Array.isArray(items)) for (const item of items) add(item, index, depth + 1, typed);
      else if (items === undefined) onUndefined?.(index);
    } else if (!isBlank(value)) documents.push({ value, index, implied });
  };
  for (const [index, value] of set.entries()) {
    const before = documents.length;
    count = 0;
    try {
      add(value, index, 0);
    } catch (error) {
      documents.length = before;
      documents.push({ value, index, error });
    }
  }
  return documents;
}
