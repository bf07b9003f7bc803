import { visible } from '../format/escape.js';
import type { Kind, Model } from '../model/model.js';
import type { Node } from '../model/node.js';
import { bundledFields } from '../schema/bundled.js';
import { refOf } from '../schema/resolve.js';
import { printPath } from '../values/path.js';
import { minorOf } from '../values/release.js';
import { describeRefusal, type WriteRefusal } from '../write/refusal.js';
import { closest } from './suggestions.js';
import type { Problem, ProblemCode } from './types.js';

type Steps = (string | number)[];

/** A refusal as `validate` needs it: it names the place by `path` alone. */
export interface Found extends Omit<WriteRefusal, 'field'> {
  /** It comes from a `check` rule, rather than from decoding or a schema's keywords. */
  readonly isFromRule?: boolean;
}

export function problem(code: ProblemCode, path: Steps, message: string): Problem {
  return { code, path, field: printPath(path), message: visible(message) };
}

/** A problem whose message goes on from the name of the field. */
export function problemAt(code: ProblemCode, path: Steps, message: string): Problem {
  const field = printPath(path);
  return { code, path, field, message: visible(describeRefusal({ field, message })) };
}

/** Each suggestion reads all the names that its parent declares, so only this many are made for one object. */
const MAX_SUGGESTIONS = 100;

function unknownField(model: Model, kind: Kind, path: Steps, suggests: boolean): Problem {
  const name = path.at(-1) as string;
  const { schema } = path
    .slice(0, -1)
    .reduce<Node>((node, step) => (typeof step === 'string' ? node.member(step) : node.item), kind.root);
  if (bundledFields(model.knowledge.schemas, refOf(schema) ?? '').has(name)) {
    const message = `is not a field in Kubernetes 1.${minorOf(model.release)}, only in other releases`;
    return problemAt('unknown-field', path, message);
  }
  const suggestion = suggests && closest(name, Object.keys(schema.properties ?? {}));
  if (!suggestion) return problemAt('unknown-field', path, 'is not a known field');
  const message = `is not a known field. Did you mean ${JSON.stringify(suggestion)}?`;
  return { ...problemAt('unknown-field', path, message), suggestion };
}

const DISPUTED = 'Only some releases refuse this: pass kubernetesVersion.';

/** The errors, and the warnings for what only some releases refuse. A malformed field gets no further problem. */
export function problemsOf(
  model: Model,
  kind: Kind,
  refusals: readonly Found[],
): { errors: Problem[]; warnings: Problem[] } {
  if (refusals.length === 0) return { errors: [], warnings: [] };
  const seen = new Set<string>();
  let unknownFields = 0;
  const describe = ({ code, path, message, isFromRule }: Found): Problem[] => {
    const id = JSON.stringify(path);
    if (code === 'not-checked' || seen.has(id) || seen.has(id + message)) return [];
    // Several rules may each have something to say of one value.
    seen.add(isFromRule && code === 'invalid-value' ? id + message : id);
    if (code !== 'unknown-field' || isFromRule) return [problemAt(code, path, message)];
    return [unknownField(model, kind, path, unknownFields++ < MAX_SUGGESTIONS)];
  };
  const errors = refusals.filter(({ disputed }) => !disputed).flatMap(describe);
  const warnings = refusals.filter(({ disputed }) => disputed).flatMap(describe);
  return { errors, warnings: warnings.map((one) => ({ ...one, message: `${one.message} ${DISPUTED}` })) };
}

const NEVER_CHECKED =
  "Not checked: the cluster's own admission (webhooks, validating policies, quotas), and the rarer of the server's checks.";
const MAX_NAMED = 10;

/** The last warning, which names the checks that did not run. */
export function notChecked(refusals: readonly Found[]): Problem {
  const skipped = refusals
    .filter(({ code }) => code === 'not-checked')
    .slice(0, MAX_NAMED)
    .map(({ path, message }) => ` ${problemAt('not-checked', path, message).message}`);
  return { code: 'not-checked', path: [], field: '.', message: NEVER_CHECKED + skipped.join('') };
}
