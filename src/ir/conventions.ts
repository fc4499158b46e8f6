/**
 * The coordinate and rasterization conventions in which OpenGL, Vulkan and WebGPU differ. A front end records them on
 * the module, so that no pass has to ask for the source language.
 */

export const DEPTH_RANGES = ['zero-to-one', 'minus-one-to-one'] as const;

export type DepthRange = (typeof DEPTH_RANGES)[number];

export interface Conventions {
  /** The corner of the window that rows count from. It also decides which triangles face the front. */
  readonly origin: 'lower-left' | 'upper-left';
  /** The range of z / w in `position`, from the near plane to the far plane. */
  readonly depthRange: DepthRange;
  /** The vertex of a primitive that its flat varyings come from. */
  readonly provokingVertex: 'first' | 'last';
  /** The first row in memory is at y = +1 in clip space. Otherwise it is at -1, whichever corner that is called. */
  readonly rowsAgainstY?: boolean;
  /** A point covers one pixel, and the shader cannot say otherwise. */
  readonly unitPoints?: boolean;
  /** Any draw may have a base vertex and a base instance, which the shader only sees in its indices. */
  readonly hiddenBases?: boolean;
}

/** OpenGL ES and WebGL count as OpenGL. */
export type Api = 'opengl' | 'vulkan';

export const CONVENTIONS: Readonly<Record<Api | 'webgpu', Conventions>> = {
  opengl: { origin: 'lower-left', depthRange: 'minus-one-to-one', provokingVertex: 'last' },
  vulkan: { origin: 'upper-left', depthRange: 'zero-to-one', provokingVertex: 'first' },
  webgpu: {
    origin: 'upper-left',
    depthRange: 'zero-to-one',
    provokingVertex: 'first',
    rowsAgainstY: true,
    unitPoints: true,
    hiddenBases: true,
  },
};

/** The kinds of evidence for the API that a source was written for, from the weakest to the strongest. */
export enum Evidence {
  /** There is no evidence, and Vulkan is assumed. */
  none,
  /**
   * A feature that is usual in OpenGL but also compiles for Vulkan: a version before 4.50, or a varying with no
   * location.
   */
  openGlHabit,
  /** Syntax that only Vulkan has, such as `set = 0`. */
  vulkanForm,
  /** Syntax that only OpenGL has, such as a uniform outside a block. */
  openGlForm,
  /** The caller has named the API. */
  option,
}

export interface ApiChoice {
  readonly api: Api;
  readonly evidence: Evidence;
}

export const NO_HINT: ApiChoice = { api: 'vulkan', evidence: Evidence.none };
export const OPENGL_HABIT: ApiChoice = { api: 'opengl', evidence: Evidence.openGlHabit };

/** For each API, the choice that follows from syntax that only that API has. */
export const ONLY_IN: Readonly<Record<Api, ApiChoice>> = {
  vulkan: { api: 'vulkan', evidence: Evidence.vulkanForm },
  opengl: { api: 'opengl', evidence: Evidence.openGlForm },
};

/** Returns the choice with the stronger evidence, or `first` on a tie. */
export function betterChoice(first: ApiChoice, second: ApiChoice | undefined): ApiChoice {
  return second && second.evidence > first.evidence ? second : first;
}

/** The choice that the option `dialect` makes. */
export function choiceOfDialect(dialect: Api | 'es' | undefined): ApiChoice | undefined {
  return dialect && { api: dialect === 'vulkan' ? 'vulkan' : 'opengl', evidence: Evidence.option };
}
