import type { Capabilities } from '../features/capabilities.js';
import type { DepthRange } from '../ir/conventions.js';
import type { Module } from '../ir/module.js';
import type { LinkOptions } from '../link/options.js';
import type { InlineUniformsOptions } from '../opt/inline-uniforms.js';
import type { OptimizerOptions } from '../opt/schedule.js';
import type { AfterPass } from '../pass/runner.js';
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

/** What every pass may consult. */
export interface Context extends OpenGlState, OptimizerOptions, InlineUniformsOptions, LinkOptions {
  readonly target: Target;
  readonly capabilities: Readonly<Capabilities>;
  /** The target as messages name it, such as `WGSL`. Nothing may be decided by it. */
  readonly targetName: string;
  readonly diagnostics: Diagnostics;
  /** The output is for no one to read, and is to be short. */
  readonly minify?: boolean;
  /** The front ends have applied it. */
  readonly specialization?: object;
  /** For a back end: the stages that were linked, if there are several. */
  readonly linked?: readonly Module[];
  /** Called after each pass. Tests validate here, and the benchmark takes its times. */
  readonly afterPass?: AfterPass;
}
