/** Constant folding, through the evaluators of the opcode table. */
import { isGuaranteed } from '../analysis/domains.js';
import type { EntryPoint, Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { evaluate, hasTrait, isDefined, OPCODES } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { hasScalar } from '../ir/type-queries.js';
import { everyScalar, filledWith, type Value } from '../ir/values.js';

/**
 * Computes an operation whose operands are all constant. An undefined operand may be anything, and is taken as zero.
 *
 *   mul 2.0, 4.0   =>   8.0
 *
 * An operation outside its domain is not folded, so that it behaves as the author saw it on the GPU, unless the source
 * guarantees its result. Nor is one that yields a NaN, whose bits a JavaScript number may not keep.
 */
export function foldConstant(module: Module, inst: Inst): Inst | undefined {
  let known = 0;
  for (let i = 0; i < inst.args.length; i++) {
    const { op } = inst.args[i];
    if (op === Op.constant) known++;
    else if (op !== Op.undef) return undefined;
  }
  return OPCODES[inst.op].evaluator && inst.op !== Op.opaque ? compute(module, inst, known) : undefined;
}

function changesRounding({ modes }: EntryPoint): boolean | undefined {
  return modes.floatControls?.some(({ mode }) => mode === 'RoundingModeRTZ' || mode === 'DenormFlushToZero');
}

/**
 * The evaluators and the rules round to the nearest and keep subnormals, so they do not hold if an entry point asks
 * otherwise.
 */
export function dependsOnFloatControls({ entryPoints }: Module, inst: Inst): boolean {
  if (!entryPoints.some(changesRounding)) return false;
  const isFloat = ({ type }: Inst): boolean => hasScalar(type) && type.scalar.class === 'float';
  return inst.op !== Op.bitcast && !hasTrait(inst.op, Trait.move) && (isFloat(inst) || inst.args.some(isFloat));
}

function compute(module: Module, inst: Inst, known: number): Inst | undefined {
  if (inst.op === Op.extract ? inst.args[0].op === Op.undef : known === 0 && onlyMoves(inst.op)) {
    return module.undef(inst.type);
  }
  const operands = inst.args.map((arg) => (arg.op === Op.constant ? arg.value : filledWith(arg.type, 0)));
  const hasResult = isDefined(inst, operands) || (module.rules.guarantees && isGuaranteed(inst.op));
  if (!hasResult || isUpToTarget(inst.op, operands)) return undefined;
  const value = evaluate(inst, operands);
  return everyScalar(value, (x) => !Number.isNaN(x)) ? module.constant(inst.type, value) : undefined;
}

/** Targets differ in which operand a bound picks if one is NaN, or if one is -0 and another 0. */
function isUpToTarget(op: Op, operands: readonly Value[]): boolean {
  return hasTrait(op, Trait.bound) && !everyScalar(operands, (x) => !Number.isNaN(x) && !Object.is(x, -0));
}

/** Whether an operation can produce any bit pattern, so that undefined operands give an undefined result. */
function onlyMoves(op: Op): boolean {
  return op === Op.construct || op === Op.swizzle || op === Op.bitcast;
}
