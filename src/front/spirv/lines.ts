/** From a word offset to a place that a person knows. Nothing is worked out until a diagnostic asks. */
import { type Location, lastAtOrBefore } from '../../source/files.js';
import { Spv } from '../../spirv/enums.generated.js';
import { HEADER_WORDS, MAGIC } from '../../spirv/grammar.js';

/** How many words the string at `start` takes; more than there are before `end` if it has no end. */
export function stringWords(words: Uint32Array, start: number, end: number): number {
  let at = start;
  while (at < end && words[at] >>> 24 !== 0) at++;
  return at - start + 1;
}

export function stringAt(words: Uint32Array, start: number, end: number): string {
  const bytes: number[] = [];
  let all = 0;
  for (let i = 0; i < 4 * (end - start); i++) {
    const byte = (words[start + (i >> 2)] >>> (8 * (i & 3))) & 0xff;
    if (byte === 0) break;
    bytes.push(byte);
    all |= byte;
  }
  const isShortAscii = all < 0x80 && bytes.length < 256;
  return isShortAscii ? String.fromCharCode(...bytes) : new TextDecoder().decode(Uint8Array.from(bytes));
}

interface DebugInfo {
  /** Where each `OpLine` starts to apply, and where it stops, with no `line`. */
  readonly marks: { at: number; line?: readonly [file: number, line: number, column: number] }[];
  readonly strings: Map<number, string>;
  /** The lines of each file whose text the module holds. */
  readonly texts: Map<number, string[]>;
}

/** The module may be broken anywhere, since that is when it is asked. */
function readDebugInfo(words: Uint32Array): DebugInfo {
  const info: DebugInfo = { marks: [{ at: 0 }], strings: new Map(), texts: new Map() };
  const sources: { file: number; text: string }[] = [];
  for (let at = HEADER_WORDS, length = 0; words[0] === MAGIC && at < words.length; at += length) {
    length = words[at] >>> 16;
    if (length === 0 || at + length > words.length) break;
    const opcode = words[at] & 0xffff;
    const text = (i: number): string => stringAt(words, at + i, at + length);
    const isMarked = info.marks[info.marks.length - 1].line !== undefined;
    if (opcode === Spv.Line && length === 4) {
      info.marks.push({ at, line: [words[at + 1], words[at + 2], words[at + 3]] });
    } else if (opcode === Spv.String) {
      info.strings.set(words[at + 1], text(2));
    } else if (opcode === Spv.Source && length > 4) {
      sources.push({ file: words[at + 3], text: text(4) });
    } else if (opcode === Spv.SourceContinued && sources.length > 0) {
      sources[sources.length - 1].text += text(1);
    } else if (isMarked && (opcode === Spv.NoLine || opcode === Spv.FunctionEnd || endsBlock(opcode))) {
      info.marks.push({ at: at + length });
    }
  }
  for (const { file, text } of sources) info.texts.set(file, linesOf(text));
  return info;
}

/** glslang puts lines of its own before the source, and then numbers afresh. */
function linesOf(text: string): string[] {
  return text.replace(/^(\/\/ OpModuleProcessed.*\n)*#line 1\n/, '').split(/\r\n?|\n/);
}

export function endsBlock(opcode: Spv): boolean {
  return (opcode >= Spv.Branch && opcode <= Spv.Unreachable) || opcode === Spv.TerminateInvocation;
}

export function locator(words: Uint32Array, fileName: string): (wordOffset: number) => Location {
  let info: DebugInfo | undefined;
  return (wordOffset) => {
    info ??= readDebugInfo(words);
    const mark = info.marks[lastAtOrBefore(info.marks, wordOffset, ({ at }) => at)];
    if (!mark.line) return { file: fileName, line: 0, column: 0, lineText: '', wordOffset };
    const [file, line, column] = mark.line;
    const lineText = info.texts.get(file)?.[line - 1]?.trimEnd() ?? '';
    const start = column || Math.max(0, lineText.search(/\S/)) + 1;
    return { file: info.strings.get(file) || fileName, line, column: start, lineText, wordOffset };
  };
}
