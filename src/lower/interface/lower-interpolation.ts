/**
 * Interpolates an input away from the pixel's centre by its derivatives, where that is exact.
 *
 *   interpolateAtOffset(v, o)   =>   at(v * w) / at(w),   at(x) = x + dFdx(x) * o.x + dFdy(x) * o.y,   w = gl_FragCoord.w
 *
 * It is `v * w` and `w` that are linear across the screen. Where samples and the centroid lie, a shader cannot find out.
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, rootOf } from '../../ir/nodes.js';
import { Derivative, Op } from '../../ir/op.js';
import { laneCount, scalarOf, type Varying } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { inlineTaking, pointsInto } from '../resources/retype.js';
import { builtinVariable } from './stand-ins.js';

function qualifiersOf(pointer: Inst): Varying {
  if (pointer.op !== Op.access) return rootOf(pointer).variable.decorations;
  const [base, index] = pointer.args;
  const member = base.pointee.kind === 'struct' ? base.pointee.members[constantIndex(index) as number] : {};
  return { ...qualifiersOf(base), ...member };
}

export function lowerInterpolation(module: Module, context: Context): void {
  if (![Op.interpolateAtCentroid, Op.interpolateAtSample, Op.interpolateAtOffset].some((op) => module.mayHave(op)))
    return;
  inlineTaking(module, context, pointsInto('input'));
  const b = new Builder(module);
  walkModule(module, (inst) => {
    const { op, args } = inst;
    if (op < Op.interpolateAtCentroid || op > Op.interpolateAtOffset) return;
    const { interpolation, sampling } = qualifiersOf(args[0]);
    const value = b.at(inst).load(args[0]);
    if (interpolation === 'flat' || (op === Op.interpolateAtCentroid && sampling === 'centroid')) {
      inst.replaceWith(value);
    } else if (op === Op.interpolateAtOffset && !sampling) {
      inst.replaceWith(interpolate(b, value, args[1], interpolation !== 'noperspective'));
    } else {
      const hint =
        op === Op.interpolateAtOffset
          ? `declare the input without '${sampling}'`
          : "declare the input 'centroid' or 'sample', and read it";
      context.diagnostics.error(inst.span, `${context.targetName} has no '${Op[op]}'`, hint);
    }
  });
}

function interpolate(b: Builder, value: Inst, offset: Inst, perspective: boolean): Inst {
  const like = (scalar: Inst, x: Inst): Inst => b.splat(b.convert(scalar, scalarOf(x.type)), laneCount(x.type));
  const at = (x: Inst): Inst =>
    [Op.ddx, Op.ddy].reduce(
      (sum, op, axis) =>
        b.op(Op.add, sum, b.op(Op.mul, b.opWith(op, Derivative.fine, [x]), like(b.extract(offset, axis), x))),
      x,
    );
  if (!perspective) return at(value);
  const w = b.extract(b.load(builtinVariable(b.module, 'input', 'fragCoord').pointer), 3);
  return b.op(Op.div, at(b.op(Op.mul, value, like(w, value))), like(at(w), value));
}
