/** `tepui/cpu`: runs shaders with no GPU. */

export type { Bindings } from './bindings.js';
export type { Picture, RenderOptions } from './render.js';
export { type LoadOptions, loadShader, type Shader } from './shader.js';
export { ShaderError } from './shader-error.js';
export {
  loadShadertoy,
  type Shadertoy,
  type ShadertoyFrame,
  type ShadertoyOptions,
  type ShadertoyTraceOptions,
} from './shadertoy/player.js';
export type { Channel, ShadertoyPass, ShadertoyProject } from './shadertoy/project.js';
export type { Trace, TracedInvocation, TraceEntry } from './trace/entries.js';
export type { TraceOptions } from './trace/options.js';
