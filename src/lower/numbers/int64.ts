/** Emulates each 64-bit integer by a vector of two words. A vector becomes an array, processed element by element. */
import { Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { unpackSwizzle } from '../../ir/swizzle.js';
import { componentCount, scalarOf } from '../../ir/type-queries.js';
import { arrayOf, BOOL, F32, F64, I32, I64, type ScalarType, type Type, U32 } from '../../ir/types.js';
import { isInt64 } from '../../ir/values.js';
import { PAIR } from '../buffers/word-buffer.js';
import { FLOAT_LOWERINGS } from '../operations/floats.js';
import { INTEGER_LOWERINGS, signedQuotient, signedRemainder } from '../operations/integers.js';
import { OPERAND_EXPANSIONS } from '../operations/lower-operand-types.js';
import type { Expansions } from '../operations/lowering.js';
import { BY_SHUFFLES } from '../operations/subgroups.js';
import { construct, expansion, type Formula, Term, valuesOf, vector } from '../operations/term.js';
import * as int64 from './int64-arithmetic.js';
import type { Operation, Representation } from './representation.js';
import { fromWords, toWords } from './words.js';

const ifSigned = (formula: Formula): Expansions[Op] => {
  const expand = expansion(formula);
  return (b, inst, ...args) => (inst.type.scalar === I64 ? expand(b, inst, ...args) : undefined);
};

const expansions = (): Expansions => ({
  ...OPERAND_EXPANSIONS,
  ...BY_SHUFFLES,
  [Op.addCarry]: INTEGER_LOWERINGS[Op.addCarry].expand,
  [Op.subBorrow]: INTEGER_LOWERINGS[Op.subBorrow].expand,
  [Op.mulHigh]: INTEGER_LOWERINGS[Op.mulHigh].expand,
  [Op.mod]: FLOAT_LOWERINGS[Op.mod].expand,
  [Op.div]: ifSigned(signedQuotient),
  [Op.rem]: ifSigned(signedRemainder),
  [Op.gt]: expansion((x, y) => y.lt(x)),
  [Op.le]: expansion((x, y) => y.lt(x).not()),
  [Op.ge]: expansion((x, y) => x.lt(y).not()),
  [Op.min]: expansion((x, y) => y.lt(x).pick(y, x)),
  [Op.max]: expansion((x, y) => x.lt(y).pick(y, x)),
  [Op.clamp]: expansion((x, least, most) => x.max(least).min(most)),
  [Op.abs]: expansion((x) => (x.scalar === I64 ? x.shr(63).ne(0).pick(x.neg(), x) : x)),
  [Op.sign]: expansion((x) => {
    const nonZero = x.ne(0).to(x.scalar);
    return x.scalar === I64 ? nonZero.or(x.shr(63)) : nonZero;
  }),
});

type Formulas = Partial<Record<Op, Formula>>;

const UNSIGNED: Formulas = {
  [Op.select]: (condition, x, y) => condition.pick(x, y),
  [Op.not]: (x) => x.not(),
  [Op.and]: (x, y) => x.and(y),
  [Op.or]: (x, y) => x.or(y),
  [Op.xor]: (x, y) => x.xor(y),
  [Op.eq]: (x, y) => x.eq(y).op(Op.all),
  [Op.ne]: (x, y) => x.ne(y).op(Op.any),
  [Op.lt]: int64.lessUnsigned,
  [Op.neg]: int64.negate,
  [Op.add]: int64.add,
  [Op.sub]: int64.subtract,
  [Op.mul]: int64.multiply,
  [Op.div]: (x, y) => int64.divide(x, y).swizzle(0, 1),
  [Op.rem]: (x, y) => int64.divide(x, y).swizzle(2, 3),
  [Op.shl]: int64.shiftLeft,
  [Op.shr]: int64.shiftRightUnsigned,
};

/** The formulas for signed integers, where they differ from the unsigned ones. */
const SIGNED: Formulas = { [Op.lt]: int64.lessSigned, [Op.shr]: int64.shiftRightSigned };

/**
 * Converts to a float with one rounding. Any integer in float16's range is exact as a float32, and a double is the sum
 * of two exact doubles.
 */
function toFloat(x: Term, from: ScalarType, to: ScalarType): Term {
  if (to === F64)
    return int64
      .high(x)
      .to(from === I64 ? I32 : U32)
      .to(F64)
      .mul(2 ** 32)
      .add(int64.low(x).to(F64));
  if (from !== I64) return int64.toSingle(x).to(to);
  const isNegative = int64.isNegative(x);
  const size = int64.toSingle(isNegative.pick(int64.negate(x), x));
  return isNegative.pick(size.neg(), size).to(to);
}

function fromFloat(x: Term, to: ScalarType): Term {
  const wide = x.scalar === F64 ? x : x.to(F32);
  const size = int64.fromFloat(wide.op(Op.abs));
  return to === I64 ? wide.lt(0).pick(int64.negate(size), size) : size;
}

function convert(x: Term, from: ScalarType, to: ScalarType): Term {
  if (from.class === 'float') return fromFloat(x, to);
  if (to.class === 'float') return toFloat(x, from, to);
  if (to === BOOL) return x.ne(0).op(Op.any);
  if (isInt64(from)) return isInt64(to) ? x : int64.low(x).to(to);
  if (from.class !== 'int') return vector(x.to(U32), x.like(0, U32));
  const word = x.to(I32);
  return vector(word, word.shr(31)).to(U32);
}

/** The components of an operand, given the type that it was written in. */
function componentsOf(x: Term, type: Type): Term[] {
  return type.kind === 'scalar' ? [x] : x.parts();
}

/** Returns the parts of a bitcast. Types of one width are cast by component, since six words do not fit a vector. */
function bitcast({ type, operandTypes: [from] }: Operation, x: Term): Term[] {
  if (scalarOf(from).bits === scalarOf(type).bits)
    return componentsOf(x, from).map((component) => component.bitcast(isInt64(scalarOf(type)) ? PAIR : F64));
  if (isInt64(scalarOf(from))) return [fromWords(componentsOf(x, from), type)];
  const words = toWords(x);
  return Array.from({ length: componentCount(type) }, (_, i) => vector(words[2 * i], words[2 * i + 1]));
}

function componentFormula({ op, imm, type, operandTypes: [first] }: Operation): Formula | undefined {
  if (op === Op.convert) return (x) => convert(x, scalarOf(first), scalarOf(type));
  if (op === Op.splat) return (x) => x;
  if (!hasTrait(op, Trait.shuffle)) return (first.scalar === I64 && SIGNED[op]) || UNSIGNED[op];
  return (x, ...rest) => new Term(x.b, x.b.opWith(op, imm, valuesOf([x, ...rest])));
}

function resultParts(operation: Operation, operands: readonly Term[]): Term[] | undefined {
  const { op, type, operandTypes } = operation;
  if (op === Op.bitcast) return bitcast(operation, operands[0]);
  // A clock, which has no operands, can also be read as two words.
  if (op === Op.intrinsic) return operands.length === 0 ? [operation.unchanged()] : undefined;
  const components = operands.map((operand, i) => componentsOf(operand, operandTypes[i]));
  if (op === Op.construct) return components.flat();
  if (op === Op.swizzle) return unpackSwizzle(operation).map((component) => components[0][component]);
  const formula = componentFormula(operation);
  // A scalar operand among vectors applies to every component.
  return (
    formula &&
    Array.from({ length: componentCount(type) }, (_, i) => formula(...components.map((all) => all[i] ?? all[0])))
  );
}

export const int64AsWords = (): Representation => ({
  hold: ({ length }) => (length === 1 ? PAIR : arrayOf(PAIR, length)),
  constant: (x) => [0n, 32n].map((shift) => Number(BigInt.asUintN(32, BigInt(x) >> shift))),
  expansions: expansions(),
  lower: (operation, ...operands) => {
    const parts = resultParts(operation, operands);
    return parts && construct(operation.held, parts);
  },
});
