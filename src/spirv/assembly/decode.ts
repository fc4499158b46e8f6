/** Splits a SPIR-V binary into instructions, and those into ids and spelled literals, as the grammar directs. */
import { Spv } from '../enums.generated.js';
import { HEADER_WORDS } from '../grammar.js';
import { stringAt, stringWords } from '../strings.js';
import { type NumberType, numberText } from './numbers.js';
import { MASKS } from './syntax.generated.js';
import { type Entry, entryOf } from './syntax.js';

/** An id, or the text of any other operand. */
export type Operand = number | string;

export interface Decoded {
  readonly opcode: Spv;
  readonly name: string;
  /** The id that the instruction defines, or 0. */
  readonly result: number;
  /** The other operands, which start with the type if there is one. */
  readonly operands: readonly Operand[];
}

export function decode(words: Uint32Array): Decoded[] {
  return new Decoder(words).decodeAll();
}

class Decoder {
  /** By id, the numeric types and the values of such types. */
  private readonly numberTypes = new Map<number, NumberType>();
  private readonly extendedSets = new Map<number, string>();
  private at = HEADER_WORDS;
  /** Where the current instruction starts and ends. */
  private start = HEADER_WORDS;
  private end = HEADER_WORDS;
  private result = 0;
  private operands: Operand[] = [];

  constructor(private readonly words: Uint32Array) {}

  decodeAll(): Decoded[] {
    const instructions: Decoded[] = [];
    while (this.at < this.words.length) instructions.push(this.instruction());
    return instructions;
  }

  private instruction(): Decoded {
    const first = this.words[this.at];
    const opcode = first & 0xffff;
    this.start = this.at++;
    this.end = this.start + (first >>> 16);
    this.result = 0;
    this.operands = [];
    if (this.end > this.words.length) this.fail('it is cut short');
    const { name, operands: kinds } = this.entry('Op', opcode);
    this.readAll(kinds);
    if (this.at !== this.end) this.fail('its length does not fit its operands');
    this.note(opcode, kinds[0] === 'type');
    return { opcode, name, result: this.result, operands: this.operands };
  }

  /** Records what the operands of later instructions depend on. */
  private note(opcode: Spv, hasType: boolean): void {
    const { words, start, result, numberTypes } = this;
    if (opcode === Spv.ExtInstImport) this.extendedSets.set(result, stringAt(words, start + 2, this.end));
    else if (opcode === Spv.TypeFloat) numberTypes.set(result, { class: 'float', bits: words[start + 2] });
    else if (opcode === Spv.TypeInt)
      numberTypes.set(result, { class: words[start + 3] ? 'int' : 'uint', bits: words[start + 2] });
    const type = hasType && numberTypes.get(words[start + 1]);
    if (type) numberTypes.set(result, type);
  }

  private readAll(kinds: readonly string[]): void {
    for (const kind of kinds) {
      if (kind.endsWith('*')) while (this.at < this.end) this.read(kind.slice(0, -1));
      else if (this.at < this.end) this.read(kind);
    }
  }

  private read(kind: string): void {
    const { operands } = this;
    if (kind === 'result') this.result = this.word();
    else if (kind === 'id' || kind === 'type') operands.push(this.word());
    else if (kind === 'word') operands.push(`${this.word()}`);
    else if (kind === 'string') operands.push(this.string());
    else if (kind === 'number') operands.push(this.number());
    else if (kind === 'case') operands.push(this.number(), this.word());
    else if (kind === 'member') operands.push(this.word(), `${this.word()}`);
    else if (kind === 'extended') operands.push(this.extendedInstruction());
    else this.enumerants(kind);
  }

  private word(): number {
    return this.words[this.at++];
  }

  private string(): string {
    const text = stringAt(this.words, this.at, this.end);
    this.at += stringWords(this.words, this.at, this.end);
    return `"${text.replace(/["\\]/g, '\\$&')}"`;
  }

  /** The first operand gives the literal's type: it is the type of a constant, or the selector of a switch. */
  private number(): string {
    const type = this.numberTypes.get(this.words[this.start + 1]) ?? this.fail('its literal has no numeric type');
    const low = BigInt(this.word());
    return numberText(type, type.bits > 32 ? low | (BigInt(this.word()) << 32n) : low);
  }

  /** An assembler takes the instructions of a non-semantic set by number. */
  private extendedInstruction(): string {
    const set = this.extendedSets.get(this.words[this.at - 1]) ?? '';
    const instruction = this.word();
    return entryOf(set, instruction)?.name ?? `${instruction}`;
  }

  /** The operands of a mask's bits follow it in the order of those bits. */
  private enumerants(kind: string): void {
    const value = this.word();
    const values = value !== 0 && MASKS.includes(kind) ? bitsOf(value) : [value];
    const entries = values.map((one) => this.entry(kind === 'opcode' ? 'Op' : kind, one));
    this.operands.push(entries.map(({ name }) => name).join('|'));
    // The instruction within an `OpSpecConstantOp` has no type and result of its own.
    for (const { operands } of entries) this.readAll(kind === 'opcode' ? operands.slice(2) : operands);
  }

  private entry(table: string, value: number): Entry {
    return entryOf(table, value) ?? this.fail(`the grammar has no ${table} ${value}`);
  }

  private fail(reason: string): never {
    throw new RangeError(`cannot disassemble the instruction at word ${this.start}: ${reason}`);
  }
}

function bitsOf(mask: number): number[] {
  return Array.from({ length: 32 }, (_, i) => 2 ** i).filter((bit) => mask & bit);
}
