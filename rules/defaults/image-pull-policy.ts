import { clause, builtInRule } from '../../src/rule-api/index.js';
import { CONTAINER_TYPES, type } from '../shared/targets.js';

const LABEL = '[a-zA-Z\\d](?:[a-zA-Z\\d-]*[a-zA-Z\\d])?';
const HOST = `(?:${LABEL}(?:\\.${LABEL})*|\\[[a-fA-F\\d:]+\\])(?::\\d+)?`;
const COMPONENT = '[a-z\\d]+(?:(?:[._]|__|-+)[a-z\\d]+)*';
const REPOSITORY = new RegExp(`^(?:${HOST}/)?${COMPONENT}(?:/${COMPONENT})*$`);
const LATEST = /:latest(?:@(?:sha256:[a-f\d]{64}|sha384:[a-f\d]{96}|sha512:[a-f\d]{128}))?$/;
const MAX_NAME = 255;

function isRepository(name: string): boolean {
  return name.length <= MAX_NAME && REPOSITORY.test(name);
}

/** An image reference that does not parse counts as having no tag, not even the implicit `latest`. */
function pullPolicy(image: unknown): string {
  if (typeof image !== 'string') return 'IfNotPresent';
  const colon = image.indexOf(':');
  // The first colon is most often the tag's, but may be that of a registry's port.
  const isBare = colon < 0 || (image.includes('/', colon) && !image.includes(':', image.lastIndexOf('/')));
  const name = isBare ? image : image.includes(':latest') ? image.replace(LATEST, '') : '';
  return name && isRepository(name) && !/^[a-f\d]{64}$/.test(image) ? 'Always' : 'IfNotPresent';
}

export const imagePullPolicy = builtInRule({
  id: 'image-pull-policy',
  description:
    "imagePullPolicy defaults to Always if the image's tag is latest or it has neither tag nor digest, and otherwise to IfNotPresent.",
  source: 'pkg/apis/core/v1/defaults.go, SetDefaults_Container',
  clauses: [
    clause({ on: type(CONTAINER_TYPES), defaults: { imagePullPolicy: ({ image }) => pullPolicy(image) } }),
    clause({
      on: type('core.ImageVolumeSource'),
      defaults: { pullPolicy: ({ reference }) => pullPolicy(reference) },
    }),
  ],
});
