/** A cursor over the instructions of a SPIR-V binary, which also reports errors at the current instruction. */
import type { Diagnostics } from '../../source/diagnostics.js';
import type { Span } from '../../source/files.js';
import { LIMITS } from '../../source/limits.js';
import { Spv } from '../../spirv/enums.generated.js';
import { capabilityOf, HEADER_WORDS, type Kind, MAGIC, MAX_ID_BOUND, shapeOf, spirvName } from '../../spirv/grammar.js';
import { stringAt, stringWords } from '../../spirv/strings.js';
import { locator } from './lines.js';

const SWAPPED_MAGIC = 0x03022307;
const LAST_MINOR_VERSION = 6;

/** Valid SPIR-V that the IR cannot express. In a declaration, it is reported only if the code uses the result. */
export class Unsupported extends Error {
  constructor(
    feature: string,
    readonly hint?: string,
  ) {
    super(`${feature} is not supported`);
  }
}

/** Makes the error for an unsupported opcode or enumerant, and names the capability that enables it. */
export function unsupported(kind: Kind, value: number, noun = ''): Unsupported {
  const capability = capabilityOf(kind, value);
  const owner = capability === undefined ? '' : `, of the capability ${spirvName('Capability', capability)},`;
  return new Unsupported(`${noun && `the ${noun} `}${spirvName(kind, value)}${owner}`);
}

/** Returns the module's whole words in the host's byte order. The caller's memory is never changed. */
function wordsOf(input: Uint32Array | Uint8Array): Uint32Array {
  const aligned = input.byteOffset % 4 === 0 ? input : new Uint8Array(input);
  const words = new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >>> 2);
  if (words[0] !== SWAPPED_MAGIC) return words;
  return words.map((word) => (word << 24) | ((word & 0xff00) << 8) | ((word >>> 8) & 0xff00) | (word >>> 24));
}

/** Operands are numbered as the specification's tables number words: the opcode is word 0. */
export class Binary {
  readonly words: Uint32Array;
  /** The header's id bound. It is untrusted, so no table is allocated with more entries than the module has words. */
  readonly bound: number;
  /** The word offset of the current instruction. */
  at = 0;
  opcode = Spv.Nop;
  /** The instruction's word count, including the opcode word. */
  length = 0;
  /** The number of words to skip between the result id and the other operands. See `unwrap`. */
  private skipped = 0;
  private readonly base: Span;

  constructor(
    input: Uint32Array | Uint8Array,
    fileName: string,
    readonly diagnostics: Diagnostics,
  ) {
    this.words = wordsOf(input);
    this.bound = this.words[3];
    this.base = diagnostics.sources.addBinary(this.words.length, locator(this.words, fileName));
    this.checkHeader(input.byteLength);
  }

  get span(): Span {
    return this.spanAt(this.at);
  }

  spanAt(at: number): Span {
    return this.base + at;
  }

  /** The name of the current opcode, for messages. */
  get name(): string {
    return spirvName('Op', this.opcode);
  }

  seek(at: number): void {
    this.at = at;
    this.opcode = this.words[at] & 0xffff;
    this.length = this.words[at] >>> 16;
    this.skipped = 0;
  }

  next(): void {
    this.seek(this.at + this.length);
  }

  word(i: number): number {
    if (i >= this.length) this.tooShort();
    return this.words[this.at + i + (i > 2 ? this.skipped : 0)];
  }

  /** This is a separate method so that `word` stays small enough for V8 to inline. */
  tooShort(): never {
    return this.invalid(`${this.name} has too few operands`);
  }

  /** Presents the current `OpSpecConstantOp` as the instruction that it wraps, until the next `seek`. */
  unwrap(): void {
    this.opcode = this.word(3);
    this.length--;
    this.skipped = 1;
    this.word(shapeOf(this.opcode)?.requiredWords ?? 0);
  }

  /** The operands from `i` on. */
  rest(i: number): number[] {
    const words: number[] = [];
    for (let j = i; j < this.length; j++) words.push(this.word(j));
    return words;
  }

  string(i: number): string {
    return stringAt(this.words, this.at + i, this.at + this.afterString(i));
  }

  /** The number of the operand that follows the string at `i`. */
  afterString(i: number): number {
    const end = i + stringWords(this.words, this.at + i, this.at + this.length);
    return end > this.length ? this.invalid(`the string in ${this.name} does not end`) : end;
  }

  /** Reports that the module is invalid SPIR-V. */
  invalid(message: string, hint?: string): never {
    return this.fail(`invalid SPIR-V: ${message}`, hint);
  }

  fail(message: string, hint?: string): never {
    return this.diagnostics.fatal(this.span, message, hint);
  }

  private checkHeader(byteLength: number): void {
    const { words } = this;
    if (words[0] !== MAGIC) {
      const hint = 'SPIR-V assembly must go through spirv-as first, and GLSL must be given as a string';
      this.invalid('the input does not start with the magic number 0x07230203', hint);
    }
    if (byteLength > LIMITS.moduleSize) this.fail(`a module may have at most ${LIMITS.moduleSize} bytes`);
    this.at = words.length;
    if (byteLength % 4 !== 0) this.invalid('the module is cut short in the middle of a word');
    if (words.length < HEADER_WORDS) this.invalid('the module is cut short in its header');
    this.at = 1;
    const major = words[1] >>> 16;
    const minor = (words[1] >>> 8) & 0xff;
    if (major !== 1 || minor > LAST_MINOR_VERSION) {
      this.fail(
        `SPIR-V ${major}.${minor} is not supported`,
        `compile for a version from 1.0 to 1.${LAST_MINOR_VERSION}`,
      );
    }
    this.at = 3;
    if (this.bound > MAX_ID_BOUND) this.fail(`the id bound may be at most ${MAX_ID_BOUND}, and this is ${this.bound}`);
  }
}
