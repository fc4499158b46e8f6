/**
 * Hides constants from a strict target, which would evaluate them at compile time and reject the shader.
 *
 *   div %a, 0      =>   div %a, (opaque 0)
 *   f32(Infinity)  =>   bitcast (opaque 2139095040u)
 *   -0.0           =>   bitcast (opaque 2147483648u)
 *
 * GLSL accepts these, and they often occur in code that never runs. The pass also folds what it can, even without
 * optimization, so that the target has no constant expression left to reject.
 */

import { Builder } from '../../ir/builder.js';
import { getOrInsert } from '../../ir/collections.js';
import { startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, Flag, type Func, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, isDefined, OPCODES } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { isScalarOrVector, partCount } from '../../ir/type-queries.js';
import { F32 } from '../../ir/types.js';
import { componentsOf, filledWith, isFiniteValue } from '../../ir/values.js';
import { walkModule } from '../../ir/walk.js';
import { foldConstant } from '../../opt/fold-constants.js';
import type { Pass } from '../../pass/pass.js';
import { hasLiteral, SpecialFloats } from './special-floats.js';

/** The operations that a target checks even if only some operands are constant, with the indices of those operands. */
const CHECKED_OPERANDS: Partial<Record<Op, number[]>> = {
  [Op.div]: [1],
  [Op.rem]: [1],
  [Op.shl]: [1],
  [Op.shr]: [1],
  [Op.ldexp]: [1],
  [Op.access]: [1],
  [Op.extract]: [1],
  [Op.clamp]: [1, 2],
  [Op.smoothstep]: [0, 1],
  [Op.bitfieldExtract]: [1, 2],
  [Op.bitfieldInsert]: [2, 3],
  [Op.subgroupShuffle]: [1],
  [Op.subgroupShuffleXor]: [1],
  [Op.subgroupShuffleUp]: [1],
  [Op.subgroupShuffleDown]: [1],
};

const LARGEST_SUBGROUP = 128;

export function shieldConstants(module: Module): boolean {
  // WebGPU lets the sign of a zero be lost, so a literal will do.
  const isWritable = module.rules.followsWebGpu ? isFiniteValue : hasLiteral;
  const builder = new Builder(module);
  let changed = false;
  for (const variable of module.variables) {
    if (variable.space !== 'private' || !variable.initializer || isWritable(variable.initializer.value)) continue;
    for (const { fn } of module.entryPoints)
      builder.moveTo(startOf(fn.body)).store(variable.pointer, variable.initializer);
    variable.initializer = null;
    changed = true;
  }

  /** The values that the target evaluates at pipeline creation, with the same checks as for constants. */
  const specialized = new Set(module.overrides.values());
  const isLiteral = ({ op }: Inst): boolean => op === Op.constant || op === Op.undef;
  const isKnown = (value: Inst): boolean => isLiteral(value) || (specialized.size > 0 && specialized.has(value));

  const specials = new Map<Func, SpecialFloats>();
  const specialsOf = (fn: Func): SpecialFloats => getOrInsert(specials, fn, () => new SpecialFloats(module, fn));

  /** Shields an instruction of which `known` operands are known. */
  const shield = (inst: Inst, fn: Func, known: number): void => {
    const { op, args } = inst;
    const folded = known === args.length && foldConstant(module, inst);
    if (folded) {
      inst.replaceWith(folded);
      changed = true;
      return;
    }
    builder.at(inst).flags = Flag.none;
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      if (arg.op !== Op.constant || isWritable(arg.value)) continue;
      args[i] = specialsOf(fn).replace(arg);
      changed = true;
    }
    let hidden = -1;
    const checked = CHECKED_OPERANDS[op];
    if (checked && allAt(args, checked, isKnown)) {
      const isSafe = allAt(args, checked, isLiteral) ? passesCheck(module, inst) : needsNoShield(module, inst);
      if (!isSafe) hidden = checked[checked.length - 1];
    }
    if (op === Op.intrinsic && inst.type.kind === 'pointer' && !(inst.flags & Flag.checkedRest)) {
      // Whether a view fits in its buffer is checked as far as its offset and size are known.
      for (let i = 1; i < args.length; i++) if (isKnown(args[i])) args[i] = builder.op(Op.opaque, args[i]);
      changed = true;
    }
    if (hidden < 0 && known === args.length && OPCODES[op].evaluator && op !== Op.opaque && args.every(isKnown)) {
      const firstOverride = args.findIndex((arg) => !isLiteral(arg));
      if (firstOverride < 0) hidden = 0;
      else if (!(inst.flags & Flag.checked) && canFail(inst)) hidden = firstOverride;
      else specialized.add(inst);
    }
    // Some targets cannot index an output dynamically. An index out of bounds is undefined, so 0 will do.
    if (hidden >= 0 && op === Op.access && inst.space === 'output' && isLiteral(args[1])) args[1] = builder.int(0);
    else if (hidden >= 0) args[hidden] = builder.op(Op.opaque, args[hidden]);
    changed ||= hidden >= 0;
  };
  walkModule(module, (inst, fn) => {
    const { args } = inst;
    let known = 0;
    for (let i = 0; i < args.length; i++) if (isKnown(args[i])) known++;
    if (known > 0 && !picksMember(inst)) shield(inst, fn, known);
  });
  return changed;
}

/** The index of a member is always in range. Such steps are most of the instructions that have a constant operand. */
function picksMember({ op, args }: Inst): boolean {
  return op === Op.access && args[0].pointee.kind === 'struct';
}

function allAt(args: readonly Inst[], indices: readonly number[], test: (arg: Inst) => boolean): boolean {
  for (let i = 0; i < indices.length; i++) if (!test(args[indices[i]])) return false;
  return true;
}

/** Whether an operation whose checked operands depend on overrides fails only where the source does. */
function needsNoShield({ rules }: Module, { op, type, flags }: Inst): boolean {
  if (flags & (op === Op.smoothstep ? Flag.checked : Flag.checkedRest)) return true;
  return rules.followsWebGpu === true && op === Op.div && type.scalar?.class === 'float';
}

/** Whether some specialization could make the operation overflow, which is an error for floats and shifts. */
function canFail({ op, type }: Inst): boolean {
  const isSafe = hasTrait(op, Trait.move) || (op === Op.convert && type.scalar === F32);
  return op === Op.shl || (!isSafe && (!isScalarOrVector(type) || type.scalar.class === 'float'));
}

function passesCheck({ rules }: Module, inst: Inst): boolean {
  if (inst.op === Op.access || inst.op === Op.extract) {
    const base = inst.args[0];
    const whole = inst.op === Op.access ? base.pointee : base.type;
    const index = constantIndex(inst.args[1]) ?? 0;
    if (whole.kind === 'array' && whole.override) return index === 0;
    // naga refuses the largest index even in an array without a length.
    return index >= 0 && index < (partCount(whole) || 2 ** 32 - 1);
  }
  if (!OPCODES[inst.op].evaluator) return (constantIndex(inst.args[1]) ?? 0) < LARGEST_SUBGROUP;
  const operands = inst.args.map((arg) => (arg.op === Op.constant ? arg.value : filledWith(arg.type, 0)));
  if (inst.op === Op.smoothstep) {
    // Falling edges are defined, but were refused by earlier versions of WGSL. Its own authors may rely on them.
    const highs = componentsOf(operands[1]);
    return componentsOf(operands[0]).every((low, i) => (rules.followsWebGpu ? low !== highs[i] : low < highs[i]));
  }
  return isDefined(inst, operands);
}

export const SHIELD_CONSTANTS: Pass = { name: 'shield-constants', run: shieldConstants };
