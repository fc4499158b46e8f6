/** The cost model: what an operation costs, and whether it may be executed speculatively. */
import { type Inst, isConstantWhere, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait, isImageOperation } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { componentCount, hasScalar, partCount, scalarOf } from '../ir/type-queries.js';
import { isBufferArray } from './alias.js';
import { effectsOf } from './effects.js';

/** The cost of a division or a transcendental function on one component. */
export const COSTLY = 4;

/** Estimates the cost of an operation, in scalar additions. Building composites and taking them apart is free. */
export function costOf({ op, type, args }: Inst): number {
  if (op === Op.access || op === Op.combine || hasTrait(op, Trait.regroup) || op === Op.bitcast) return 0;
  if (op === Op.dereference || op === Op.castAddress) return 0;
  if (op === Op.call || isImageOperation(op)) return 4 * COSTLY;
  if (hasTrait(op, Trait.leaf | Trait.memory) || !hasScalar(type)) return 1;
  const components = type.kind === 'matrix' ? 4 * partCount(type) : componentCount(op === Op.dot ? args[0].type : type);
  return components * (hasTrait(op, Trait.costly) || type.scalar.bits === 64 ? COSTLY : 1);
}

/**
 * Whether an instruction is safe to execute speculatively. An undefined result is harmless, but some operations may
 * trap.
 */
export function isSpeculatable(inst: Inst): boolean {
  const { op, args, type } = inst;
  if (effectsOf(inst) || op === Op.opaque || op === Op.intrinsic || isImageOperation(op)) return false;
  if (op === Op.extract) return args[1].op === Op.constant;
  if (op === Op.load) return hasConstantPath(args[0]) && !mayBeAbsent(rootOf(args[0]));
  if (op === Op.arrayLength) return !mayBeAbsent(rootOf(args[0]));
  if (!hasTrait(op, Trait.division) || scalarOf(type).class === 'float') return true;
  return isConstantWhere(args[1], (divisor) => Number(divisor) > 0);
}

/** An array of buffers may be bound only in part, and only a hit on a triangle has vertices to fetch. */
function mayBeAbsent(root: Inst): boolean {
  if (isBufferArray(root)) return true;
  return root.op === Op.global && root.variable.decorations.builtin === 'hitTriangleVertexPositions';
}

/**
 * Whether a pointer into a global has only constant indices that are in bounds. No index into a runtime-sized array is.
 */
function hasConstantPath(pointer: Inst): boolean {
  for (let step = pointer; step.op === Op.access; step = step.args[0]) {
    const index = step.args[1];
    if (index.op !== Op.constant || index.number < 0 || index.number >= partCount(step.args[0].pointee)) return false;
  }
  return rootOf(pointer).op === Op.global;
}
