/**
 * Interpolates an input away from the pixel's centre by its derivatives, where that is exact.
 *
 *   interpolateAtOffset(v, o)   =>   at(v * w) / at(w),   at(x) = x + dFdx(x) * o.x + dFdy(x) * o.y,   w = gl_FragCoord.w
 *
 * It is `v * w` and `w` that are linear across the screen. Where samples and the centroid lie, a shader cannot find out.
 * The source may do this in divergent control flow, so the derivatives are taken as the entry point starts.
 *
 * OpenGL ES 3.0 has the functions only by an extension. There they are lowered if all can be, unless the source is GLSL
 * ES and so asks for them.
 */
import { functionsReaching } from '../../analysis/effects.js';
import { interpolationsIn, mayInterpolate } from '../../analysis/interpolations.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, rootOf } from '../../ir/nodes.js';
import { Derivative, Op } from '../../ir/op.js';
import { isInterpolation } from '../../ir/opcodes/table.js';
import { laneCount, scalarOf, type Varying } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import { inlineCalls } from '../../opt/inline-functions.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { pickAmongLeaves } from './interpolants.js';
import { onEntry, pointerAt, readBuiltin } from './io-to-temporaries.js';

function qualifiersOf(pointer: Inst): Varying {
  if (pointer.op !== Op.access) return rootOf(pointer).variable.decorations;
  const [base, index] = pointer.args;
  const member = base.pointee.kind === 'struct' ? base.pointee.members[constantIndex(index) as number] : {};
  return { ...qualifiersOf(base), ...member };
}

const interpolates = ({ op }: Inst): boolean => isInterpolation(op);

/** Whether the operation gives what merely reading the input does. */
function isPlainRead({ op, args }: Inst): boolean {
  const { interpolation, sampling } = qualifiersOf(args[0]);
  return interpolation === 'flat' || (op === Op.interpolateAtCentroid && sampling === 'centroid');
}

function followsFromDerivatives({ op, args }: Inst): boolean {
  return op === Op.interpolateAtOffset && !qualifiersOf(args[0]).sampling;
}

export function lowerInterpolation(module: Module, context: Context): void {
  if (!mayInterpolate(module)) return;
  const callees = functionsReaching(module, interpolates);
  inlineCalls(module, (callee) => callees.has(callee), context);
  const canLower = (inst: Inst): boolean => isPlainRead(inst) || followsFromDerivatives(inst);
  const keeps =
    context.capabilities.interpolationFunctions &&
    (module.rules.acceptsExtensions || !interpolationsIn(module).every(canLower));
  const b = new Builder(module);
  walkModule(module, (inst) => {
    const { op, args } = inst;
    if (!interpolates(inst)) return;
    const { interpolation, sampling } = qualifiersOf(args[0]);
    b.at(inst);
    if (isPlainRead(inst)) {
      inst.replaceWith(b.load(args[0]));
    } else if (keeps) {
      interpolateWholeVector(b, inst);
    } else if (followsFromDerivatives(inst)) {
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

/** SPIR-V can interpolate one component of a vector, and GLSL ES cannot. */
function interpolateWholeVector(b: Builder, inst: Inst): void {
  const [pointer, ...rest] = inst.args;
  const [vector, index] = pointer.args;
  if (pointer.op === Op.access && vector.pointee.kind === 'vector')
    inst.replaceWith(b.extract(b.op(inst.op, vector, ...rest), index));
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
  return pickAmongLeaves(b, pointer, (path) => {
    const value = start.load(pointerAt(start, rootOf(pointer).variable, path));
    return w ? b.op(Op.div, at(start.op(Op.mul, value, like(start, w, value))), like(b, at(w), value)) : at(value);
  });
}

export const LOWER_INTERPOLATION: Pass<Context> = { name: 'lower-interpolation', run: lowerInterpolation };
