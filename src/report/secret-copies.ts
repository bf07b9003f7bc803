import { mapScalars } from '../values/json.js';
import { isUnknown } from '../values/unknown.js';
import type { WriteContext } from '../write/context.js';

/** A shorter secret, such as `true` or `5432`, would be found in text that has nothing to do with it. */
const SHORTEST = 6;
/** A secret is recognized by this much of its start, so that a copy which was cut short is found too. */
const LONGEST = 16;

/** Finds copies of secret values in fields that are not secret themselves, such as a label that a policy has set. */
export class SecretCopies {
  private readonly starts: Set<string>;
  /** The first `SHORTEST` characters of each, which rule out most positions in a text with one look-up. */
  private readonly openings: Set<string>;

  private constructor(starts: string[]) {
    this.starts = new Set(starts);
    this.openings = new Set(starts.map((start) => start.slice(0, SHORTEST)));
  }

  /** Gathers the secret values that a write involves. It returns null if there are none. */
  static of({ model, kind, pair, desired, live, log }: WriteContext): SecretCopies | null {
    const { secretTexts } = model.knowledge;
    const texts = secretTexts(kind.kind, desired);
    if (live) for (const text of secretTexts(kind.kind, live)) texts.push(text);
    if (texts.length === 0 && !pair.wrapped && !log.secretValues) return null;
    mapScalars([pair.wrapped?.map(({ value }) => value ?? null) ?? [], log.secretValues ?? []], (scalar) => {
      if (typeof scalar === 'string' && !isUnknown(scalar)) texts.push(scalar);
      return scalar;
    });
    // Every report shows the object's identity, so masking a part of that would hide nothing.
    const identity = Object.values(pair.resource).join(' ');
    const starts = texts.map((text) => text.trim().slice(0, LONGEST));
    return new SecretCopies(starts.filter((start) => start.length >= SHORTEST && !identity.includes(start)));
  }

  areIn(text: string): boolean {
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      if (!this.openings.has(text.slice(at, at + SHORTEST))) continue;
      for (let length = SHORTEST; length <= LONGEST; length++)
        if (this.starts.has(text.slice(at, at + length))) return true;
    }
    return false;
  }
}
