import type { JsonObject } from '../../src/rule-api/index.js';
import type { KeepMark } from '../../src/rule-api/plan-knowledge.js';
import { annotation, label } from '../shared/targets.js';

/** Flux's `prune`, in kustomize-controller, leaves what has either of these, as an annotation or as a label. */
const FLUX = ['prune', 'reconcile']
  .map((name) => `kustomize.toolkit.fluxcd.io/${name}`)
  .flatMap((key) => [annotation(key), label(key)]);

/** The annotations and labels that protect an object from deletion, each with the values that do so. */
const MARKS: [path: string[], forbids: RegExp][] = [
  // Helm's `pkg/action/resource_policy.go` disregards case and spaces.
  [annotation('helm.sh/resource-policy'), /^\s*keep\s*$/i],
  ...FLUX.map((path): [string[], RegExp] => [path, /^disabled$/i]),
  // Argo CD's value is a list of options. `confirm` asks for a person's approval, which a plan does not have.
  [annotation('argocd.argoproj.io/sync-options'), /\b(?:Prune|Delete)=(?:false|confirm)\b/],
];

export function keepMarks(object: JsonObject): KeepMark[] {
  const marks: KeepMark[] = [];
  const metadata = object.metadata as Record<string, JsonObject | null | undefined> | null | undefined;
  for (const [path, forbids] of MARKS) {
    // Every plan in `strict` runs this, so for speed the value is read directly.
    const value = metadata?.[path[1]!]?.[path[2]!];
    if (typeof value === 'string' && forbids.test(value))
      marks.push({ path, description: `the ${path[1] === 'labels' ? 'label' : 'annotation'} ${path[2]}` });
  }
  return marks;
}
