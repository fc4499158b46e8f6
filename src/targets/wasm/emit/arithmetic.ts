/** The operations that work on one scalar of each operand at a time. */
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { scalarOf } from '../../../ir/type-queries.js';
import type { ScalarClass } from '../../../ir/types.js';
import { Core, i32, Simd, simd, ValueType } from './encoding.js';
import { LANES, type Word } from './word.js';

type Formula = (...operands: Word[]) => Word;

/** Picks the formula by the class of the first operand. */
type Choice = (operand: ScalarClass) => Formula;

const SIGN = 2 ** 31;
/** Adding this rounds a small float to a whole number, which is then its low bits. */
export const ROUNDER = 2 ** 23;

/** Notes that a new word is no NaN, which makes `min` and `max` of it one instruction. */
function asNumber(word: Word, isNumber = true): Word {
  word.isNumber ||= isNumber;
  return word;
}

export const fneg = (x: Word): Word => x.xor(SIGN);
export const fabs = (x: Word): Word => x.and(~SIGN);
export const saturate = (x: Word): Word => asNumber(x.fmax(0).fmin(1));
export const sqrt = (x: Word): Word => x.op(Simd.f32Sqrt);
const isNan = (x: Word): Word => x.op(Simd.f32Ne, x);
const isNonzeroConstant = ({ bits = 0 }: Word): boolean => (bits & ~SIGN) !== 0;
const isFiniteConstant = ({ bits = -1 }: Word): boolean => (bits & ~SIGN) < 0x7f800000;
const one = (x: Word): Word => x.emitter.float(1);

/**
 * Float `min` or `max`, which prefers a number to a NaN, and the second of two zeros. `op`, which is `pmin` or `pmax`,
 * returns its first operand in both cases.
 */
function extreme(op: Simd): Formula {
  return (a, b) => {
    if (b.isNumber) return asNumber(b.op(op, a));
    if (a.isNumber && isNonzeroConstant(a)) return asNumber(a.op(op, b));
    return asNumber(isNan(b).pick(a, b).op(op, a), a.isNumber);
  };
}

/** A sum of two numbers is a NaN only if both are infinite. */
const sumIsNumber = (a: Word, b: Word): boolean =>
  a.isNumber && b.isNumber && (isFiniteConstant(a) || isFiniteConstant(b));

/** If `sum` is `old` plus or minus a term, returns that sum with the term masked, so that other lanes keep `old`. */
function maskedSum({ origin }: Word, old: Word, mask: (term: Word) => Word): Word | undefined {
  if (!origin) return undefined;
  const { op, operands } = origin;
  const commutes = op === Simd.add || op === Simd.f32Add;
  const term = operands[0] === old ? operands[1] : commutes && operands[1] === old ? operands[0] : undefined;
  if (!term) return undefined;
  // Adding zero would change the sign of -0, and subtracting it does not.
  if (op === Simd.f32Add) return old.fsub(mask(fneg(term)));
  return op === Simd.add || op === Simd.sub || op === Simd.f32Sub ? old.op(op, mask(term)) : undefined;
}

/** Like `pick`, but cheaper for a sum that only some lanes update. */
export function select(condition: Word, a: Word, b: Word): Word {
  if (condition.bits !== undefined) return condition.pick(a, b);
  const sum = maskedSum(a, b, (term) => term.and(condition)) ?? maskedSum(b, a, (term) => term.andNot(condition));
  return sum ?? condition.pick(a, b);
}

const minimum: Choice = (type) => (type === 'float' ? extreme(Simd.f32Pmin) : (a, b) => a.min(b, type === 'int'));
const maximum: Choice = (type) => (type === 'float' ? extreme(Simd.f32Pmax) : (a, b) => a.max(b, type === 'int'));

/** The 64-bit products of the low two lanes and of the high two, each shifted right by `shift`. */
function wideProducts(a: Word, b: Word, isSigned: boolean, shift = 0): Word[] {
  return (isSigned ? [Simd.extmulLowS, Simd.extmulHighS] : [Simd.extmulLowU, Simd.extmulHighU]).map((op) => {
    const build = () => [a.vector, b.vector, simd(op), shift ? [i32(shift), simd(Simd.i64ShrU)] : []];
    return a.emitter.derive(ValueType.v128, [a, b], build, false);
  });
}

function mulHigh(a: Word, b: Word, isSigned: boolean): Word {
  const [low, high] = wideProducts(a, b, isSigned);
  const result = low.shuffle([1, 3, 5, 7], high);
  return a.isUniform && b.isUniform ? result.lane(0) : result;
}

/** Two to the power of a count's low five bits. Each byte looks its bit up in a table, and finds 0 past its ends. */
function powerOfTwo(count: Word): Word {
  const { emitter } = count;
  const everywhere = count.and(31).shuffleBytes(LANES.flatMap((lane) => new Array(4).fill(4 * lane)));
  const places = everywhere.op(Simd.i8Sub, emitter.int(0x18100800));
  return emitter.lanes([0x08040201, 0x80402010, 0, 0]).op(Simd.swizzle, places);
}

/** Vectors only shift by one count for all lanes. With a count a lane, `x >> n` is `x * 2^(31 - n) >> 31`. */
function shiftRight(x: Word, count: Word, isSigned: boolean): Word {
  if (count.isUniform) return isSigned ? x.sar(count) : x.shr(count);
  if (isSigned) {
    const sign = x.sar(31);
    return shiftRight(x.xor(sign), count, false).xor(sign);
  }
  const [low, high] = wideProducts(x, powerOfTwo(count.not()), false, 31);
  return low.shuffle([0, 2, 4, 6], high);
}

/** Multiplies by the reciprocal, rounded up to 33 bits (Granlund and Montgomery, 1994). */
function quotientByConstant(x: Word, divisor: number): Word {
  const width = 32 - Math.clz32(divisor - 1);
  if (divisor === 2 ** width) return x.shr(width);
  const reciprocal = Number((2n ** BigInt(32 + width) / BigInt(divisor) + 1n) % 2n ** 32n);
  const high = mulHigh(x, x.emitter.int(reciprocal), false);
  const halved = x.sub(high).shr(1);
  return halved.add(high).shr(width - 1);
}

/** WebAssembly divides only scalars, and traps where the IR gives the dividend. */
export function quotient(x: Word, y: Word, isSigned = false): Word {
  const { emitter } = x;
  if (y.bits && y.bits > 0 && !x.isUniform) {
    if (!isSigned) return quotientByConstant(x, y.bits);
    const sign = x.sar(31);
    return quotientByConstant(x.op(Simd.abs), y.bits).xor(sign).sub(sign);
  }
  const wouldTrap = (): Word => y.eq(0).or(y.eq(-1).and(x.eq(SIGN)));
  const isSafe = y.bits !== undefined && y.bits > 0;
  const divisor = isSafe ? y : isSigned ? wouldTrap().pick(1, y) : y.max(1);
  const divide = (a: Word, b: Word): Word =>
    emitter.derive(ValueType.i32, [a, b], () => [a.scalar, b.scalar, isSigned ? Core.divS : Core.divU]);
  if (x.isUniform && divisor.isUniform) return divide(x, divisor);
  return emitter.join(LANES.map((lane) => divide(x.lane(lane), divisor.lane(lane))));
}

export function remainder(x: Word, y: Word, isSigned = false): Word {
  if (y.bits && !isSigned && (y.bits & (y.bits - 1)) === 0) return x.and(y.bits - 1);
  const rest = x.sub(quotient(x, y, isSigned).mul(y));
  return y.bits ? rest : rest.and(y.ne(0));
}

const always =
  (formula: Formula): Choice =>
  () =>
    formula;
const native = (op: Simd): Choice => always((x) => x.op(op));
const numeric =
  (float: Formula, integer: (a: Word, b: Word, isSigned: boolean) => Word): Choice =>
  (type) =>
    type === 'float' ? float : (a, b) => integer(a, b, type === 'int');
const swapped =
  (choice: Choice): Choice =>
  (type) =>
  (a, b) =>
    choice(type)(b, a);

const less = numeric(
  (a, b) => a.flt(b),
  (a, b, isSigned) => a.lt(b, isSigned),
);
const lessOrEqual = numeric(
  (a, b) => a.op(Simd.f32Le, b),
  (a, b, isSigned) => a.le(b, isSigned),
);

export const ARITHMETIC: Partial<Record<Op, Choice>> = {
  [Op.neg]: numeric(fneg, (x) => x.neg()),
  [Op.add]: numeric(
    (a, b) => asNumber(a.fadd(b), sumIsNumber(a, b)),
    (a, b) => a.add(b),
  ),
  [Op.sub]: numeric(
    (a, b) => asNumber(a.fsub(b), sumIsNumber(a, b)),
    (a, b) => a.sub(b),
  ),
  [Op.mul]: numeric(
    (a, b) => a.fmul(b),
    (a, b) => a.mul(b),
  ),
  [Op.div]: numeric((a, b) => a.fdiv(b), quotient),
  [Op.rem]: numeric((a, b) => a.fsub(b.fmul(a.fdiv(b).op(Simd.f32Trunc))), remainder),
  [Op.abs]: numeric(fabs, (x, _, isSigned) => (isSigned ? x.op(Simd.abs) : x)),
  [Op.sign]: numeric(
    (x) =>
      x
        .and(SIGN)
        .or(one(x))
        .and(x.emitter.int(0).flt(fabs(x))),
    (x, _, isSigned) => (isSigned ? x.max(-1, true) : x).min(1, isSigned),
  ),
  [Op.min]: minimum,
  [Op.max]: maximum,
  [Op.clamp]: (type) => (x, low, high) => minimum(type)(maximum(type)(x, low), high),
  [Op.eq]: numeric(
    (a, b) => a.op(Simd.f32Eq, b),
    (a, b) => a.eq(b),
  ),
  [Op.ne]: numeric(
    (a, b) => a.op(Simd.f32Ne, b),
    (a, b) => a.ne(b),
  ),
  [Op.lt]: less,
  [Op.le]: lessOrEqual,
  [Op.gt]: swapped(less),
  [Op.ge]: swapped(lessOrEqual),
  [Op.select]: always(select),

  [Op.not]: always((x) => x.not()),
  [Op.and]: always((a, b) => a.and(b)),
  [Op.or]: always((a, b) => a.or(b)),
  [Op.xor]: always((a, b) => a.xor(b)),
  [Op.shl]: always((x, count) => (count.isUniform ? x.shl(count) : x.mul(powerOfTwo(count)))),
  [Op.shr]: (type) => (x, count) => shiftRight(x, count, type === 'int'),
  [Op.mulHigh]: (type) => (a, b) => mulHigh(a, b, type === 'int'),

  [Op.floor]: native(Simd.f32Floor),
  [Op.ceil]: native(Simd.f32Ceil),
  [Op.trunc]: native(Simd.f32Trunc),
  [Op.roundEven]: native(Simd.f32Nearest),
  [Op.fract]: always((x) => x.fsub(x.op(Simd.f32Floor))),
  [Op.saturate]: always(saturate),
  [Op.mix]: always((a, b, t) => a.fmul(one(t).fsub(t)).fadd(b.fmul(t))),
  [Op.step]: always((edge, x) => asNumber(one(x).andNot(x.flt(edge)))),
  [Op.smoothstep]: always((low, high, x) => {
    const t = saturate(x.fsub(low).fdiv(high.fsub(low)));
    return t.fmul(t).fmul(x.emitter.float(3).fsub(t.fadd(t)));
  }),
  [Op.sqrt]: always(sqrt),
  [Op.inverseSqrt]: always((x) => one(x).fdiv(sqrt(x))),
  [Op.radians]: always((x) => x.fmul(Math.PI / 180)),
  [Op.degrees]: always((x) => x.fmul(180 / Math.PI)),
  [Op.isNan]: always(isNan),
  [Op.isInf]: always((x) => fabs(x).eq(x.emitter.float(Infinity))),
};

function convert(x: Word, from: ScalarClass, to: ScalarClass): Word {
  if (from === to) return x;
  if (from === 'bool') return x.and(to === 'float' ? one(x) : 1);
  if (to === 'bool') return from === 'float' ? x.op(Simd.f32Ne, x.emitter.int(0)) : x.ne(0);
  if (to === 'float') return asNumber(x.op(from === 'int' ? Simd.convertS : Simd.convertU));
  if (from !== 'float') return x;
  // What is too large becomes the largest float that fits.
  const [op, most] = to === 'int' ? [Simd.truncS, 2 ** 31 - 2 ** 7] : [Simd.truncU, 2 ** 32 - 2 ** 8];
  return x.op(Simd.f32Pmin, x.emitter.float(most)).op(op);
}

/** Matches `b < a ? b : a` and `a < b ? b : a`, which are the instructions `pmin` and `pmax`. */
function boundOf({ op, type, args: [test, b, a] }: Inst): Simd | undefined {
  if (op !== Op.select || test.op !== Op.lt || scalarOf(type).class !== 'float') return undefined;
  if (test.args[0] === b && test.args[1] === a) return Simd.f32Pmin;
  return test.args[0] === a && test.args[1] === b ? Simd.f32Pmax : undefined;
}

/** Writes a componentwise operation, or returns undefined for any other. A scalar operand serves every component. */
export function componentwise(inst: Inst, operands: readonly Word[][]): Word[] | undefined {
  const choice = ARITHMETIC[inst.op];
  if (!choice && inst.op !== Op.convert) return undefined;
  const bound = boundOf(inst);
  if (bound) return operands[2].map((a, i) => a.op(bound, operands[1][i]));
  const from = scalarOf(inst.args[0].type).class;
  if (!choice) return operands[0].map((x) => convert(x, from, scalarOf(inst.type).class));
  const formula = choice(from);
  return operands[operands.length - 1].map((_, i) => formula(...operands.map((words) => words[i] ?? words[0])));
}
