/**
 * Maps the source's window coordinates onto the target's, as the option `flipY` asks.
 *
 *   flipY: position      gl_Position.y = -gl_Position.y;  gl_FrontFacing = !gl_FrontFacing
 *   flipY: fragCoord     gl_FragCoord.y = gl_FramebufferHeight - gl_FragCoord.y;  dFdy(x) = -dFdy(x)
 *
 * A source whose rows run against y, as WebGPU's do, has its positions flipped by default for a target whose rows run
 * along y. Every pixel then has the address that the source gives it, so window coordinates, derivatives and textures
 * that were drawn to all keep their meaning.
 */
import { Builder } from '../../ir/builder.js';
import { sharesOutputs } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, vectorOf } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { ProgramPass, Reporter } from '../../pass/pass.js';
import { retypePaths } from '../resources/retype.js';
import { adjustInput, adjustOutput, findBuiltin, uniformVariable } from './io-to-temporaries.js';

export interface CoordinateOptions {
  /** What to flip vertically: the vertex positions, or the window coordinates that fragments see. */
  readonly flipY?: 'position' | 'fragCoord' | false;
  /** Whether the target counts a window's rows from the top. */
  readonly upperLeftOrigin: boolean;
  /** Whether the target has its first row in memory at y = -1. */
  readonly rowsAlongY?: boolean;
}

export function adaptCoordinates(modules: readonly Module[], options: CoordinateOptions, report: Reporter): boolean {
  const { upperLeftOrigin, rowsAlongY } = options;
  const { flipY = rowsAlongY && modules[0].conventions.rowsAgainstY && 'position' } = options;
  if (!flipY && upperLeftOrigin) return false;
  const last = modules.findLast(({ stage }) => stage !== 'fragment');
  // A library's derivatives are taken in the fragment shader that calls it.
  const fragment = modules.find(({ stage, isLibrary }) => stage === 'fragment' || isLibrary);
  const flipped = last !== undefined && flipY === 'position' && flipPosition(last, report);
  if (!fragment) return flipped;
  if (flipY) return flipFragments(fragment, flipY === 'fragCoord', upperLeftOrigin) || flipped;
  // A Vulkan shader counts rows as they lie in memory, and so does a target whose origin is at the lower left.
  return !fragment.modes.originLowerLeft && fragment.conventions.origin === 'lower-left' && flipFragCoord(fragment);
}

/** Whether the front faces of the source are the back faces of a target whose origin is at the upper left. */
export function swapsFaces({ conventions }: Module, { flipY }: Pick<CoordinateOptions, 'flipY'>): boolean {
  return flipY === 'position' && conventions.origin === 'lower-left';
}

function flipPosition(module: Module, { diagnostics }: Reporter): boolean {
  const position = findBuiltin(module, 'output', 'position');
  if (!position) return false;
  if (sharesOutputs(module.stage)) {
    diagnostics.fatal(module.entry.span, `flipY cannot be applied to a ${module.stage} shader`);
  }
  adjustOutput(module, position, (b, value) => b.insert(value, 1, b.op(Op.neg, b.extract(value, 1))));
  retypePaths(module);
  return true;
}

function flipFragCoord(module: Module): boolean {
  const position = findBuiltin(module, 'input', 'fragCoord');
  if (!position) return false;
  const height = uniformVariable(module, 'gl_FramebufferHeight', F32);
  mirror(module, position, (b) => {
    const top = b.load(height.pointer);
    return module.modes.pixelCenterInteger ? b.op(Op.sub, top, b.number(F32, 1)) : top;
  });
  return true;
}

function mirror(module: Module, input: Variable, top: (b: Builder) => Inst): void {
  adjustInput(module, input, (b, value) => b.insert(value, 1, b.op(Op.sub, top(b), b.extract(value, 1))));
  retypePaths(module);
}

function flipFragments(module: Module, upright: boolean, upperLeftOrigin: boolean): boolean {
  const { modes, conventions } = module;
  const countsUp = modes.originLowerLeft ?? false;
  const countsDown = conventions.origin === 'upper-left' && !countsUp;
  // Vulkan counts rows and decides facing in framebuffer space, so flipping the positions is all that it needs.
  // OpenGL decides facing with y up, and so sees WebGPU's triangles from behind once they are flipped.
  if (countsDown && !upright) return !upperLeftOrigin && conventions.rowsAgainstY === true && negateFacing(module);
  const swapped = !upright && negateFacing(module);

  const flipped = (countsUp || countsDown) === upright && flipFragCoord(module);
  const restated = modes.originLowerLeft !== false;
  modes.originLowerLeft = false;
  // In OpenGL, y points down in `gl_PointCoord` and up in `gl_SamplePosition`.
  const within = findBuiltin(module, 'input', upright ? 'samplePosition' : 'pointCoord');
  if (within) mirror(module, within, (b) => b.number(F32, 1));
  return (upright && negateVerticals(module)) || flipped || restated || swapped || within !== undefined;
}

function negateFacing(module: Module): boolean {
  const facing = findBuiltin(module, 'input', 'frontFacing');
  if (facing) adjustInput(module, facing, (b, value) => b.op(Op.not, value));
  return facing !== undefined;
}

function negateVerticals(module: Module): boolean {
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if (inst.op === Op.ddy) return b.at(inst).op(Op.neg, b.opWith(Op.ddy, inst.imm, inst.args));
    if (inst.op !== Op.interpolateAtOffset) return undefined;
    const [input, offset] = inst.args;
    return b.at(inst).op(inst.op, input, b.op(Op.mul, offset, module.constant(vectorOf(F32, 2), [1, -1])));
  });
}

export const ADAPT_COORDINATES: ProgramPass<CoordinateOptions> = {
  name: 'adapt-coordinates',
  runOnProgram: adaptCoordinates,
};
