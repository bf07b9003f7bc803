import type { RefusalCode } from '../rule-api/rule.js';
import { oneLine } from '../values/escape.js';

/** A reason why the server would refuse a write, and the field that it concerns. */
export interface WriteRefusal {
  readonly code: RefusalCode;
  /** Field names and list indexes. */
  readonly path: (string | number)[];
  /** The path in the form of a change's `field`, with list keys rather than indexes. */
  readonly field: string;
  /** The text that the check returned. `describeRefusal` turns it into a sentence. */
  readonly message: string;
  /** True if no `kubernetesVersion` is given and at least one supported release would accept the write. */
  readonly disputed?: boolean;
}

/** Formats a refusal as one sentence that starts with its `field`. */
export function describeRefusal({ field, message }: Pick<WriteRefusal, 'field' | 'message'>): string {
  const sentence = /[.?]$/.test(message) ? message : `${message}.`;
  const isWholeSentence = message.charAt(0) !== message.charAt(0).toLowerCase();
  if (field === '.') return oneLine(isWholeSentence ? sentence : `The object ${sentence}`);
  return oneLine(`${field}${isWholeSentence ? ':' : ''} ${sentence}`);
}

/** Whether a refusal stops the write in every supported release. */
export function isCertain({ code, disputed }: WriteRefusal): boolean {
  return code !== 'not-checked' && !disputed;
}
