/**
 * What all the functions of a module share while they are written: the prelude, the constants, and the plan of memory.
 *
 *   | zeros | tables, fixed words and what the host says | buffers | a thread: its group area, its frames | …
 *
 * A stray index turns an address into 0, where the zeros are. A frame holds the variables of a quad. No function is
 * recursive, so each variable has one place in the frame.
 */
import { alignUp } from '../../../ir/layout.js';
import { Code, type Expression, Local } from './code.js';
import { Core, FUEL, i32, i64, Simd, scalarAt, simd, ValueType, vectorAt } from './encoding.js';
import { type Operand, Word } from './word.js';

export const LANES = [0, 1, 2, 3];

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);

/** Memory that is handed out from its start on. */
export class Area {
  constructor(public size: number) {}

  take(bytes: number): number {
    const start = alignUp(this.size, bytes > 4 ? 16 : 4);
    this.size = start + bytes;
    return start;
  }
}

export class Emitter {
  /** Runs once a job. Nothing traps, so it may compute what the shader only needs under a condition. */
  readonly prelude = new Code();
  code = this.prelude;
  readonly statics: Area;
  /** What the statics start with, by address. */
  readonly data = new Map<number, readonly number[]>();
  readonly group = new Area(0);
  /** Its first word is where a coroutine goes on. */
  readonly frame = new Area(4);
  private readonly constants = new Map<number | string, Word>();

  constructor(
    zeros: number,
    private readonly hasBudget: boolean,
  ) {
    this.statics = new Area(zeros);
  }

  get isInPrelude(): boolean {
    return this.code === this.prelude;
  }

  /** The address of the frame, that of what its quads share, and the quad's place among them. */
  parameter(index: 0 | 1 | 2): Word {
    return new Word(this, this.code.parameters[index], true);
  }

  int(operand: Operand): Word {
    if (typeof operand !== 'number') return operand;
    let word = this.constants.get(operand | 0);
    if (!word) {
      word = new Word(this, undefined, true, true);
      word.bits = operand | 0;
      this.constants.set(word.bits, word);
    }
    return word;
  }

  float(operand: Operand): Word {
    if (typeof operand !== 'number') return operand;
    FLOAT[0] = operand;
    return this.int(FLOAT_BITS[0]);
  }

  /** The constant that has one of these integers in each lane. */
  lanes(values: readonly number[]): Word {
    const word = this.constants.get(`${values}`) ?? this.given(this.table(values), false);
    this.constants.set(`${values}`, word);
    return word;
  }

  /** Gives the address of these words. */
  table(words: readonly number[]): number {
    const address = this.statics.take(4 * words.length);
    this.data.set(address, words);
    return address;
  }

  /** The word that is at an address when a job starts. */
  given(address: number, isUniform = true): Word {
    const word = new Word(this, undefined, isUniform, true);
    word.address = address;
    return word;
  }

  addressOf(fixed: Word): number {
    if (fixed.address >= 0) return fixed.address;
    const { isUniform } = fixed;
    fixed.address = this.statics.take(isUniform ? 4 : 16);
    const store = isUniform ? scalarAt(Core.store, fixed.address) : vectorAt(Simd.store, fixed.address);
    this.within(this.prelude, () => this.code.effect([i32(0), isUniform ? fixed.scalar : fixed.vector, store]));
    return fixed.address;
  }

  /** A word that depends on `operands` alone. Unless the operation treats all lanes alike, it is not uniform. */
  derive(type: ValueType, operands: readonly Word[], build: () => Expression, isLanewise = true): Word {
    let isUniform = isLanewise;
    let isFixed = true;
    for (let i = 0; i < operands.length; i++) {
      isUniform &&= operands[i].isUniform;
      isFixed &&= operands[i].isFixed;
    }
    const { code } = this;
    if (isFixed) this.code = this.prelude;
    const local = this.code.set(new Local(type), build());
    this.code = code;
    return new Word(this, local, isUniform || type === ValueType.i32, isFixed);
  }

  /** What an expression gives here and now. It can be `set` again. */
  compute(type: ValueType, expression: Expression, isUniform = type === ValueType.i32): Word {
    return new Word(this, this.code.set(new Local(type), expression), isUniform);
  }

  scalarVariable(initial: Operand): Word {
    return this.compute(ValueType.i32, this.int(initial).scalar);
  }

  vectorVariable(initial: Operand, isUniform = false): Word {
    return this.compute(ValueType.v128, this.int(initial).vector, isUniform);
  }

  /** The word that has one of these uniform words in each lane. */
  join(words: readonly Word[]): Word {
    const others = (): Expression => [1, 2, 3].map((lane) => [words[lane].scalar, simd(Simd.replaceLane), lane]);
    return this.derive(ValueType.v128, words, () => [words[0].vector, others()], false);
  }

  /** The address of these four is uniform. */
  loadScalar(address: Word, offset: number): Word {
    return this.compute(ValueType.i32, [address.scalar, scalarAt(Core.load, offset)]);
  }

  loadVector(address: Word, offset: number, op = Simd.load): Word {
    return this.compute(ValueType.v128, [address.scalar, vectorAt(op, offset)], op === Simd.loadSplat);
  }

  storeScalar(address: Word, offset: number, value: Operand): void {
    this.code.effect([address.scalar, this.int(value).scalar, scalarAt(Core.store, offset)]);
  }

  storeVector(address: Word, offset: number, value: Word): void {
    this.code.effect([address.scalar, value.vector, vectorAt(Simd.store, offset)]);
  }

  /** Takes from the budget. An instruction is a step in each of four lanes. */
  charge(instructions: number): void {
    if (this.hasBudget) this.code.effect([FUEL, i64(4 * instructions), Core.i64Sub, Core.globalSet, 0]);
  }

  /** Runs `body` for each number from `start`, at least once, while it is less than `end`. */
  count(start: Operand, end: Operand, step: number, body: (counter: Word) => void): void {
    const counter = this.scalarVariable(start);
    this.code.loop((again) => {
      body(counter);
      counter.set(counter.add(step));
      this.code.jump(again, counter.lt(end).some);
    });
  }

  within<T>(code: Code, write: () => T): T {
    const outer = this.code;
    this.code = code;
    const result = write();
    this.code = outer;
    return result;
  }
}
