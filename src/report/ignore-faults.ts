import leven from 'leven';
import type { Kind, Model } from '../model/model.js';
import type { Node } from '../model/node.js';
import { fitsStandardMetadata, nodesAt } from '../model/reach.js';
import type { IgnoreRule } from '../types.js';
import { DriftError } from '../values/errors.js';
import type { PathPattern } from '../values/path-pattern.js';

/** Why an ignore rule that seems to be meant for a kind can never match in it. */
export interface Fault {
  readonly message: string;
  /** Whether the rule is right after all, because it is about some other kind that the model knows. */
  readonly fitsAnother?: (model: Model) => boolean;
  /** Set if the rule may well be about a custom resource that is not known. Only a change at this path shows the slip. */
  readonly shownBy?: PathPattern;
}

/** Among shorter names, many real ones are a single letter apart, as `Role` and `Rule` are. */
const DISTINCTIVE_LENGTH = 6;
/** Custom resources differ most in their first levels, such as directly below `spec`. */
const CROWDED_DEPTH = 2;
/** A longer path is not checked. Any run of its words may be one key, so the search would take cubic time. */
const MAX_STEPS = 32;

const sortedLetters = (word: string): string => [...word].sort().join('');

/** Whether two names differ only in case, by one letter, or by two letters that are swapped. */
function isSlipFor(given: string, name: string): boolean {
  if (given === name || Math.abs(given.length - name.length) > 1) return false;
  const [a, b] = [given.toLowerCase(), name.toLowerCase()];
  const distance = leven(a, b);
  return distance <= 1 || (distance === 2 && sortedLetters(a) === sortedLetters(b));
}

/** The fault of a rule's `kind`, if that is a wrong spelling of this kind's name. */
export function faultOfKindName(given: string, { kind, plural }: Kind): Fault | undefined {
  const isMeant =
    given === '*' ||
    given === '' ||
    [kind.toLowerCase(), plural].includes(given.toLowerCase()) ||
    (kind.length >= DISTINCTIVE_LENGTH && isSlipFor(given, kind));
  if (!isMeant) return undefined;
  const remedy =
    given.length < 2 ? 'To match every kind, leave it out.' : `Write it as a manifest does: ${kind}.`;
  return {
    message: `An ignore rule names the kind ${JSON.stringify(given)}, and so matches nothing. ${remedy}`,
    fitsAnother: (model) => model.versionsOf(given, undefined).length > 0,
  };
}

/** The fault of a rule that names this kind in another group. A custom resource's group always has a dot. */
export function faultOfGroup(given: string, { kind, group }: Kind): Fault | undefined {
  if (given.includes('.') && !given.includes('/')) return undefined;
  return {
    message: `An ignore rule names the group ${JSON.stringify(given)}, and so matches no ${kind}. Its group is ${JSON.stringify(group)}.`,
    fitsAnother: (model) => model.versionsOf(kind, given).length > 0,
  };
}

/** Whether a field is written for another tool: as JSONPath, as a pointer, with `**`, or with a key in quotes or escapes. */
function hasForeignSyntax(field: string, pattern: PathPattern): boolean {
  const words = pattern.map((token) => (token.type === 'word' ? token.word : ''));
  return (
    /^(?:[${]|\.\.|\.?(?:spec|metadata|data)\/)/.test(field) ||
    words.includes('*') ||
    (words[0] === 'metadata' && words.some((word) => /["'\\]/.test(word)))
  );
}

/** The fault of a rule whose `name` or `namespace` is written as a pattern. */
export const PATTERN_AS_NAME: Fault = {
  message:
    'An ignore rule has a * in its name or namespace, which must match whole. To match every one, leave it out.',
};

/** The fault of a `field` that this kind's schema cannot have. */
export function faultOfField(
  model: Model,
  { kind: named, field }: IgnoreRule,
  pattern: PathPattern,
  { root, apiVersion, kind }: Kind,
): Fault | undefined {
  if (hasForeignSyntax(field!, pattern))
    return {
      message: `An ignore rule names the field ${field}, in a syntax that is not known. Write it as a change's field, such as .metadata.labels.example.com/id or .spec.containers[*].image.`,
    };
  if (pattern.length > MAX_STEPS || nodesAt(root, pattern).length > 0) return undefined;
  const message = `An ignore rule names the field ${field}, which the schema of ${apiVersion} ${kind} does not have. Check its spelling.`;
  if (named !== undefined || !fitsStandardMetadata(model, pattern)) return { message };
  // A rule without a kind may be about any other kind. It is taken to be about this one only if it very nearly fits.
  const slip = slipIn(pattern, root);
  const fitsAnother = (model: Model): boolean => isInSomeSchema(model, pattern);
  return slip && { message, fitsAnother, shownBy: slip.isCertain ? undefined : slip.mended };
}

interface Slip {
  readonly mended: PathPattern;
  readonly isCertain: boolean;
}

/** The small change that makes a pattern fit the schema, if there is one. */
function slipIn(pattern: PathPattern, root: Node): Slip | undefined {
  for (let at = 0; at < pattern.length; at++) {
    const slips = nodesAt(root, pattern.slice(0, at)).flatMap((parent) => slipsAt(pattern, at, parent));
    const slip = slips.find(({ mended }) => nodesAt(root, mended).length > 0);
    if (slip) return slip;
  }
  return undefined;
}

/** Each way to mend the step from `parent`: a misspelt name, or a list's missing or misspelt selector. */
function slipsAt(pattern: PathPattern, at: number, parent: Node): Slip[] {
  const token = pattern[at]!;
  if (parent.shape === 'list') {
    const isMissing = token.type === 'word' && !/^\d+$/.test(token.word);
    const mended = pattern.toSpliced(at, isMissing ? 0 : 1, { type: 'any', afterDot: false });
    return [{ mended, isCertain: at > CROWDED_DEPTH }];
  }
  if (token.type !== 'word' || parent.shape !== 'object') return [];
  const { word } = token;
  const mayBeRealName = (name: string): boolean =>
    `${word}s` === name || word === `${name}s` || word.length < DISTINCTIVE_LENGTH;
  return Object.keys(parent.members.named)
    .filter((name) => isSlipFor(word, name))
    .map((name) => ({
      mended: pattern.with(at, { ...token, word: name }),
      isCertain: at >= CROWDED_DEPTH || !mayBeRealName(name) || sortedLetters(word) === sortedLetters(name),
    }));
}

function isInSomeSchema(model: Model, pattern: PathPattern): boolean {
  return model.kindNames().some((name) => {
    try {
      return model.versionsOf(name, undefined).some(({ root }) => nodesAt(root, pattern).length > 0);
    } catch (error) {
      // A malformed CRD fails only the calls that use its kind.
      if (error instanceof DriftError) return false;
      throw error;
    }
  });
}
