/** The binary form of SPIR-V: instructions as runs of words. */
import { Spv } from '../../../spirv/enums.generated.js';

/** An opcode and its operands. If the instruction has a result, its type and id are left to whoever writes it. */
export type Instruction = readonly [opcode: number, ...operands: number[]];

/** Thrown for a module that exceeds a limit of SPIR-V. The message is printed after the target's name. */
export class TooLarge extends RangeError {}

/** The word count of an instruction has 16 bits. */
const MAX_WORDS = 0xffff;

/** The universal limits (SPIR-V section 2.17): a count, what is counted, its words each, and the words before. */
const MOST_OPERANDS: Partial<Record<Spv, readonly [count: number, what: string, each: number, before: number]>> = {
  [Spv.TypeFunction]: [255, 'parameters in a function', 1, 3],
  [Spv.ExtInst]: [255, 'values to print', 1, 6],
  [Spv.TypeStruct]: [16383, 'members in a struct', 1, 2],
  [Spv.Switch]: [16383, 'cases in a switch', 2, 3],
};

function checkLength(opcode: Spv, words: number): void {
  const [count, what, each, before] = MOST_OPERANDS[opcode] ?? [MAX_WORDS, 'words in one instruction', 1, 0];
  if (words > before + each * count) throw new TooLarge(`takes at most ${count} ${what}`);
}

/** A growing array of words. */
export class Words {
  data: Int32Array;
  length = 0;

  constructor(capacity = 16) {
    this.data = new Int32Array(capacity);
  }

  /** `type` and `id` are left out if they are 0. */
  write(instruction: Instruction, type = 0, id = 0): void {
    const count = instruction.length + (type ? 1 : 0) + (id ? 1 : 0);
    if (count > 255) checkLength(instruction[0], count);
    const data = this.reserve(count);
    let at = this.length;
    data[at++] = (count << 16) | instruction[0];
    if (type) data[at++] = type;
    if (id) data[at++] = id;
    for (let i = 1; i < instruction.length; i++) data[at++] = instruction[i];
    this.length = at;
  }

  /** The runs are mostly short, and a loop copies those faster than making a view of them would. */
  append(source: Words, start = 0, end = source.length): void {
    const data = this.reserve(end - start);
    const from = source.data;
    let at = this.length;
    for (let i = start; i < end; i++) data[at++] = from[i];
    this.length = at;
  }

  private reserve(count: number): Int32Array {
    if (this.length + count > this.data.length) {
      const larger = new Int32Array(4 * (this.length + count));
      larger.set(this.data);
      this.data = larger;
    }
    return this.data;
  }
}

const encoder = /* @__PURE__ */ new TextEncoder();

/** A literal string: UTF-8, ended by a zero, four bytes to a word with the first lowest. */
export function stringWords(text: string): number[] {
  const bytes = encoder.encode(text.replaceAll('\0', ''));
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  for (let i = 0; i < bytes.length; i++) words[i >> 2] |= bytes[i] << (8 * (i & 3));
  return words;
}
