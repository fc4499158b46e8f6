/** A builder for untrusted input. It checks operands against the opcode table, and reports invalid SPIR-V. */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Payload } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { evaluate, hasTrait, infoOf, OPCODES } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { typeName } from '../../ir/type-name.js';
import { isInteger, isScalarOrVector, scalarOf, withScalar } from '../../ir/type-queries.js';
import type { ArrayType, Type } from '../../ir/types.js';
import { everyScalar } from '../../ir/values.js';
import { LIMITS } from '../../source/limits.js';
import type { Binary } from './binary.js';

/** Whether an operation needs no check, because the builder derives its type from operands already checked. */
function fitsByConstruction(op: Op): boolean {
  return (
    hasTrait(op, Trait.construct | Trait.terminator | Trait.variable) ||
    op === Op.call ||
    op === Op.swizzle ||
    op === Op.extract
  );
}

function isArrayOfOne(type: Type): type is ArrayType {
  return type.kind === 'array' && type.length === 1 && !type.override;
}

export class CheckedBuilder extends Builder {
  /** Whether operations on constants are folded, as they must be outside functions. */
  folds = false;
  /** How much more the module may grow. A few words can declare a huge constant, or cause a function to be cloned. */
  private allowance: number;

  constructor(
    module: Module,
    private readonly binary: Binary,
  ) {
    super(module);
    this.allowance = 4 * binary.words.length + LIMITS.inlineGrowth;
  }

  override emit(op: Op, type: Type, args: Inst[], imm = 0, payload: Payload = null): Inst {
    if (!fitsByConstruction(op)) {
      const types = args.map((arg) => arg.type);
      if (!infoOf({ op, payload }).accepts(types, type, imm)) this.mismatch(types, type);
    }
    if ((this.folds || op === Op.convert) && OPCODES[op].evaluator && args.every((arg) => arg.op === Op.constant)) {
      const values = args.map((arg) => arg.value);
      const value = evaluate({ op, type, args, imm }, values);
      if (op !== Op.bitcast || everyScalar(value, (x) => !Number.isNaN(x))) return this.module.constant(type, value);
    }
    this.grow(1);
    return super.emit(op, type, args, imm, payload);
  }

  /** Counts instructions, or the scalars of a constant, that are about to be made. */
  grow(count: number): void {
    this.allowance -= count;
    if (this.allowance < 0)
      this.binary.fail(`the module may grow by at most ${LIMITS.inlineGrowth} instructions and scalars as it is read`);
  }

  mismatch(operands: readonly Type[], result?: Type): never {
    const taken = operands.map((type) => typeName(type)).join(', ') || 'nothing';
    const given = result && result.kind !== 'void' ? ` and give ${typeName(result)}` : '';
    return this.binary.invalid(`${this.binary.name} cannot take ${taken}${given}`);
  }

  /** Reinterprets a value as `type`, which may differ from its own type only in signedness. */
  cast(value: Inst, type: Type): Inst {
    const from = value.type;
    if (from === type) return value;
    // The sample mask is an array, and may be declared with either signedness.
    if (isArrayOfOne(from) && isArrayOfOne(type))
      return this.construct(type, [this.cast(this.extract(value, 0), type.element)]);
    const areIntegers =
      isScalarOrVector(from) && isScalarOrVector(type) && isInteger(from.scalar) && isInteger(type.scalar);
    if (!areIntegers || from.scalar.bits !== type.scalar.bits || withScalar(from, type.scalar) !== type)
      this.binary.invalid(`${this.binary.name} has ${typeName(from)} where it needs ${typeName(type)}`);
    if (value.op === Op.convert && value.args[0].type === type && value.parent === this.cursor.region)
      return value.args[0];
    return this.convert(value, scalarOf(type));
  }
}
