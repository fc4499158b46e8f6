/**
 * Writes on each operation the precision that the source computes it in, while the variables that decide it are there.
 *
 *   %x = load @mediump;  mul %x, 2.0   =>   %x mediump = load @mediump;  mul mediump %x, 2.0
 *
 * An operation that a lowering may turn into bit tricks is left at high precision, which its expansion inherits.
 */
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { withPrecision } from '../../ir/precision.js';
import { scalarOf, VOID } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { followsOperands, PRECISIONS, Rank, Ranks } from './inference.js';

export function markPrecision(module: Module, { capabilities }: Context): void {
  const { glsl, highpConstants, mediumpConstants } = module.modes;
  // Where no precision follows from the operands, an operation that is not marked is simply computed in full.
  if (capabilities.explicitPrecision && !glsl?.es) return;
  // Named constants have been folded, and cannot be told from literals any more.
  const ranks = new Ranks(highpConstants || !glsl?.es ? Rank.high : mediumpConstants ? Rank.medium : Rank.none);
  walkModule(module, (inst) => {
    const { op, type, args } = inst;
    if (type === VOID || op === Op.var) return;
    const isWord = [inst, ...args].every((value) => !('scalar' in value.type) || scalarOf(value.type).bits === 32);
    const mayRelax = isWord && (followsOperands(op) || op === Op.load || op === Op.sample || op === Op.fetch);
    if (glsl) {
      // Desktop GLSL has no precision that it does not write, whatever ES says of its built-ins.
      const isExact = !glsl.es && (op === Op.unpackHalf2x16 || args[0]?.name === 'gl_PointCoord');
      const rank = isExact ? Rank.high : ranks.infer(inst);
      ranks.set(inst, rank);
      inst.flags = withPrecision(inst.flags, mayRelax ? PRECISIONS[rank] : 'high');
    } else if (!mayRelax) inst.flags = withPrecision(inst.flags, 'high');
  });
}
