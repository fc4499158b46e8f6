/**
 * A word is 32 bits in each of a quad's four invocations: an integer, a float, or a bool as all ones or zero. Every
 * value of the IR becomes a list of words, and these methods write the code that computes one from others.
 *
 * Each word knows how much it varies, and takes the cheapest form that this allows:
 *
 *   fixed     the same throughout a job: computed once, by the prelude, and read from memory
 *   uniform   the same in all lanes: an integer is then an `i32`, not a `v128`
 *   a run     it rises by one step from lane to lane, so that as an index it needs no gather
 *
 * A word writes its code through the `Emitter`, which in turn makes words, so the two share this file.
 */

import { getOrInsert } from '../../../ir/collections.js';
import { alignUp } from '../../../ir/layout.js';
import { Across, Code, type Expression, Local } from './code.js';
import { Core, FUEL, i32, i64, Simd, scalarAt, simd, ValueType, vectorAt } from './encoding.js';

/** A number is an integer, except to the methods whose names start with `f`. */
export type Operand = Word | number;

export interface Run {
  readonly first: Word;
  readonly step: number;
}

/** The instruction that made a word, and the time of the code then. That of an assignment has only its operand. */
export interface Origin {
  readonly op: Simd | undefined;
  readonly operands: readonly Word[];
  readonly time: number;
}

const LONGEST_STEP = 2 ** 20;

/** An engine shares a splat and moves it out of loops. A load it would do early, with all others, and then spill. */
function literalOf(bits: number): Expression {
  return bits === 0 || bits === -1
    ? simd(Simd.const).concat(new Array(16).fill(bits & 255))
    : i32(bits).concat(simd(Simd.splat));
}

export class Word {
  /** The value, as a signed integer, if the word is a constant. */
  bits: number | undefined = undefined;
  /** Where a fixed word is, once some code has needed it. */
  address = -1;
  run: Run | undefined = undefined;
  /** For a uniform bool, a word that is 1 where this one is all ones. It is cheaper to branch on. */
  truth: Word | undefined = undefined;
  /** Whether the word, as a float, is known not to be a NaN. */
  isNumber = false;
  private literal: Expression | undefined = undefined;
  private source: Origin | undefined = undefined;

  constructor(
    readonly emitter: Emitter,
    readonly local: Local | undefined,
    readonly isUniform: boolean,
    readonly isFixed = false,
  ) {}

  /** Whether the current code can read the word as an `i32` at no cost. */
  get isScalar(): boolean {
    return this.isUniform && this.held?.type !== ValueType.v128;
  }

  /** How the word was made, if its operands are known still to have the values that they had. */
  get origin(): Origin | undefined {
    const { source, emitter } = this;
    const isKept = ({ local }: Word): boolean => emitter.code.hasKept(local, (source as Origin).time);
    return source?.operands.every(isKept) ? source : undefined;
  }

  /** For a variable, the word that it is known to hold here, or else itself. */
  get contents(): Word {
    const { origin } = this;
    return origin && origin.op === undefined ? origin.operands[0] : this;
  }

  get vector(): Expression {
    const { held } = this;
    if (held) return held.type === ValueType.v128 ? held : [held, simd(Simd.splat)];
    const { bits, emitter } = this;
    const { code } = emitter;
    if (bits !== undefined && (!code.hoists || bits === 0 || bits === -1)) {
      this.literal ??= literalOf(bits);
      return this.literal;
    }
    const address = emitter.addressOf(this);
    const load = (): Expression => [i32(0), vectorAt(this.isUniform ? Simd.loadSplat : Simd.load, address)];
    return code.hoists ? code.first(address, ValueType.v128, load) : code.once(address, ValueType.v128, load);
  }

  /** The word as an `i32`. It must be the same in all lanes. */
  get scalar(): Expression {
    const { held } = this;
    if (held) return held.type === ValueType.i32 ? held : [held, simd(Simd.extractLane), 0];
    return this.bits === undefined ? [i32(0), scalarAt(Core.load, this.emitter.addressOf(this))] : i32(this.bits);
  }

  /** An `i32` that is not zero if this bool is true in some lane of some quad. */
  get some(): Expression {
    return this.isScalar ? this.across(Core.or) : [this.across(simd(Simd.or)), simd(Simd.bitmask)];
  }

  /** An `i32` that is not zero if this bool is false in some lane of some quad. */
  get notAll(): Expression {
    if (this.isScalar) return [this.across(Core.and), Core.eqz];
    return [this.across(simd(Simd.and)), simd(Simd.bitmask), i32(15), Core.ne];
  }

  get none(): Expression {
    return [this.some, Core.eqz];
  }

  /** An `i32` with a bit for each lane in which this bool is true. */
  get bitmask(): Expression {
    return [this.vector, simd(Simd.bitmask)];
  }

  lane(index: number): Word {
    if (this.isUniform) return this;
    return this.emitter.derive(ValueType.i32, [this], () => [this.vector, simd(Simd.extractLane), index]);
  }

  /** Assigns to this word, which must be a variable. */
  set(value: Word): void {
    const local = this.local as Local;
    this.emitter.code.set(local, local.type === ValueType.i32 ? value.scalar : value.vector);
    this.source = { op: undefined, operands: [value], time: this.emitter.code.time };
  }

  /** Marks a word as uniform, when the divergence analysis has shown it to be the same in all lanes. */
  asUniform(): Word {
    return this.isUniform || this.isFixed ? this : new Word(this.emitter, this.local, true);
  }

  /** Applies an instruction that has no scalar form. */
  op(op: Simd, second?: Word, third?: Word): Word {
    const words = !second ? [this] : third ? [this, second, third] : [this, second];
    const result = this.emitter.derive(ValueType.v128, words, () => {
      const expression: Expression[] = [];
      for (let i = 0; i < words.length; i++) expression.push(words[i].vector);
      expression.push(simd(op));
      return expression;
    });
    if (!result.isFixed) result.source = { op, operands: words, time: this.emitter.code.time };
    return result;
  }

  /** Lanes 4 to 7 are those of `other`. */
  shuffle(lanes: readonly number[], other: Word = this): Word {
    return this.shuffleBytes(
      lanes.flatMap((lane) => [4 * lane, 4 * lane + 1, 4 * lane + 2, 4 * lane + 3]),
      other,
    );
  }

  shuffleBytes(bytes: readonly number[], other: Word = this): Word {
    const build = (): Expression => [this.vector, other.vector, simd(Simd.shuffle), bytes];
    return this.emitter.derive(ValueType.v128, [this, other], build, false);
  }

  // Integers and bits

  add(operand: Operand): Word {
    const other = this.emitter.int(operand);
    if (other.bits === 0) return this;
    if (this.bits === 0) return other;
    return this.binary(Simd.add, Core.add, other, (a, b) => a + b).sumOfRuns(this, other, 1);
  }

  sub(operand: Operand): Word {
    const other = this.emitter.int(operand);
    return this.binary(Simd.sub, Core.sub, other, (a, b) => a - b).sumOfRuns(this, other, -1);
  }

  mul(operand: Operand): Word {
    const other = this.emitter.int(operand);
    const factor = other.bits;
    if (factor === undefined && this.bits !== undefined) return other.mul(this);
    if (factor && factor > 0 && (factor & (factor - 1)) === 0) return this.shl(Math.log2(factor));
    return this.binary(Simd.mul, Core.mul, other, Math.imul).scaledRun(this, factor);
  }

  neg(): Word {
    return this.emitter.int(0).sub(this);
  }

  and(operand: Operand): Word {
    const other = this.emitter.int(operand);
    if (other.bits === -1 || this.bits === 0) return this;
    if (this.bits === -1 || other.bits === 0) return other;
    return this.binary(Simd.and, Core.and, other, (a, b) => a & b);
  }

  andNot(other: Word): Word {
    const isFree = other.isScalar || other.isFixed || this.bits === 0 || this.bits === -1;
    return isFree ? this.and(other.not()) : this.op(Simd.andNot, other);
  }

  or(operand: Operand): Word {
    const other = this.emitter.int(operand);
    if (other.bits === 0) return this;
    return this.bits === 0 ? other : this.binary(Simd.or, Core.or, other, (a, b) => a | b);
  }

  xor(operand: Operand): Word {
    return this.binary(Simd.xor, Core.xor, this.emitter.int(operand), (a, b) => a ^ b);
  }

  not(): Word {
    const { truth } = this;
    if (truth) return this.emitter.derive(ValueType.i32, [truth], () => [truth.scalar, Core.eqz]).toBool();
    return this.isScalar ? this.xor(-1) : this.op(Simd.not);
  }

  /** In `shl`, `shr` and `sar`, the count must be uniform. */
  shl(count: Operand): Word {
    const by = this.emitter.int(count);
    if (by.bits === 0) return this;
    return this.shift(Simd.shl, Core.shl, by).scaledRun(this, by.bits && 2 ** (by.bits & 31));
  }

  shr(count: Operand): Word {
    return this.shift(Simd.shrU, Core.shrU, this.emitter.int(count));
  }

  sar(count: Operand): Word {
    return this.shift(Simd.shrS, Core.shrS, this.emitter.int(count));
  }

  eq(other: Operand): Word {
    return this.compare(Simd.eq, Core.eq, other);
  }

  ne(other: Operand): Word {
    return this.compare(Simd.ne, Core.ne, other);
  }

  lt(other: Operand, isSigned = false): Word {
    return isSigned ? this.compare(Simd.ltS, Core.ltS, other) : this.compare(Simd.ltU, Core.ltU, other);
  }

  le(other: Operand, isSigned = false): Word {
    return isSigned ? this.compare(Simd.leS, Core.leS, other) : this.compare(Simd.leU, Core.leU, other);
  }

  min(operand: Operand, isSigned = false): Word {
    const other = this.emitter.int(operand);
    if (this.isScalar && other.isScalar) return this.lt(other, isSigned).pick(this, other);
    return this.op(isSigned ? Simd.minS : Simd.minU, other);
  }

  max(operand: Operand, isSigned = false): Word {
    const other = this.emitter.int(operand);
    if (this.isScalar && other.isScalar) return this.lt(other, isSigned).pick(other, this);
    return this.op(isSigned ? Simd.maxS : Simd.maxU, other);
  }

  /** Selects between two words in each lane, by this bool. */
  pick(ifTrue: Operand, ifFalse: Operand): Word {
    const [a, b] = [this.emitter.int(ifTrue), this.emitter.int(ifFalse)];
    if (this.bits !== undefined || a === b) return this.bits ? a : b;
    if (b.bits === 0) return a.and(this);
    if (a.bits === 0) return b.andNot(this);
    if (!(this.isScalar && a.isScalar && b.isScalar)) {
      // `bitselect` is three instructions on x64, and the prelude can do one of those.
      return a.isFixed && b.isFixed ? a.xor(b).and(this).xor(b) : a.op(Simd.bitselect, b, this);
    }
    return this.emitter.derive(ValueType.i32, [this, a, b], () => [
      a.scalar,
      b.scalar,
      (this.truth ?? this).scalar,
      Core.select,
    ]);
  }

  // Floats

  fadd(other: Operand): Word {
    return this.op(Simd.f32Add, this.emitter.float(other));
  }

  fsub(other: Operand): Word {
    return this.op(Simd.f32Sub, this.emitter.float(other));
  }

  fmul(other: Operand): Word {
    return this.op(Simd.f32Mul, this.emitter.float(other));
  }

  fdiv(other: Operand): Word {
    const divisor = this.emitter.float(other);
    const { bits = 0 } = divisor;
    // The reciprocal of a power of two is exact, unless that is at an end of the range.
    const exponent = (bits >>> 23) & 255;
    if (bits << 9 === 0 && exponent > 0 && exponent < 254) return this.fmul(this.emitter.int((254 << 23) - bits));
    return this.op(Simd.f32Div, divisor);
  }

  flt(other: Operand): Word {
    return this.op(Simd.f32Lt, this.emitter.float(other));
  }

  /** `fmin` and `fmax` return the bound if this word is a NaN. */
  fmin(bound: Operand): Word {
    return this.emitter.float(bound).op(Simd.f32Pmin, this);
  }

  fmax(bound: Operand): Word {
    return this.emitter.float(bound).op(Simd.f32Pmax, this);
  }

  /** The local that holds the word in the current function. A fixed word's local belongs to the prelude. */
  private get held(): Local | undefined {
    return this.isFixed && !this.emitter.isInPrelude ? undefined : this.local;
  }

  private across(operator: Expression): Expression {
    const operand = this.isScalar ? (this.truth ?? this).scalar : this.vector;
    return this.held?.isWide ? new Across(operand, operator) : operand;
  }

  private binary(vector: Simd, scalar: Core, other: Word, fold?: (a: number, b: number) => number): Word {
    if (fold && this.bits !== undefined && other.bits !== undefined)
      return this.emitter.int(fold(this.bits, other.bits));
    if (!this.isScalar || !other.isScalar) return this.op(vector, other);
    return this.emitter.derive(ValueType.i32, [this, other], () => [this.scalar, other.scalar, scalar]);
  }

  private shift(vector: Simd, scalar: Core, count: Word): Word {
    if (this.isScalar)
      return this.emitter.derive(ValueType.i32, [this, count], () => [this.scalar, count.scalar, scalar]);
    return this.emitter.derive(ValueType.v128, [this, count], () => [this.vector, count.scalar, simd(vector)]);
  }

  private compare(vector: Simd, scalar: Core, other: Operand): Word {
    const result = this.binary(vector, scalar, this.emitter.int(other));
    return result.local?.type === ValueType.i32 ? result.toBool() : result;
  }

  private toBool(): Word {
    const bool = this.emitter.derive(ValueType.i32, [this], () => [i32(0), this.scalar, Core.sub]);
    bool.truth = this;
    return bool;
  }

  private sumOfRuns(a: Word, b: Word, sign: number): Word {
    if (!(a.run || b.run) || !(a.run || a.isUniform) || !(b.run || b.isUniform)) return this;
    const [x, y] = [a.run?.first ?? a, b.run?.first ?? b];
    const step = (a.run?.step ?? 0) + sign * (b.run?.step ?? 0);
    if (step > 0 && step < LONGEST_STEP) this.run = { first: sign > 0 ? x.add(y) : x.sub(y), step };
    return this;
  }

  private scaledRun({ run }: Word, factor = 0): Word {
    if (run && factor > 0 && run.step * factor < LONGEST_STEP)
      this.run = { first: run.first.mul(factor), step: run.step * factor };
    return this;
  }
}

export const LANES = [0, 1, 2, 3];

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);

/** A bump allocator for a region of memory. */
export class Area {
  constructor(public size: number) {}

  take(bytes: number): number {
    const start = alignUp(this.size, bytes > 4 ? 16 : 4);
    this.size = start + bytes;
    return start;
  }
}

/**
 * What all the functions of a module share while they are written: the prelude, the constants, and the plan of memory.
 *
 *   | zeros | tables, fixed words and what the host says | buffers | a thread: its group area, its frames | …
 *
 * A stray index turns an address into 0, where the zeros are. A frame holds the variables of a quad. No function is
 * recursive, so each variable has one place in the frame.
 */
export class Emitter {
  /** Code that runs once a job. Nothing traps, so it may compute what the shader only needs under a condition. */
  readonly prelude = new Code();
  code = this.prelude;
  readonly statics: Area;
  /** What the statics start with, by address. */
  readonly data = new Map<number, readonly number[]>();
  readonly group = new Area(0);
  /** The frame's first word says where a coroutine resumes. */
  readonly frame = new Area(4);
  private readonly constants = new Map<number | string, Word>();

  constructor(
    zeros: number,
    private readonly hasBudget: boolean,
    /** The number of quads that run in lock step. Their frames are interleaved, vector by vector. */
    readonly quads: number,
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

  /** A parameter as the first quad sees it. */
  passed(index: 0 | 1 | 2): Word {
    return new Word(this, this.code.passed[index], true);
  }

  /** Gives a parameter another value. */
  setParameter(index: 1 | 2, value: Word): void {
    this.code.effect(value.scalar, this.code.passed[index]);
  }

  /** Allocates room in the frame for so many words of each quad, and returns its offset. */
  reserve(words: number): number {
    return this.frame.take(16 * this.quads * words);
  }

  /** A variable that has no value yet. If it `isUniform`, it is the same in all quads too. */
  variable(type: ValueType, isUniform: boolean): Word {
    return new Word(this, new Local(type, !isUniform && this.code.quads > 1), isUniform);
  }

  int(operand: Operand): Word {
    if (typeof operand !== 'number') return operand;
    let word = this.constants.get(operand | 0);
    if (!word) {
      word = new Word(this, undefined, true, true);
      word.bits = operand | 0;
      word.isNumber = (word.bits & 0x7fffffff) <= 0x7f800000;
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
    return getOrInsert(this.constants, `${values}`, () => this.given(this.table(values), false));
  }

  /** Puts constant words in static memory, and returns their address. */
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
    const { isUniform, bits } = fixed;
    if (bits !== undefined) {
      fixed.address = this.table([bits]);
      return fixed.address;
    }
    fixed.address = this.statics.take(isUniform ? 4 : 16);
    const store = isUniform ? scalarAt(Core.store, fixed.address) : vectorAt(Simd.store, fixed.address);
    const { code } = this;
    this.code = this.prelude;
    this.code.effect([i32(0), isUniform ? fixed.scalar : fixed.vector, store]);
    this.code = code;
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
    const local = this.code.define(type, build());
    local.isDerived = !isFixed;
    this.code = code;
    return new Word(this, local, isUniform || type === ValueType.i32, isFixed);
  }

  /** Evaluates an expression at this point in the code, into a word that can be `set` again. */
  compute(type: ValueType, expression: Expression, isUniform = type === ValueType.i32): Word {
    return new Word(this, this.code.define(type, expression), isUniform);
  }

  scalarVariable(initial: Operand): Word {
    return this.compute(ValueType.i32, this.int(initial).scalar);
  }

  vectorVariable(initial: Operand, isUniform = false): Word {
    if (isUniform) return this.compute(ValueType.v128, this.int(initial).vector, true);
    const variable = this.variable(ValueType.v128, false);
    variable.set(this.int(initial));
    return variable;
  }

  /** The word that has one of these uniform words in each lane. */
  join(words: readonly Word[]): Word {
    const others = (): Expression => [1, 2, 3].map((lane) => [words[lane].scalar, simd(Simd.replaceLane), lane]);
    return this.derive(ValueType.v128, words, () => [words[0].vector, others()], false);
  }

  /** In these loads and stores, the address must be uniform. */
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

  /** Charges instructions to the step budget. An instruction is a step in each of four lanes. */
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
}
