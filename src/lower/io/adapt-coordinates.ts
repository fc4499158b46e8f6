/**
 * Maps the source's window coordinates onto the target's, as the option `flipY` asks.
 *
 *   flipY: position      gl_Position.y = -gl_Position.y;  gl_FrontFacing = !gl_FrontFacing
 *   flipY: fragCoord     gl_FragCoord.y = gl_FramebufferHeight - gl_FragCoord.y;  dFdy(x) = -dFdy(x)
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, vectorOf } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { ProgramPass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { retypePaths } from '../resources/retype.js';
import { adjustInput, adjustOutput, findBuiltin, uniformVariable } from './io-to-temporaries.js';

export function adaptCoordinates(modules: readonly Module[], context: Context): void {
  if (!context.flipY && context.capabilities.upperLeftOrigin) return;
  const last = modules.findLast(({ stage }) => stage !== 'fragment');
  const fragment = modules.find(({ stage }) => stage === 'fragment');
  if (last && context.flipY === 'position') flipPosition(last, context);
  if (fragment && context.flipY) flipFragments(fragment, context);
  else if (fragment && !context.capabilities.upperLeftOrigin) {
    // A Vulkan shader counts rows as they lie in memory, and so does WebGL.
    if (!fragment.modes.originLowerLeft && fragment.conventions.origin === 'lower-left') flipFragCoord(fragment);
  }
}

function flipPosition(module: Module, { diagnostics }: Context): void {
  const position = findBuiltin(module, 'output', 'position');
  if (!position) return;
  if (module.stage === 'tess_control') {
    diagnostics.fatal(module.entry.span, `flipY cannot be applied to a ${module.stage} shader`);
  }
  adjustOutput(module, position, (b, value) => b.insert(value, 1, b.op(Op.neg, b.extract(value, 1))));
  retypePaths(module);
}

function flipFragCoord(module: Module): void {
  const position = findBuiltin(module, 'input', 'fragCoord');
  if (!position) return;
  const height = uniformVariable(module, 'gl_FramebufferHeight', F32);
  mirror(module, position, (b) => {
    const top = b.load(height.pointer);
    return module.modes.pixelCenterInteger ? b.op(Op.sub, top, b.number(F32, 1)) : top;
  });
}

function mirror(module: Module, input: Variable, top: (b: Builder) => Inst): void {
  adjustInput(module, input, (b, value) => b.insert(value, 1, b.op(Op.sub, top(b), b.extract(value, 1))));
  retypePaths(module);
}

function flipFragments(module: Module, context: Context): void {
  const upright = context.flipY === 'fragCoord';
  const countsDown = module.conventions.origin === 'upper-left' && !module.modes.originLowerLeft;
  // Vulkan counts rows and judges facing in the framebuffer, as WebGPU does: turning the positions over is all it needs.
  if (countsDown && !upright) return;
  const facing = findBuiltin(module, 'input', 'frontFacing');
  if (facing && !upright) adjustInput(module, facing, (b, value) => b.op(Op.not, value));

  if (((module.modes.originLowerLeft ?? false) || countsDown) === upright) flipFragCoord(module);
  module.modes.originLowerLeft = false;
  // OpenGL counts down within a point, and up within a pixel.
  const within = findBuiltin(module, 'input', upright ? 'samplePosition' : 'pointCoord');
  if (within) mirror(module, within, (b) => b.number(F32, 1));
  if (upright) negateVerticals(module);
}

function negateVerticals(module: Module): void {
  const b = new Builder(module);
  walkModule(module, (inst) => {
    if (inst.op === Op.ddy) {
      inst.replaceWith(b.at(inst).op(Op.neg, b.opWith(Op.ddy, inst.imm, inst.args)));
    } else if (inst.op === Op.interpolateAtOffset) {
      inst.args[1] = b.at(inst).op(Op.mul, inst.args[1], module.constant(vectorOf(F32, 2), [1, -1]));
    }
  });
}

export const ADAPT_COORDINATES: ProgramPass<Context> = { name: 'adapt-coordinates', runOnProgram: adaptCoordinates };
