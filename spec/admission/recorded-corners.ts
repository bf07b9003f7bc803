import { caseFiles, readCase, RECORDED } from '../oracle/cases.js';

export const corners = caseFiles(RECORDED)
  .filter((file) => /[/\\]corner-[^/\\]*$/.test(file))
  .map(readCase);

/** A recorded create: its manifest and cluster, and what the server stored. */
export function corner(name) {
  const { desired, cluster, answers } = structuredClone(corners.find(({ story }) => story[0] === name));
  return { desired, cluster, live: answers.createByApply.object };
}
export const INJECTED = 'an injected container gets limits and the token';
export const PROXY = '.spec.containers[name="proxy"]';
