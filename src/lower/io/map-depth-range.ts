/**
 * Converts clip-space depth between the source's range and the target's: from -w to w in OpenGL, or from 0 to w.
 *
 *   gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5
 */

import { Builder } from '../../ir/builder.js';
import type { DepthRange } from '../../ir/conventions.js';
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { partCount } from '../../ir/type-queries.js';
import { F32 } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { ProgramPass, Reporter } from '../../pass/pass.js';
import { retypePaths } from '../resources/retype.js';
import { adjustOutput, declareReplacement, findBuiltin, onEachExit } from './io-to-temporaries.js';

export interface DepthRangeOptions {
  /** The range of the source's positions, if it is not the one that its conventions state. */
  readonly depthRange?: DepthRange;
  /** The range that the target requires. If this is undefined, the target accepts either range. */
  readonly targetRange?: DepthRange;
}

export function mapDepthRange(
  modules: readonly Module[],
  { depthRange, targetRange }: DepthRangeOptions,
  report: Reporter,
): boolean {
  const stages = modules.filter(({ stage }) => stage !== 'fragment' && stage !== 'compute');
  const last = stages.at(-1);
  if (!last) return false;
  const from = depthRange ?? last.conventions.depthRange;
  const to = targetRange ?? from;
  const restated = last.conventions.depthRange !== to;
  if (restated) last.conventions = { ...last.conventions, depthRange: to };
  if (to === from) return restated;
  if (last.stage === 'mesh') report.diagnostics.fatal(last.span, 'depthRange cannot be applied to a mesh shader');
  const [first] = stages;
  const mappedBack = (first.stage === 'geometry' || first.stage === 'tess_control') && mapInputs(first, from);
  return (last.stage !== 'tess_control' && mapOutput(last, to)) || mappedBack || restated;
}

/** Converts the depth of a clip-space position from the other range to the range `to`. */
function mapped(b: Builder, position: Inst, to: DepthRange): Inst {
  const [z, w] = [b.extract(position, 2), b.extract(position, 3)];
  const depth =
    to === 'zero-to-one'
      ? b.op(Op.mul, b.op(Op.add, z, w), b.number(F32, 0.5))
      : b.op(Op.sub, b.op(Op.mul, z, b.number(F32, 2)), w);
  return b.insert(position, 2, depth);
}

/** Converts input positions load by load, since a control shader's `gl_in` is far longer than the patch in it. */
function mapInputs(module: Module, to: DepthRange): boolean {
  const positions = findBuiltin(module, 'input', 'position');
  if (!positions) return false;
  const b = new Builder(module);
  const read = (pointer: Inst): Inst => {
    const type = pointer.pointee;
    if (type.kind === 'vector') return mapped(b, b.load(pointer), to);
    if (type.kind === 'scalar') return b.extract(read(pointer.args[0]), pointer.args[1]);
    const parts = Array.from({ length: partCount(type) }, (_, i) => read(b.access(pointer, i)));
    return b.construct(type, parts);
  };
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.load || rootOf(inst.args[0]) !== positions.pointer) return undefined;
    b.at(inst);
    return read(inst.args[0]);
  });
}

function mapOutput(module: Module, to: DepthRange): boolean {
  const position = findBuiltin(module, 'output', 'position');
  if (!position?.decorations.referenced) return false;
  const captured = position.decorations.feedback && captureApart(module, position);
  adjustOutput(module, position, (b, value) => mapped(b, value, to));
  if (captured) onEachExit(module, (b) => b.store(captured.pointer, b.load(position.pointer)));
  retypePaths(module);
  return true;
}

/** Gives transform feedback its own output, since it must capture the position as the source wrote it. */
function captureApart(module: Module, position: Variable): Variable {
  const captured = declareReplacement(module, position, position.type, { builtin: undefined });
  captured.pointer.name = 'capturedPosition';
  position.decorations.feedback = undefined;
  return captured;
}

export const MAP_DEPTH_RANGE: ProgramPass<DepthRangeOptions> = { name: 'map-depth-range', runOnProgram: mapDepthRange };
