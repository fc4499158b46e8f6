/** Joins a program with the fixed-function state that WebGPU compiles into a pipeline. */
import type { Reflection } from '../reflect/reflection.js';

/** A `GPURenderPipelineDescriptor` without the shaders, and with `buffers` and `targets` moved to the top level. */
export interface RenderState extends Omit<GPURenderPipelineDescriptor, 'layout' | 'vertex' | 'fragment'> {
  buffers?: GPUVertexState['buffers'];
  targets?: GPUFragmentState['targets'];
}

interface Stage {
  readonly module: GPUShaderModule;
  readonly reflection: Reflection;
}

interface Shaders {
  readonly vertex?: Stage;
  readonly fragment?: Stage;
  readonly layout: GPUPipelineLayout;
  readonly label: string;
  /** Whether the picture is drawn upside down, so that WebGPU's front faces are OpenGL's back faces. */
  readonly mirrored: boolean;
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

export function describeRenderPipeline(shaders: Shaders, given: RenderState): GPURenderPipelineDescriptor {
  const { vertex, fragment, layout, label, mirrored } = shaders;
  if (!vertex) throw new TypeError('a render pipeline needs a program with a vertex shader');
  const { buffers = [], targets = [], ...state } = mirrored ? swapFaces(given) : given;
  const written = new Set(fragment?.reflection.outputs.map(({ location }) => location));
  // WebGPU refuses a target that has no output, unless it is masked.
  const masked = Array.from(targets, (target, i) => (target && !written.has(i) ? { ...target, writeMask: 0 } : target));
  return {
    label,
    ...state,
    layout,
    vertex: { module: vertex.module, buffers },
    ...(fragment && { fragment: { module: fragment.module, targets: masked } }),
  };
}
