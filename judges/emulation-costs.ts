/**
 * Prints the costs in docs/internals/performance.md: how many more instructions a statement takes on a web target than in
 * SPIR-V, which has the feature. A loop counts once. Counting instructions looks inside, so it uses src/.
 */

import { legalize } from '../src/driver/legalize.js';
import { createContext } from '../src/driver/options.js';
import { glslToIr } from '../src/front/glsl/index.js';
import { Op } from '../src/ir/op.js';
import { isAtomic, isImageOperation } from '../src/ir/opcodes/table.js';
import { walkModule } from '../src/ir/walk.js';
import { Diagnostics } from '../src/source/diagnostics.js';
import { glslEsTarget } from '../src/targets/glsl/index.js';
import { spirvTarget } from '../src/targets/spirv/index.js';
import type { Target } from '../src/targets/target.js';
import { WGSL_TARGET } from '../src/targets/wgsl/index.js';
import { isArithmetic } from './is-arithmetic.js';

/** The declarations and the statement of a fragment shader, which has the inputs `p` and `v` and the output `r`. */
const CASES: Record<string, readonly [declarations: string, statement: string, vertex?: string]> = {
  'atomicAdd of a float': ['buffer B { float x; };', 'r.x = atomicAdd(x, v.x)'],
  'atomicMin of a float': ['buffer B { float x; };', 'r.x = atomicMin(x, v.x)'],
  'atomicExchange of a float': ['buffer B { float x; };', 'r.x = atomicExchange(x, v.x)'],
  'imageAtomicAdd in 2D': ['layout(r32ui) uniform uimage2D t;', 'r.x = imageAtomicAdd(t, p.xy, 1u)'],
  'imageAtomicAdd in 3D': ['layout(r32ui) uniform uimage3D t;', 'r.x = imageAtomicAdd(t, p.xyz, 1u)'],
  'load and store of rg32f': ['layout(rg32f) uniform image2D t;', 'imageStore(t, p.xy, imageLoad(t, p.zw))'],
  'texelFetch of samplerBuffer': ['uniform samplerBuffer t;', 'r = texelFetch(t, p.x)'],
  'imageLoad of imageBuffer': ['layout(rgba32f) uniform imageBuffer t;', 'r = imageLoad(t, p.x)'],
  'textureLod of usamplerCube': ['uniform usamplerCube t;', 'r = textureLod(t, v.xyz, 0.0)'],
  'one cull distance': ['', 'r = v', 'gl_CullDistance[0] = a.x'],
};

const HEADER = `#version 450
#extension GL_EXT_shader_atomic_float : enable
#extension GL_EXT_shader_atomic_float2 : enable
`;

/** Arithmetic, accesses to buffers and images, and branches. */
function count(sources: { vertex?: string; fragment: string }, target: Target): number {
  const diagnostics = new Diagnostics();
  const modules = Object.entries(sources).map(([stage, text]) =>
    glslToIr([{ name: stage, text }], { stage: stage as 'vertex' }, diagnostics),
  );
  legalize(modules, createContext({}, target, diagnostics));
  let total = 0;
  for (const module of modules) {
    walkModule(module, (inst) => {
      const { op, args } = inst;
      const usesBuffer = op !== Op.access && args[0]?.type.kind === 'pointer' && args[0].space === 'storage';
      const usesImage = (isImageOperation(op) && op !== Op.texelPointer && op !== Op.combine) || isAtomic(op);
      if (isArithmetic(inst) || usesBuffer || usesImage || op === Op.if) total++;
    });
  }
  return total;
}

console.log('statement\tWebGPU\tWebGL 2');
for (const [name, [declarations, statement, inVertex]] of Object.entries(CASES)) {
  const vertex = `${HEADER}in vec4 a; out vec4 v; out float gl_CullDistance[1]; void main() { gl_Position = v = a; ${inVertex}; }`;
  const fragment = `${HEADER}${declarations} flat in ivec4 p; in vec4 v; out vec4 r; void main() { ${statement}; }`;
  const sources = { ...(inVertex && { vertex }), fragment };
  const added = (target: Target): number => count(sources, target) - count(sources, spirvTarget({}));
  console.log([name, added(WGSL_TARGET), /Buffer/.test(declarations) ? added(glslEsTarget({})) : ''].join('\t'));
}
const fetch = (version: string): { fragment: string } => ({
  fragment: `#version ${version} es
    precision highp float; uniform sampler2D t; flat in ivec2 p; out vec4 r; void main() { r = texelFetch(t, p, 0); }`,
});
console.log(`texelFetch in GLSL ES 3.00\t${count(fetch('300'), WGSL_TARGET) - count(fetch('310'), WGSL_TARGET)}`);
