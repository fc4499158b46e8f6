/**
 * Interpolates an input away from the pixel's centre by its derivatives, where that is exact.
 *
 *   interpolateAtOffset(v, o)   =>   at(v * w) / at(w)
 *   where at(x) = x + dFdx(x) * o.x + dFdy(x) * o.y,   w = gl_FragCoord.w
 *
 * `v * w` and `w` are linear in screen space, whereas `v` is not, so coarse derivatives of them are exact. A shader
 * cannot find the positions of samples or of the centroid, so only offsets are lowered. The call may be in divergent
 * control flow, so the derivatives are taken at the start of the entry point.
 */

import { functionsReaching } from '../../analysis/effects.js';
import { interpolationsIn, mayInterpolate } from '../../analysis/interpolations.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isInterpolation } from '../../ir/opcodes/table.js';
import { componentCount, scalarOf } from '../../ir/type-queries.js';
import type { Varying } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { inlineRequired } from '../inline-required.js';
import { pickAmongLeaves } from './interpolants.js';
import { onEntry, pointerAt, readBuiltin } from './io-to-temporaries.js';

function qualifiersOf(pointer: Inst): Varying {
  if (pointer.op !== Op.access) return rootOf(pointer).variable.decorations;
  const [base, index] = pointer.args;
  const member = base.pointee.kind === 'struct' ? base.pointee.members[index.number] : {};
  return { ...qualifiersOf(base), ...member };
}

const interpolates = ({ op }: Inst): boolean => isInterpolation(op);

/** Whether the interpolation has the same result as a plain read of the input. */
function isPlainRead({ op, args }: Inst): boolean {
  const { interpolation, sampling } = qualifiersOf(args[0]);
  return interpolation === 'flat' || (op === Op.interpolateAtCentroid && sampling === 'centroid');
}

function followsFromDerivatives({ op, args }: Inst): boolean {
  return op === Op.interpolateAtOffset && !qualifiersOf(args[0]).sampling;
}

export interface InterpolationOptions {
  /**
   * Whether the target has the interpolation functions by an extension. They are then kept, for whole vectors, unless
   * all can be lowered and the source does not ask for that extension itself.
   */
  readonly byExtension: boolean;
}

export function lowerInterpolation(module: Module, { byExtension }: InterpolationOptions, report: Reporter): boolean {
  if (!mayInterpolate(module)) return false;
  const canLower = (inst: Inst): boolean => isPlainRead(inst) || followsFromDerivatives(inst);
  const keeps = byExtension && (module.rules.acceptsExtensions || !interpolationsIn(module).every(canLower));
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    const { op, args } = inst;
    if (!interpolates(inst)) return undefined;
    const { interpolation, sampling } = qualifiersOf(args[0]);
    b.at(inst);
    if (isPlainRead(inst)) return b.load(args[0]);
    if (keeps) return interpolateWholeVector(b, inst);
    if (followsFromDerivatives(inst)) return interpolate(b, args[0], args[1], interpolation !== 'noperspective');
    const hint =
      op === Op.interpolateAtOffset
        ? `declare the input without '${sampling}'`
        : "declare the input 'centroid' or 'sample', and read it";
    report.diagnostics.error(inst.span, `${report.targetName} has no '${Op[op]}'`, hint);
  });
}

/** Interpolates a whole vector and extracts a component, since the extension cannot interpolate one component. */
function interpolateWholeVector(b: Builder, inst: Inst): Inst | undefined {
  const [pointer, ...rest] = inst.args;
  const [vector, index] = pointer.args;
  if (pointer.op !== Op.access || vector.pointee.kind !== 'vector') return undefined;
  return b.extract(b.op(inst.op, vector, ...rest), index);
}

function interpolate(b: Builder, pointer: Inst, offset: Inst, perspective: boolean): Inst {
  const start = onEntry(b.module, b.span);
  const like = (where: Builder, scalar: Inst, x: Inst): Inst =>
    where.splat(where.convert(scalar, scalarOf(x.type)), componentCount(x.type));
  const at = (x: Inst): Inst =>
    [Op.ddx, Op.ddy].reduce(
      (sum, op, axis) => b.op(Op.add, sum, b.op(Op.mul, start.op(op, x), like(b, b.extract(offset, axis), x))),
      x,
    );
  const w = perspective && start.extract(readBuiltin(start, 'fragCoord'), 3);
  return pickAmongLeaves(b, pointer, (path) => {
    const value = start.load(pointerAt(start, rootOf(pointer).variable, path));
    return w ? b.op(Op.div, at(start.op(Op.mul, value, like(start, w, value))), like(b, at(w), value)) : at(value);
  });
}

export const LOWER_INTERPOLATION: Pass<InterpolationOptions> = {
  name: 'lower-interpolation',
  requires: inlineRequired((module) => (mayInterpolate(module) ? functionsReaching(module, interpolates) : [])),
  run: lowerInterpolation,
};
