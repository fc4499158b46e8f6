/** Prepares a text for the lexer: joins its continued lines (GLSL 4.60, section 3.2), and encodes it as bytes. */

import type { SplicedText } from '../language/lexed-texts.js';

enum Char {
  lineFeed = 10,
  space = 32,
  /** Stands for any character beyond ASCII that is not a blank. */
  foreign = 127,
  noBreakSpace = 0xa0,
  byteOrderMark = 0xfeff,
}

const encoder = /* @__PURE__ */ new TextEncoder();

function encodeByCharacter(text: string, codes: Uint8Array): void {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    codes[i] =
      code < 128 ? code : code === Char.byteOrderMark || code === Char.noBreakSpace ? Char.space : Char.foreign;
  }
}

function codesOf(text: string): Uint8Array {
  const codes = new Uint8Array(text.length + 1);
  const { read, written } = encoder.encodeInto(text, codes);
  if (read !== text.length || written !== read) encodeByCharacter(text, codes);
  codes[text.length] = Char.lineFeed;
  return codes;
}

export function spliceLines(source: string): SplicedText {
  const splices: [position: number, removed: number][] = [];
  let removed = 0;
  const join = (continuation: string, at: number): string => {
    removed += continuation.length;
    splices.push([at + continuation.length - removed, removed]);
    return '';
  };
  let text = source.includes('\r') ? source.replace(/\r(?!\n)/g, '\n') : source;
  if (text.includes('\\')) text = text.replace(/\\\r?\n/g, join);
  return { text, codes: codesOf(text), splices };
}
