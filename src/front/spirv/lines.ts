/** Maps word offsets to source locations, from the module's debug instructions. They are parsed on first use. */
import { type Location, lastAtOrBefore } from '../../source/files.js';
import { Spv } from '../../spirv/enums.generated.js';
import { endsBlock, HEADER_WORDS, MAGIC } from '../../spirv/grammar.js';
import { stringAt } from '../../spirv/strings.js';

/** The instructions of `NonSemantic.Shader.DebugInfo` that correspond to `OpSource`, `OpLine` and the like. */
enum Debug {
  source = 35,
  sourceContinued = 102,
  line = 103,
  noLine = 104,
}

interface Source {
  readonly name: string;
  text: string;
  lines?: string[];
}

/** The source location of the code from word `at` on. Without `source`, the code has no location. */
interface Mark {
  readonly at: number;
  readonly source?: Source;
  readonly line: number;
  readonly column: number;
}

/** Collects the line marks. It must tolerate an invalid module, since it runs when an error is reported. */
class DebugInfo {
  readonly marks: Mark[] = [{ at: 0, line: 0, column: 0 }];
  /** The source files, by the id of their `OpString` or `DebugSource`. */
  private readonly sources = new Map<number, Source>();
  private readonly constants = new Map<number, number>();
  private readonly debugSets = new Set<number>();
  private latest: Source | undefined;

  constructor(private readonly words: Uint32Array) {
    for (let at = HEADER_WORDS, length = 0; words[0] === MAGIC && at < words.length; at += length) {
      length = words[at] >>> 16;
      if (length === 0 || at + length > words.length) break;
      this.note(words[at] & 0xffff, at, at + length);
    }
  }

  private note(opcode: Spv, at: number, end: number): void {
    const { words, sources } = this;
    if (opcode === Spv.Line) this.mark(at, sources.get(words[at + 1]), words[at + 2], words[at + 3]);
    else if (opcode === Spv.NoLine || opcode === Spv.FunctionEnd || endsBlock(opcode)) this.mark(end);
    else if (opcode === Spv.String) sources.set(words[at + 1], { name: stringAt(words, at + 2, end), text: '' });
    else if (opcode === Spv.Constant) this.constants.set(words[at + 2], words[at + 3]);
    else if (opcode === Spv.SourceContinued) this.addText(stringAt(words, at + 1, end));
    else if (opcode === Spv.Source) {
      this.latest = sources.get(words[at + 3]);
      this.addText(stringAt(words, at + 4, end));
    } else if (opcode === Spv.ExtInstImport) {
      if (stringAt(words, at + 2, end).startsWith('NonSemantic.Shader.DebugInfo.')) this.debugSets.add(words[at + 1]);
    } else if (opcode === Spv.ExtInst && this.debugSets.has(words[at + 3])) this.noteExtended(at, end);
  }

  /** Handles a non-semantic debug instruction, whose operands are all ids, even for strings and numbers. */
  private noteExtended(at: number, end: number): void {
    const { sources, constants } = this;
    const [, , id, , instruction, first, second, , column] = this.words.subarray(at, end);
    const string = (operand: number): string => sources.get(operand)?.name ?? '';
    if (instruction === Debug.line) this.mark(at, sources.get(first), constants.get(second), constants.get(column));
    else if (instruction === Debug.noLine) this.mark(end);
    else if (instruction === Debug.sourceContinued) this.addText(string(first));
    else if (instruction === Debug.source) {
      this.latest = { name: string(first), text: string(second) };
      sources.set(id, this.latest);
    }
  }

  private addText(text: string): void {
    if (this.latest) this.latest.text += text;
  }

  private mark(at: number, source?: Source, line = 0, column = 0): void {
    if (source || this.marks[this.marks.length - 1].source) this.marks.push({ at, source, line, column });
  }
}

/** Splits embedded source into lines, without the preamble and `#line 1` that glslang puts before it. */
function linesOf(text: string): string[] {
  return text.replace(/^(\/\/ OpModuleProcessed.*\n)*#line 1\n/, '').split(/\r\n?|\n/);
}

export function locator(words: Uint32Array, fileName: string): (wordOffset: number) => Location {
  let marks: Mark[] | undefined;
  return (wordOffset) => {
    marks ??= new DebugInfo(words).marks;
    const { source, line, column } = marks[lastAtOrBefore(marks, wordOffset, ({ at }) => at)];
    if (!source || line === 0) return { file: fileName, line: 0, column: 0, lineText: '', wordOffset };
    source.lines ??= linesOf(source.text);
    const lineText = source.lines[line - 1]?.trimEnd() ?? '';
    const start = column || Math.max(0, lineText.search(/\S/)) + 1;
    return { file: source.name || fileName, line, column: start, lineText, wordOffset };
  };
}
