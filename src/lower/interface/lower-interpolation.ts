/**
 * Interpolates an input away from the pixel's centre by its derivatives, where that is exact.
 *
 *   interpolateAtOffset(v, o)   =>   at(v * w) / at(w),   at(x) = x + dFdx(x) * o.x + dFdy(x) * o.y,   w = gl_FragCoord.w
 *
 * It is `v * w` and `w` that are linear across the screen. Where samples and the centroid lie, a shader cannot find out.
 * The source may do this in divergent control flow, so the derivatives are taken as the entry point starts.
 */
import { functionsReaching } from '../../analysis/effects.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, indicesOf, rootOf } from '../../ir/nodes.js';
import { Derivative, Op } from '../../ir/op.js';
import { laneCount, partCount, scalarOf, type Varying } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import { inlineCalls } from '../../opt/inline-functions.js';
import type { Context } from '../../target/context.js';
import { mayHaveAny } from '../../target/mentions.js';
import { onEntry, readBuiltin } from './stand-ins.js';

function qualifiersOf(pointer: Inst): Varying {
  if (pointer.op !== Op.access) return rootOf(pointer).variable.decorations;
  const [base, index] = pointer.args;
  const member = base.pointee.kind === 'struct' ? base.pointee.members[constantIndex(index) as number] : {};
  return { ...qualifiersOf(base), ...member };
}

const interpolates = ({ op }: Inst): boolean => op >= Op.interpolateAtCentroid && op <= Op.interpolateAtOffset;

export function lowerInterpolation(module: Module, context: Context): void {
  if (!mayHaveAny(module, Op.interpolateAtCentroid, Op.interpolateAtOffset)) return;
  const callees = functionsReaching(module, interpolates);
  inlineCalls(module, (callee) => callees.has(callee), context);
  const b = new Builder(module);
  walkModule(module, (inst) => {
    const { op, args } = inst;
    if (!interpolates(inst)) return;
    const { interpolation, sampling } = qualifiersOf(args[0]);
    b.at(inst);
    if (interpolation === 'flat' || (op === Op.interpolateAtCentroid && sampling === 'centroid')) {
      inst.replaceWith(b.load(args[0]));
    } else if (op === Op.interpolateAtOffset && !sampling) {
      inst.replaceWith(interpolate(b, args[0], args[1], interpolation !== 'noperspective'));
    } else {
      const hint =
        op === Op.interpolateAtOffset
          ? `declare the input without '${sampling}'`
          : "declare the input 'centroid' or 'sample', and read it";
      context.diagnostics.error(inst.span, `${context.targetName} has no '${Op[op]}'`, hint);
    }
  });
}

function interpolate(b: Builder, pointer: Inst, offset: Inst, perspective: boolean): Inst {
  const start = onEntry(b.module, b.span);
  const like = (where: Builder, scalar: Inst, x: Inst): Inst =>
    where.splat(where.convert(scalar, scalarOf(x.type)), laneCount(x.type));
  const at = (x: Inst): Inst =>
    [Op.ddx, Op.ddy].reduce(
      (sum, op, axis) =>
        b.op(Op.add, sum, b.op(Op.mul, start.opWith(op, Derivative.fine, [x]), like(b, b.extract(offset, axis), x))),
      x,
    );
  const w = perspective && start.extract(readBuiltin(start, 'fragCoord'), 3);
  /** An index that is not known at the start picks among the results for all the elements. */
  const follow = (whole: Inst, [index, ...rest]: readonly Inst[]): Inst => {
    if (index?.op === Op.constant) return follow(start.access(whole, index), rest);
    if (index) {
      const parts = Array.from({ length: partCount(whole.pointee) }, (_, i) => follow(start.access(whole, i), rest));
      return parts.reduce((chosen, part, i) =>
        b.op(Op.select, b.op(Op.eq, index, b.number(index.type, i)), part, chosen),
      );
    }
    const value = start.load(whole);
    return w ? b.op(Op.div, at(start.op(Op.mul, value, like(start, w, value))), like(b, at(w), value)) : at(value);
  };
  return follow(rootOf(pointer), indicesOf(pointer));
}
