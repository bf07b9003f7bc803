/**
 * A pattern with Unicode properties such as `\p{L}`, built on first use. As a literal, it would be looked up in Unicode's
 * tables while its module is parsed, which slows every import.
 */
export function unicodePattern(source: string, flags = ''): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, `${flags}u`));
}
