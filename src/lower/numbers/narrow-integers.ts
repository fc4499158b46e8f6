/** Emulates 8-bit and 16-bit integers in 32-bit words, which are kept zero-extended or sign-extended. */
import { Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { isInteger, scalarOf, withScalar } from '../../ir/type-queries.js';
import { BOOL, type ScalarType, scalarType, type Type, U32 } from '../../ir/types.js';
import { OPERAND_EXPANSIONS } from '../operations/lower-operand-types.js';
import { type Term, vector } from '../operations/term.js';
import type { Operation, Representation } from './representation.js';
import { fromWords, groupComponents, joinComponents, toWords } from './words.js';

/** The operations whose result may not fit the narrow type, and must be wrapped. */
const OVERFLOWING = new Set([Op.neg, Op.add, Op.sub, Op.mul, Op.div, Op.abs, Op.not, Op.shl]);

const wordFor = (scalar: ScalarType): ScalarType => scalarType(scalar.class, 32);

/** Truncates a value to the width of `scalar`, and extends it to a word again. */
function wrap(x: Term, scalar: ScalarType): Term {
  const word = x.to(wordFor(scalar));
  const spare = 32 - scalar.bits;
  return scalar.class === 'uint' ? word.and(2 ** scalar.bits - 1) : word.shl(spare).shr(spare);
}

function includes(outer: ScalarType, inner: ScalarType): boolean {
  if (inner === BOOL) return true;
  return isInteger(inner) && inner.bits < outer.bits && (outer.class === 'int' || inner.class === 'uint');
}

function packComponents(x: Term, { bits }: ScalarType): Term[] {
  const fields = x.scalar === U32 ? x : wrap(x, scalarType('uint', bits));
  return groupComponents(fields, 32 / bits).map((components) =>
    components.reduce((word, component, i) => word.or(component.shl(i * bits))),
  );
}

function unpackComponents(words: readonly Term[], type: Type): Term {
  const scalar = scalarOf(type);
  const fields = (word: Term): Term =>
    vector(...Array.from({ length: 32 / scalar.bits }, (_, i) => word.shr(i * scalar.bits)));
  return wrap(joinComponents(withScalar(type, U32), words.map(fields)), scalar);
}

/** Lowers a subgroup reduction or scan. The identity of `min` or `max` must be clamped to the narrow type's range. */
function combine({ imm, unchanged }: Operation, scalar: ScalarType): Term {
  if (imm !== Op.min && imm !== Op.max) return wrap(unchanged(), scalar);
  const least = scalar.class === 'int' ? -(2 ** (scalar.bits - 1)) : 0;
  return unchanged().op(Op.clamp, least, least + 2 ** scalar.bits - 1);
}

/** `scalars` lists the types to replace, since a target may have 16-bit integers but no 8-bit ones. */
export function narrowIntegers(scalars: readonly ScalarType[]): Representation {
  const lower = (operation: Operation, x: Term, y: Term): Term => {
    const { op, type, operandTypes, unchanged } = operation;
    if (op === Op.print) return unchanged();
    const [first] = operandTypes;
    const [from, to] = [scalarOf(first.kind === 'pointer' ? first.pointee : first), scalarOf(type)];
    const isWidened = scalars.includes(to);
    if (op === Op.bitcast) {
      if (isWidened && isInteger(from) && from.bits === to.bits) return wrap(x, to);
      const words = scalars.includes(from) ? packComponents(x, from) : toWords(x);
      return isWidened ? unpackComponents(words, type) : fromWords(words, type);
    }
    if (!isWidened) return op === Op.convert ? x.to(to) : unchanged();
    if (op === Op.convert) return includes(to, from) ? x.to(wordFor(to)) : wrap(x, to);
    if (op === Op.mulHigh) return x.mul(y).shr(to.bits);
    if (op === Op.sign && to.class === 'uint') return x.min(1);
    if (op === Op.addCarry) return x.add(y).shr(to.bits);
    if (hasTrait(op, Trait.reduction)) return combine(operation, to);
    return OVERFLOWING.has(op) ? wrap(unchanged(), to) : unchanged();
  };
  return {
    hold: (type) => withScalar(type, wordFor(type.scalar)),
    constant: (x) => x,
    expansions: OPERAND_EXPANSIONS,
    lower,
  };
}
