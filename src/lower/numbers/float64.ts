/** Emulates doubles by their bits in a 64-bit integer, which the target may have or may lower in turn. */
import { Op } from '../../ir/op.js';
import { evaluate, hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { componentCount, scalarOf, withScalar } from '../../ir/type-queries.js';
import { BOOL, F32, F64, I64, type ScalarType, U64 } from '../../ir/types.js';
import { construct, type Formula, type Term } from '../operations/term.js';
import { doubleFunctions } from './float64-functions.js';
import type { Operation, Representation } from './representation.js';
import * as soft from './soft-float.js';
import { DOUBLE } from './soft-float.js';
import { fromWords } from './words.js';

const MOVES = [Op.construct, Op.splat, Op.swizzle, Op.select];

const FORMULAS: Partial<Record<Op, Formula>> = {
  [Op.neg]: (x) => x.xor(DOUBLE.sign),
  [Op.abs]: (x) => DOUBLE.magnitude(x),
  [Op.isNan]: (x) => DOUBLE.magnitude(x).gt(DOUBLE.infinity),
  [Op.isInf]: (x) => DOUBLE.magnitude(x).eq(DOUBLE.infinity),
  [Op.eq]: soft.comparison('equal_f64', Op.eq),
  [Op.lt]: soft.comparison('less_f64', Op.lt),
  [Op.le]: soft.comparison('at_most_f64', Op.le),
  [Op.add]: soft.add,
  [Op.mul]: soft.multiply,
  [Op.div]: soft.divide,
  [Op.sqrt]: soft.squareRoot,
  [Op.fma]: soft.fusedMultiplyAdd,
  [Op.floor]: soft.floor,
  [Op.ceil]: soft.ceil,
  [Op.trunc]: soft.trunc,
  [Op.roundEven]: soft.roundEven,
};

function toDouble(x: Term): Term {
  if (x.scalar === BOOL) return x.pick(x.like(DOUBLE.withField(DOUBLE.bias), U64), 0);
  if (x.scalar.class === 'float') return soft.fromSingle(x.to(F32));
  return x.scalar.class === 'int' ? soft.fromSigned(x.to(I64)) : soft.fromUnsigned(x.to(U64));
}

function fromDouble(x: Term, to: ScalarType): Term {
  if (to === BOOL) return DOUBLE.magnitude(x).ne(0);
  if (to === F64) return x;
  return to.class === 'float' ? fromWords([soft.narrowing(to)(x)], to) : soft.toInteger(x).to(to);
}

function componentFormula({ op, type, operandTypes: [first] }: Operation): Formula | undefined {
  if (op !== Op.convert) return FORMULAS[op];
  return first.scalar === F64 ? (x) => fromDouble(x, scalarOf(type)) : toDouble;
}

export const float64AsInt64 = (): Representation => ({
  hold: (type) => withScalar(type, U64),
  constant: (x) => evaluate({ op: Op.bitcast, type: U64, args: [{ type: F64 }], imm: 0 }, [x]),
  expansions: doubleFunctions(),
  lower: (operation, ...operands) => {
    const { op, type, held, unchanged } = operation;
    if (MOVES.includes(op) || hasTrait(op, Trait.shuffle)) return unchanged();
    if (op === Op.bitcast) return operands[0].bitcast(held);
    const formula = componentFormula(operation);
    if (!formula) return undefined;
    const components = operands.map((operand) => operand.parts());
    const results = Array.from({ length: componentCount(type) }, (_, i) => formula(...components.map((all) => all[i])));
    return construct(held, results);
  },
});
