import { unicodePattern } from './unicode-pattern.js';

/** Control characters, bidi marks, lone surrogates, and other characters that are invisible or look like a space. */
const invisible = unicodePattern(String.raw`(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}]`, 'g');
/** CI runners execute commands such as `##[error]` and `##vso[...]` anywhere in a line of output. */
const LOG_COMMAND = /(?<=#)#(?=\w*\[)/g;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escapeCharacter(character: string): string {
  const hex = character.codePointAt(0)!.toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
}

/**
 * Escapes text to one line of printable characters, so that a name in a message cannot add lines or control a terminal.
 */
export function oneLine(text: string): string {
  const inert = text.replace(LOG_COMMAND, escapeCharacter);
  return /[^ -~]/.test(inert) ? inert.replace(invisible(), escapeCharacter) : inert;
}
