/** SPIR-V's literal strings: UTF-8, ended by a zero, four bytes to a word with the first lowest. */

/** Counts the words of the string at `start`. An unterminated string gives a count that reaches past `end`. */
export function stringWords(words: Uint32Array, start: number, end: number): number {
  let at = start;
  while (at < end && words[at] >>> 24 !== 0) at++;
  return at - start + 1;
}

const decoder = /* @__PURE__ */ new TextDecoder();

function byteAt(words: Uint32Array, start: number, i: number): number {
  return (words[start + (i >> 2)] >>> (8 * (i & 3))) & 0xff;
}

export function stringAt(words: Uint32Array, start: number, end: number): string {
  const bytes: number[] = [];
  for (let i = 0; i < 4 * (end - start) && byteAt(words, start, i) !== 0; i++) bytes.push(byteAt(words, start, i));
  return decoder.decode(new Uint8Array(bytes));
}

const OPENING_PARENTHESIS = 40;
const UNDERSCORE = 95;
/** Longer names are truncated, since a target may not accept them. */
const LONGEST_NAME = 1024;

function isWordCharacter(code: number): boolean {
  return ((code | 32) >= 97 && (code | 32) <= 122) || (code >= 48 && code <= 57) || code === UNDERSCORE;
}

/**
 * A debug name as an identifier. Dots and brackets mean members and elements in reflection, so each run of anything but
 * ASCII letters and digits becomes `_`. glslang's signature after a function's name is left off.
 */
export function identifierAt(words: Uint32Array, instruction: number, operand: number): string {
  const start = instruction + operand;
  const end = Math.min(4 * ((words[instruction] >>> 16) - operand), LONGEST_NAME);
  const codes: number[] = [];
  let isInRun = false;
  for (let i = 0; i < end; i++) {
    const code = byteAt(words, start, i);
    if (code === 0 || code === OPENING_PARENTHESIS) break;
    const isKept = isWordCharacter(code);
    if (isKept || !isInRun) codes.push(isKept ? code : UNDERSCORE);
    isInRun = !isKept;
  }
  return String.fromCharCode.apply(null, codes);
}
