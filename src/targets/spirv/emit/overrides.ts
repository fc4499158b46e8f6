/** Specialization constants, and the formulas over them that give sizes. */

import { isOpen, operandsOf } from '../../../interface/sizes.js';
import { mustGet } from '../../../ir/collections.js';
import { Op } from '../../../ir/op.js';
import { isInteger } from '../../../ir/type-queries.js';
import { BOOL, type Override } from '../../../ir/types.js';
import { Decoration, Spv } from '../../../spirv/enums.generated.js';
import { CORE_OPERATIONS } from '../../../spirv/operations.js';
import type { Code } from './code.js';
import { literalWords } from './types.js';
import type { Instruction } from './words.js';

export function overrideId(code: Code, override: Override): number {
  const { overrideIds, module } = code;
  // A substituted override is written as its value, since its operands may have types that the target lacks.
  if (!overrideIds.has(override) && !isOpen(module, override))
    return code.id(module.constant(override.type, override.value));
  // A formula may be as deep as the source is long, so its operands are declared from a stack.
  for (const stack = [override]; stack.length > 0; ) {
    const top = stack[stack.length - 1];
    const waiting = operandsOf(top).find((operand) => !overrideIds.has(operand));
    if (waiting) stack.push(waiting);
    else if (overrideIds.has(top)) stack.pop();
    else overrideIds.set(top, declare(code, top));
  }
  return mustGet(overrideIds, override);
}

function declare(code: Code, override: Override): number {
  const { module, sections, types } = code;
  const { type, value, specId, formula, initializer } = override;
  // A constant with such a default is no longer open, and stands for it.
  if (initializer) return mustGet(code.overrideIds, initializer);
  if (formula) return code.specialize(types.of(type), compute(code, override, formula.op, formula.operands));
  if (!module.overrides.has(override)) return code.id(module.constant(type, value));
  const instruction: Instruction =
    type === BOOL
      ? [value ? Spv.SpecConstantTrue : Spv.SpecConstantFalse]
      : [Spv.SpecConstant, ...literalWords(type, value)];
  const id = code.markSpecialized(sections.declare(instruction, types.of(type)));
  if (specId !== undefined) sections.decorate(id, Decoration.SpecId, specId);
  sections.name(id, override.name);
  return id;
}

/**
 * Translates one step of a formula. `OpSpecConstantOp` has no casts or extended instructions, so those are emulated.
 */
function compute(code: Code, { type }: Override, op: Op, operands: readonly Override[]): Instruction {
  const { types } = code;
  const from = operands[0].type;
  const ids = operands.map((operand) => mustGet(code.overrideIds, operand));
  const [a, b] = ids;
  const core = (name: Op): number | undefined => CORE_OPERATIONS.toSpirv(name, from.class);
  const isCast = op === Op.convert || op === Op.bitcast;
  if (op === Op.select) return [Spv.Select, ...ids];
  if (isCast && from === BOOL) return [Spv.Select, a, types.number(type, 1), types.number(type, 0)];
  if (isInteger(from)) {
    if (isCast && type === BOOL) return [Spv.INotEqual, a, types.number(from, 0)];
    if (isCast && isInteger(type) && type.bits === from.bits) return [Spv.IAdd, a, types.number(from, 0)];
    if (isCast && isInteger(type)) {
      if (from.class === 'int' || type.bits < from.bits) return [Spv.SConvert, a];
      return [
        Spv.BitwiseAnd,
        code.specialize(types.of(type), [Spv.SConvert, a]),
        types.number(type, 2 ** from.bits - 1),
      ];
    }
    if (op === Op.min || op === Op.max) {
      const compare = CORE_OPERATIONS.opcodeOf(op === Op.min ? Op.lt : Op.gt, from.class);
      return [Spv.Select, code.specialize(types.of(BOOL), [compare, a, b]), a, b];
    }
  }
  const instruction: Instruction = [core(op) ?? Spv.Nop, ...ids];
  if (code.canSpecialize(instruction[0])) return instruction;
  return code.refuse(
    `cannot size anything by '${Op[op]}' of a specialization constant`,
    "fix the constant's value when compiling",
  );
}
