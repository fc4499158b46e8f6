/** Computes const-expressions, by running recipes on a builder that evaluates and that enforces WGSL's rules. */
import { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isDefined } from '../../../ir/opcodes/table.js';
import * as Ir from '../../../ir/types.js';
import { fewestDigits, isFiniteValue, type Value } from '../../../ir/values.js';
import type { Recipe } from '../../shared/recipes.js';
import { ScratchModule } from '../../shared/scratch-module.js';
import { scalarOf, typeName } from '../types/queries.js';
import type { Type } from '../types/types.js';
import { ValueError } from './conversions.js';
import type { Signature } from './family.js';
import { evaluateInSteps, Overflow } from './formulas.js';

/** The functions whose domain WGSL enforces in const-expressions, with the hint for an argument outside it. */
const DOMAINS: Partial<Record<Op, string>> = {
  [Op.sqrt]: 'the argument must not be negative',
  [Op.inverseSqrt]: 'the argument must be positive',
  [Op.log]: 'the argument must be positive',
  [Op.log2]: 'the argument must be positive',
  [Op.pow]: 'the base must be positive, or zero with a positive exponent',
  [Op.asin]: 'the argument must be from -1 to 1',
  [Op.acos]: 'the argument must be from -1 to 1',
  [Op.acosh]: 'the argument must be at least 1',
  [Op.atanh]: 'the argument must be greater than -1 and less than 1',
  [Op.normalize]: 'the length of the vector must not be zero',
};

class OutsideDomain extends Error {}

class Evaluator extends Builder {
  override emit(op: Op, type: Ir.Type, args: Inst[], imm = 0): Inst {
    const operation = { op, type, args, imm };
    const values = args.map((arg) => arg.value);
    if (DOMAINS[op] && !isDefined(operation, values)) throw new OutsideDomain(DOMAINS[op]);
    const value = evaluateInSteps(operation, values);
    if (!isFiniteValue(value)) throw new Overflow();
    return this.module.constant(type, value);
  }
}

let evaluator: Evaluator | undefined;

/** The IR type that holds a number, or the struct that `frexp` or `modf` returns. */
function holderOf(type: Type): Ir.Type {
  if (type.kind === 'struct')
    return Ir.structOf(
      type.name,
      type.members.map(({ name, type }) => ({ name, type: holderOf(type) })),
    );
  const { ir } = scalarOf(type);
  if (type.kind === 'matrix') return Ir.matrixOf(ir, type.length, type.column.length);
  return Ir.vectorOf(ir, type.kind === 'vector' ? type.length : 1);
}

/** Writes a value for a message. A float gets the fewest digits that tell it from its neighbours in an `f32`. */
function spell(value: Value): string {
  if (typeof value === 'object') return `(${value.map(spell).join(', ')})`;
  if (typeof value !== 'number' || Math.fround(value) !== value || Number.isSafeInteger(value)) return String(value);
  return String(fewestDigits(value, Ir.F32));
}

function spellCall(name: string, args: readonly Value[]): string {
  return /^\w/.test(name) ? `${name}${spell(args)}` : args.map(spell).join(` ${name} `);
}

/** Returns a function that computes an overload of `name` from its recipe, and may throw a `ValueError`. */
export function folding(name: string, recipe: Recipe, signature: Signature): (args: readonly Value[]) => Value {
  const parameters = signature.parameters.map(holderOf);
  const result = holderOf(signature.result);
  return (args) => {
    evaluator ??= new Evaluator(new ScratchModule());
    const { module } = evaluator;
    const operands = args.map((arg, i) => module.constant(parameters[i], arg));
    try {
      return recipe(evaluator, operands, result).value;
    } catch (error) {
      if (error instanceof OutsideDomain)
        throw new ValueError(`${spellCall(name, args)} is not defined`, error.message);
      if (!(error instanceof Overflow)) throw error;
      const problem = result.scalar === Ir.I64 ? 'overflows' : 'has no finite value in';
      throw new ValueError(`${spellCall(name, args)} ${problem} '${typeName(signature.result)}'`);
    }
  };
}
