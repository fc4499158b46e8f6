/** What a draw writes to: colour attachments, and depth. */
import type { Blend } from '../../interface/blending.js';
import type { ColorOutput } from '../../interface/color-outputs.js';
import type { DepthRange } from '../../ir/conventions.js';
import type { Modes } from '../../ir/interface.js';
import type { Comparison, TexelArray } from '../texture.js';

/** The API whose rules decide the winding of a front face, the provoking vertex and the origin of a point. */
export type Convention = 'opengl' | 'vulkan';

/** Row 0 is where y is -1, which is the bottom in OpenGL and the top in Vulkan. */
export interface Viewport {
  readonly width: number;
  readonly height: number;
  readonly convention: Convention;
  readonly depthRange: DepthRange;
}

export interface DepthBuffer {
  readonly data: Float32Array;
  readonly compare: Comparison;
  /** Whether a fragment that passes the test writes its depth. */
  readonly writes: boolean;
}

export interface Framebuffer extends Viewport {
  /** The colour attachments by location, with four channels for each pixel. */
  readonly colors: readonly (TexelArray | undefined)[];
  readonly depth?: DepthBuffer;
  /** How each attachment is blended, by location. */
  readonly blends?: readonly (Blend | undefined)[];
  readonly blendConstant?: readonly number[];
  /** Whether row 0 comes last in the arrays. */
  readonly isFlipped?: boolean;
  /** Whether each array has the same value in all its pixels, so that an engine need not read them. */
  readonly isBlank?: boolean;
}

/** Returns how an output is blended. Integers never are. */
export function blendOf({ blends }: Framebuffer, { location, type }: ColorOutput): Blend | undefined {
  return type.class === 'float' ? blends?.[location] : undefined;
}

/** Returns the row of the arrays that holds the row `y` of the viewport. */
export function storedRow({ isFlipped, height }: Framebuffer, y: number): number {
  return isFlipped ? height - 1 - y : y;
}

/** Returns the mapping from a framebuffer row to `gl_FragCoord.y`, which is `row * scale + shift`. */
export function fragCoordRows({ convention, height }: Viewport, modes: Modes): [scale: number, shift: number] {
  const centre = modes.pixelCenterInteger ? 0 : 0.5;
  return convention === 'opengl' && !modes.originLowerLeft ? [-1, height - 1 + centre] : [1, centre];
}
