/** The options that describe OpenGL's fixed-function state. */

import type { DepthRange } from '../ir/conventions.js';

/** State that OpenGL keeps outside its shaders, and that newer APIs need compiled into them. */
export interface OpenGlState {
  /**
   * OpenGL counts a framebuffer's rows from the bottom, and WebGPU from the top.
   *
   * - `position` draws upside down, so that a texture drawn to holds its rows in OpenGL's order. `gl_FrontFacing`
   *   follows; the pipeline's `cullMode` must be swapped.
   * - `fragCoord` draws upright, as a canvas needs, and turns `gl_FragCoord` and `dFdy` over instead. The height of
   *   the framebuffer goes in the uniform `gl_FramebufferHeight`.
   *
   * For WGSL on WebGL and Vulkan the default is `position`, which keeps the rows in WebGPU's order. Otherwise the
   * default is `false`, which flips nothing.
   */
  readonly flipY?: 'position' | 'fragCoord' | false;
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
