import { builtInRule } from '../../src/rule-api/index.js';
import { CONTAINER_TYPES, type } from '../shared/targets.js';

/**
 * Splits an image reference into its repository, tag and digest. A first segment that has a dot or a port is the
 * registry, and is left out.
 */
function partsOf(image: string): { repository: string; tag: string | undefined; digest: string | undefined } {
  const [name, digest] = image.split('@') as [string, string?];
  const path = name.slice(
    /^[^/]*$/.test(name) || !/[.:]/.test(name.split('/')[0]!) ? 0 : name.indexOf('/') + 1,
  );
  const [repository, tag] = path.split(':') as [string, string?];
  return { repository, tag, digest };
}

function rewritten(desired: string, live: string): string | undefined {
  // Most changes are to the tag alone, which is no rewrite.
  const ending = desired.slice(desired.lastIndexOf('/') + 1);
  if (!live.includes('@') && !live.endsWith(ending)) return undefined;
  const [stated, stored] = [partsOf(desired), partsOf(live)];
  if (!`/${stored.repository}`.endsWith(`/${stated.repository}`)) return undefined;
  const isPinned = stated.digest === undefined && stored.digest !== undefined;
  if (isPinned && (stored.tag ?? stated.tag) === stated.tag) return 'it is the stated image with a digest';
  const isMirrored = stored.tag === stated.tag && stored.digest === stated.digest;
  return isMirrored ? 'it is the stated image in another registry' : undefined;
}

export const rewrittenImages = builtInRule<string>({
  id: 'rewritten-images',
  description:
    'Webhooks often move an image to a mirror or pin it to a digest, so such a change gets a warning.',
  source: 'staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/mutating/dispatcher.go',
  on: type(CONTAINER_TYPES, '.image'),
  compare: { rewritten },
});
