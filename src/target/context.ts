import type { Capabilities } from '../features/capabilities.js';
import type { ResourceKind } from '../interface/resources.js';
import type { DepthRange } from '../ir/conventions.js';
import type { Module } from '../ir/module.js';
import type { Declaration } from '../ir/nodes.js';
import type { Diagnostics } from '../source/diagnostics.js';
import type { Target } from '../targets/target.js';

/** State that OpenGL keeps outside its shaders, and that newer APIs need compiled into them. */
export interface OpenGlState {
  /**
   * OpenGL counts a framebuffer's rows from the bottom, and WebGPU from the top.
   *
   * - `position` draws upside down, so that a texture drawn to holds its rows in OpenGL's order. `gl_FrontFacing`
   *   follows; the pipeline's `cullMode` must be swapped.
   * - `fragCoord` draws upright, as a canvas needs, and turns `gl_FragCoord` and `dFdy` over instead. The height of
   *   the framebuffer goes in the uniform `gl_FramebufferHeight`.
   */
  readonly flipY?: 'position' | 'fragCoord';
  /**
   * The depths that the source's positions span, which are mapped to the target's. By default they are those of the
   * source's API: `minus-one-to-one` for WebGL and OpenGL, and `zero-to-one` for Vulkan.
   */
  readonly depthRange?: DepthRange;
  /** How many of the planes in the uniform `gl_ClipPlane` clip `gl_ClipVertex`, or else `gl_Position`. At most 8. */
  readonly clipPlanes?: number;
  /** Back faces take `gl_BackColor` and `gl_BackSecondaryColor`. */
  readonly twoSidedColor?: boolean;
  /** How many colour attachments `gl_FragColor` is written to; 1 by default. */
  readonly drawBuffers?: number;
  /** Draws may have a first instance other than 0. `gl_InstanceID` then needs it in the uniform `gl_BaseInstance`. */
  readonly baseInstance?: boolean;
}

export type UniformValue = number | bigint | boolean | ArrayLike<number | bigint | boolean>;

export interface BoundResource {
  readonly kind: ResourceKind;
  readonly declaredBinding?: number;
}

/** The interface of a vertex shader that is compiled alone. */
export interface VertexStage {
  /** Its varyings, before they are given locations. */
  readonly outputs: readonly Declaration[];
  /** The resources that its code uses, by `bindingKey`. */
  readonly resources: ReadonlyMap<string, BoundResource>;
}

/** What every pass may consult. */
export interface Context extends OpenGlState {
  readonly target: Target;
  readonly capabilities: Readonly<Capabilities>;
  /** The target as messages name it, such as `WGSL`. Nothing may be decided by it. */
  readonly targetName: string;
  readonly diagnostics: Diagnostics;
  readonly optimize: boolean;
  readonly inline: 'auto' | 'all';
  readonly exactFloat: boolean;
  readonly uniforms?: Readonly<Record<string, UniformValue>>;
  readonly scalarize?: boolean;
  /** By how many operations unrolling may make a loop grow. Where a driver comes after, it does best to decide that. */
  readonly unrollGrowth?: number;
  /** Likewise, by how many the copies of a function may make the code grow, even those of a lowering's routine. */
  readonly inlineGrowth?: number;
  /** The output is for no one to read, and is to be short. */
  readonly minify?: boolean;
  /** The front ends have applied it. */
  readonly specialization?: object;
  /** Loops stay even if they have no effect, for an engine that reports those that do not end. */
  readonly keepLoops?: boolean;
  /** The modules are a whole program, even if there is one, and GLSL's rules for linking apply. Several always are. */
  readonly program?: boolean;
  /** The stages before and after these modules, if there are any, are compiled apart from them. */
  readonly apart?: boolean;
  /** For a fragment shader that is compiled apart: the vertex shader that it is known to follow. */
  readonly vertexStage?: () => VertexStage | undefined;
  /** For a back end: the stages that were linked, if there are several. */
  readonly linked?: readonly Module[];
  /** Whose rules the linker enforces. Left out, what either Vulkan or OpenGL links will do. */
  readonly dialect?: 'vulkan' | 'opengl' | 'es';
  /** Called after each pass. Tests validate here, and the benchmark takes its times. */
  readonly afterPass?: (name: string, module: Module) => void;
  /** Called with the text of each algebraic rule that fires, for `--stats`. */
  readonly onRule?: (text: string) => void;
}
