/**
 * Maps OpenGL's coordinate systems onto those of WebGPU and Vulkan, as the options `flipY` and `depthRange` ask.
 *
 *   flipY: position      gl_Position.y = -gl_Position.y;  gl_FrontFacing = !gl_FrontFacing
 *   flipY: fragCoord     gl_FragCoord.y = gl_FramebufferHeight - gl_FragCoord.y;  dFdy(x) = -dFdy(x)
 *   minus-one-to-one     gl_Position.z = (gl_Position.z + gl_Position.w) / 2
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, vectorOf } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { retypePaths } from '../resources/retype.js';
import { adjustInput, adjustOutput, findBuiltin, uniformVariable, VEC4 } from './stand-ins.js';

export function adaptCoordinates(modules: readonly Module[], context: Context): void {
  if (!context.flipY && !context.depthRange && context.capabilities.upperLeftOrigin) return;
  const last = modules.findLast(({ stage }) => stage !== 'fragment');
  const fragment = modules.find(({ stage }) => stage === 'fragment');
  if (last) adaptPosition(last, context);
  if (fragment && context.flipY) flipFragments(fragment, context);
  else if (fragment && !context.capabilities.upperLeftOrigin) {
    // A Vulkan shader counts rows as they lie in memory, and so does WebGL.
    if (!fragment.modes.originLowerLeft && !followsVulkan(fragment, context)) flipFragCoord(fragment);
  }
}

function adaptPosition(module: Module, { flipY, depthRange, diagnostics }: Context): void {
  const [flips, mapsDepth] = [flipY === 'position', depthRange === 'minus-one-to-one'];
  const position = findBuiltin(module, 'output', 'position');
  if (!position || !(flips || mapsDepth)) return;
  if (module.stage === 'tess_control') {
    diagnostics.fatal(module.entry.span, `flipY and depthRange cannot be applied to a ${module.stage} shader`);
  }
  adjustOutput(module, position, (b, value) => {
    const [x, y, z, w] = b.parts(value);
    const depth = mapsDepth ? b.op(Op.mul, b.op(Op.add, z, w), b.number(F32, 0.5)) : z;
    return b.construct(VEC4, [x, flips ? b.op(Op.neg, y) : y, depth, w]);
  });
  retypePaths(module);
}

function followsVulkan({ modes: { glsl, originLowerLeft } }: Module, { dialect }: Context): boolean {
  return !originLowerLeft && (dialect ? dialect === 'vulkan' : !glsl || glsl.version >= 450);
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
  const isVulkan = followsVulkan(module, context);
  // Vulkan counts rows and judges facing in the framebuffer, as WebGPU does: turning the positions over is all it needs.
  if (isVulkan && !upright) return;
  const facing = findBuiltin(module, 'input', 'frontFacing');
  if (facing && !upright) adjustInput(module, facing, (b, value) => b.op(Op.not, value));

  if (((module.modes.originLowerLeft ?? false) || isVulkan) === upright) flipFragCoord(module);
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
