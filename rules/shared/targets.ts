import { groupOf, withoutGroup, type KindSchema, type Target } from '../../src/rule-api/index.js';

function at<T extends Target>(target: T, paths: string[]): Target[] {
  return paths.length ? paths.map((path) => ({ ...target, path })) : [target];
}

/**
 * Rules depend on their kind's schema, and an API version of a built-in kind that is not bundled may have a different
 * one.
 */
const hasKnownShape = ({ source, isBuiltIn }: KindSchema): boolean => source !== 'none' || !isBuiltIn;

/** Targets the objects of `group/Kind`, or of `Kind` in the core group. With paths, it targets those fields in them. */
export function kind(names: string | string[], ...paths: string[]): Target[] {
  if (typeof names !== 'string') return names.flatMap((name) => kind(name, ...paths));
  return at({ group: groupOf(names), kind: withoutGroup(names), if: hasKnownShape }, paths);
}

/** Targets the objects of every kind. With paths, it targets those fields in them. */
export function anyKind(...paths: string[]): Target[] {
  return at({ kind: '*' }, paths);
}

/**
 * Targets the values of a bundled type in every version, such as `core.Container`. With paths, it targets those fields
 * in them.
 */
export function type(names: string | string[], ...paths: string[]): Target[] {
  return typeof names === 'string'
    ? at({ type: names }, paths)
    : names.flatMap((name) => type(name, ...paths));
}

/** The path of an annotation, for `dig` and `withMember`. `fieldOf` converts it to a target's path. */
export function annotation(key: string): string[] {
  return ['metadata', 'annotations', key];
}

/** The path of a label, for `dig` and `withMember`. `fieldOf` converts it to a target's path. */
export function label(key: string): string[] {
  return ['metadata', 'labels', key];
}

export const CONTAINER_TYPES = ['core.Container', 'core.EphemeralContainer'];
