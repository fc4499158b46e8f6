/** What OpenGL and Vulkan fix differently around a shader. A front end states it, so that no pass asks for the language. */

export const DEPTH_RANGES = ['zero-to-one', 'minus-one-to-one'] as const;

export type DepthRange = (typeof DEPTH_RANGES)[number];

export interface Conventions {
  /** The corner of the window that rows count from. It also decides which triangles face the front. */
  readonly origin: 'lower-left' | 'upper-left';
  /** What z / w of `position` spans, from the near plane to the far one. */
  readonly depthRange: DepthRange;
  /** The vertex of a primitive that its flat varyings come from. */
  readonly provokingVertex: 'first' | 'last';
}

/** OpenGL ES and WebGL count as OpenGL. */
export type Api = 'opengl' | 'vulkan';

export const CONVENTIONS: Readonly<Record<Api, Conventions>> = {
  opengl: { origin: 'lower-left', depthRange: 'minus-one-to-one', provokingVertex: 'last' },
  vulkan: { origin: 'upper-left', depthRange: 'zero-to-one', provokingVertex: 'first' },
};

/** What tells the API that a source was written for. Each overrules those before it. */
export enum Evidence {
  /** Nothing does. The source is taken for Vulkan's. */
  none,
  /** What is usual in OpenGL, but can be compiled for Vulkan: a version before 4.50, or a varying with no location. */
  openGlHabit,
  /** A form that only Vulkan has, such as `set = 0`. */
  vulkanForm,
  /** A form that only OpenGL has, such as a uniform outside a block. */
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

/** What a form that only one API has says of a source. */
export const ONLY_IN: Readonly<Record<Api, ApiChoice>> = {
  vulkan: { api: 'vulkan', evidence: Evidence.vulkanForm },
  opengl: { api: 'opengl', evidence: Evidence.openGlForm },
};

/** On equal evidence the first choice stays. */
export function betterChoice(first: ApiChoice, second: ApiChoice | undefined): ApiChoice {
  return second && second.evidence > first.evidence ? second : first;
}

/** The choice that the option `dialect` makes. */
export function choiceOfDialect(dialect: Api | 'es' | undefined): ApiChoice | undefined {
  return dialect && { api: dialect === 'vulkan' ? 'vulkan' : 'opengl', evidence: Evidence.option };
}
