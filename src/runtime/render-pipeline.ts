/** Joins a program with the fixed-function state that WebGPU compiles into a pipeline. */
import type { ProgramStage, Stages } from './stages.js';

/** A `GPURenderPipelineDescriptor` without the shaders, and with `buffers` and `targets` moved to the top level. */
export interface RenderState extends Omit<GPURenderPipelineDescriptor, 'layout' | 'vertex' | 'fragment'> {
  buffers?: GPUVertexState['buffers'];
  targets?: GPUFragmentState['targets'];
}

const OTHER_FACE = { none: 'none', front: 'back', back: 'front' } as const;

/** Swaps the cull mode and the stencil faces. Swapping `frontFace` would invert `gl_FrontFacing` a second time. */
function swapFaces({ primitive, depthStencil, ...rest }: RenderState): RenderState {
  const { cullMode } = primitive ?? {};
  return {
    ...rest,
    primitive: { ...primitive, cullMode: cullMode && (OTHER_FACE[cullMode] ?? cullMode) },
    depthStencil: depthStencil && {
      ...depthStencil,
      stencilFront: depthStencil.stencilBack,
      stencilBack: depthStencil.stencilFront,
    },
  };
}

function programmable({ module, entryPoint, constants }: ProgramStage): GPUProgrammableStage {
  return { module, entryPoint, constants };
}

export function describeRenderPipeline(
  { vertex, fragment }: Stages,
  layout: GPUPipelineLayout,
  label: string,
  given: RenderState,
): GPURenderPipelineDescriptor {
  if (!vertex) throw new TypeError('a render pipeline needs a program with a vertex shader');
  const { buffers = [], targets = [], ...state } = vertex.reflection.webgpu?.swapsFaces ? swapFaces(given) : given;
  const written = new Set(fragment?.reflection.outputs.map(({ location }) => location));
  // WebGPU refuses a target that has no output, unless it is masked.
  const masked = Array.from(targets, (target, i) => (target && !written.has(i) ? { ...target, writeMask: 0 } : target));
  return {
    label,
    ...state,
    layout,
    vertex: { ...programmable(vertex), buffers },
    ...(fragment && { fragment: { ...programmable(fragment), targets: masked } }),
  };
}
