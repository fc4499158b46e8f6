/** The options of the public functions, and what they mean to the front end and the passes. */

import { CAPABILITY_NAMES, type Capabilities, type Capability } from '../features/capabilities.js';
import type { Dialect, GlslOptions, GlslSource, IncludeResolver } from '../front/glsl/language/options.js';
import { type ApiChoice, DEPTH_RANGES } from '../ir/conventions.js';
import { STAGES, type Stage } from '../ir/interface.js';
import type { Module } from '../ir/public.js';
import type { UniformValue } from '../opt/inline-uniforms.js';
import type { Rule } from '../opt/rules/rule.js';
import { Forest } from '../opt/rules/tree.js';
import { Diagnostics } from '../source/diagnostics.js';
import type { Origins } from '../source/files.js';
import type { OpenGlState } from '../targets/opengl-state.js';
import { SPIRV_VERSIONS, type SpirvOptions, VULKAN_VERSIONS } from '../targets/spirv/options.js';
import type { Context, Target, UserPass, UserTarget } from '../targets/target.js';
import type { WebGpuOptions } from '../targets/webgpu-options.js';
import {
  allOr,
  BOOLEAN,
  COUNT,
  checkChoice,
  choiceOrMadeBy,
  FUNCTION,
  listMadeBy,
  OptionError,
  type OptionTable,
  RECORD,
  recordOf,
  STRING,
} from './option-checks.js';

export { OptionError };

export const TARGETS = ['wgsl', 'glsl-es', 'spirv', 'ir'] as const;
export const LANGUAGES = ['glsl', 'wgsl', 'ir'] as const;
export const DIALECTS = ['vulkan', 'opengl', 'es'] as const;
export const INLINE_MODES = ['auto', 'all'] as const;
export const COMMENT_MODES = ['all', 'licences', 'none'] as const;
export const FLIPS = ['position', 'fragCoord'] as const;

export type TargetName = (typeof TARGETS)[number];
/** A built-in target by its name, or one that `defineTarget` has made. */
export type AnyTarget = TargetName | UserTarget;
export type Language = (typeof LANGUAGES)[number];

export interface CompileOptions<T extends AnyTarget = AnyTarget> extends OpenGlState, SpirvOptions, WebGpuOptions {
  /** The output language, `wgsl` by default. `ir` is a debugging view. `defineTarget` makes others. */
  target?: T;
  /** The language of a text. Left out, it goes by the extension of `fileName`, and else by the text. */
  language?: Language;
  /** The shader's stage. GLSL requires it, whereas WGSL and SPIR-V state their own. */
  stage?: Stage;
  /** The name of the source in diagnostics. `include` receives it as the name of the including file. */
  fileName?: string;
  /**
   * The API whose rules are enforced. By default `#version` selects ES, and other shaders may use the syntax of either
   * Vulkan or OpenGL.
   */
  dialect?: Dialect;
  /** Macros, as if by `#define`. */
  defines?: Record<string, string | number | boolean>;
  include?: IncludeResolver;
  /**
   * The entry point to compile, for a module that has several. Left out, WGSL to WGSL keeps them all. In GLSL it is
   * always `main`.
   */
  entryPoint?: string;
  /**
   * Compiles these functions as a library, with no entry point. `all` is every function but the entry points. GLSL then
   * needs no `main`, and no `stage`.
   */
  exports?: 'all' | readonly string[];
  /** Values for specialization constants and WGSL's overrides, by id or name. The others stay overridable. */
  specialization?: Record<string, number | bigint | boolean>;
  /**
   * Uniform values to compile in as constants, by names such as `mode` or `Material.light.tint`. A value lists its
   * scalars in order. The uniforms stay in the interface, but the values that the application sets are ignored.
   */
  uniforms?: Readonly<Record<string, UniformValue>>;
  /** Splits operations on vectors into operations on their components. */
  scalarize?: boolean;
  /** Whether to run the optimizer. The default is `true`. */
  optimize?: boolean;
  /** `auto`, the default, inlines the functions that are tiny, or called once and not large. */
  inline?: (typeof INLINE_MODES)[number];
  /** Forbids every rewrite that could change a floating-point result. The GPU's driver may still make such rewrites. */
  exactFloat?: boolean;
  /** The capabilities of the target that the device lacks, each set to `false`. */
  capabilities?: Partial<Capabilities>;
  /** Features to lower even where the target has them. */
  lower?: 'all' | readonly Capability[];
  /** Makes WGSL and GLSL output as short as possible. The names in the shader's interface are kept. */
  minify?: boolean;
  /**
   * The comments that WGSL and GLSL output keeps. The default is `all` for output that is neither optimized nor minified,
   * and otherwise `licences`. Minified output has licences at most.
   */
  comments?: (typeof COMMENT_MODES)[number];
  /** Adds a source map to WGSL and GLSL output, as `map`. */
  sourceMap?: boolean;
  /** Passes of your own, from `definePass` in `tepui/ir`. Those at the same point run in this order. */
  passes?: readonly UserPass[];
  /** Algebraic rules of your own, from `rule` in `tepui/ir`. They take precedence over the built-in rules. */
  rules?: readonly UserRule[];
  /** @internal */
  defaultVersion?: GlslOptions['defaultVersion'];
  /** @internal For a fragment shader, finds the vertex shader that a build pairs it with. */
  vertexShader?: () => VertexShader | undefined;
  /** @internal For WGSL that was linked from WESL, the files that diagnostics and source maps should point into. */
  origins?: Origins;
  /** @internal With `exports: 'all'`, leaves out the functions of included files. */
  ownExports?: boolean;
  /** @internal */
  lexedTexts?: GlslOptions['lexedTexts'];
  /** @internal */
  mayLackConstant?: Context['mayLackConstant'];
  /** @internal */
  apiChoice?: ApiChoice;
  /** @internal */
  afterPass?: Context['afterPass'];
  /** @internal */
  onRule?: Context['onRule'];
}

/** A rule that `rule` or `inexact` has made. */
export interface UserRule {
  readonly pattern: string;
  readonly replacement: string;
  /** @internal */
  readonly descriptor: Rule;
}

export interface VertexShader {
  readonly source: GlslSource | { name: string; words: Uint32Array | Uint8Array } | { name: string; module: Module };
  readonly include: IncludeResolver;
}

/** The table that the options of `compile` are checked against. The other public functions derive theirs from it. */
export const COMPILE_OPTIONS: OptionTable<CompileOptions> = {
  target: choiceOrMadeBy('target', TARGETS, 'defineTarget', 'extension'),
  language: LANGUAGES,
  stage: STAGES,
  fileName: STRING,
  dialect: DIALECTS,
  defines: recordOf('string', 'number', 'boolean'),
  include: FUNCTION,
  entryPoint: STRING,
  exports: allOr('function names'),
  specialization: recordOf('number', 'bigint', 'boolean'),
  uniforms: RECORD,
  scalarize: BOOLEAN,
  optimize: BOOLEAN,
  inline: INLINE_MODES,
  exactFloat: BOOLEAN,
  capabilities: recordOf('boolean'),
  lower: allOr('capabilities'),
  minify: BOOLEAN,
  comments: COMMENT_MODES,
  sourceMap: BOOLEAN,
  flipY: [...FLIPS, false],
  depthRange: DEPTH_RANGES,
  clipPlanes: COUNT,
  twoSidedColor: BOOLEAN,
  drawBuffers: COUNT,
  baseInstance: BOOLEAN,
  pointSprites: BOOLEAN,
  compatibility: BOOLEAN,
  vulkan: VULKAN_VERSIONS,
  spirv: SPIRV_VERSIONS,
  debug: [true, false, 'names'],
  preserveBindings: BOOLEAN,
  nanClamp: BOOLEAN,
  passes: listMadeBy('definePass', 'at'),
  rules: listMadeBy('rule', 'pattern'),
  defaultVersion: { ...STRING, internal: true },
  ownExports: { ...BOOLEAN, internal: true },
  apiChoice: { ...RECORD, internal: true },
  bindingBases: { wanted: 'an array', accepts: Array.isArray, internal: true },
  origins: { ...RECORD, internal: true },
  lexedTexts: { wanted: 'a map', accepts: (value) => value instanceof Map, internal: true },
  vertexShader: { ...FUNCTION, internal: true },
  mayLackConstant: { ...FUNCTION, internal: true },
  afterPass: { ...FUNCTION, internal: true },
  onRule: { ...FUNCTION, internal: true },
};

/** What `lower: 'all'` turns off: the operations and number types that have a lowering into others. */
export const LOWERED_OPERATIONS: readonly Capability[] = [
  'flooredMod',
  'floatClassTests',
  'scalarGeometry',
  'inverse',
  'outerProduct',
  'bitfieldExtract',
  'bitfieldInsert',
  'bitReverse',
  'bitCount',
  'findLsb',
  'findMsb',
  'carry',
  'borrow',
  'mulHigh',
  'integerDivision',
  'signedRemainder',
  'frexp',
  'ldexp',
  'fma',
  'pack4x8',
  'quantizeToF16',
  'halfDerivatives',
  'allSubgroupOperations',
  'int8',
  'int16',
  'int64',
  'float16',
  'float64',
  'storage8',
  'storage16',
];

function restricted(target: Target, options: CompileOptions): Capabilities {
  const lowered = options.lower === 'all' ? LOWERED_OPERATIONS : (options.lower ?? []);
  const capabilities = { ...target.features, ...options.capabilities };
  for (const name of [...Object.keys(options.capabilities ?? {}), ...lowered])
    checkChoice('capability', name, CAPABILITY_NAMES);
  for (const name of lowered) capabilities[name] = false;
  const claimed = CAPABILITY_NAMES.find((name) => capabilities[name] && !target.features[name]);
  if (claimed)
    throw new OptionError(`${target.name} has no way to say ${claimed}, so that capability cannot be turned on`);
  return capabilities;
}

/** The options that passes read. None is optional here, so that `createContext` cannot forget to copy one. */
type PassOptions = { [Name in keyof Context & keyof CompileOptions]: Context[Name] };

/** Resolves the options for a target. The public functions have already checked them with `checkOptions`. */
export function createContext(options: CompileOptions, target: Target, diagnostics = new Diagnostics()): Context {
  return {
    capabilities: options.lower || options.capabilities ? restricted(target, options) : target.features,
    costs: target.costs,
    targetName: target.name,
    target,
    diagnostics,
    optimize: options.optimize ?? true,
    inline: options.inline ?? 'auto',
    exactFloat: options.exactFloat ?? false,
    entryPoint: options.entryPoint,
    exports: options.exports,
    ownExports: options.ownExports,
    dialect: options.dialect,
    specialization: options.specialization,
    mayLackConstant: options.mayLackConstant,
    uniforms: options.uniforms,
    scalarize: options.scalarize,
    minify: options.minify,
    flipY: options.flipY,
    depthRange: options.depthRange,
    clipPlanes: options.clipPlanes,
    twoSidedColor: options.twoSidedColor,
    drawBuffers: options.drawBuffers,
    baseInstance: options.baseInstance,
    pointSprites: options.pointSprites,
    compatibility: options.compatibility,
    passes: options.passes,
    userRules: options.rules?.length ? new Forest(options.rules.map(({ descriptor }) => descriptor)) : undefined,
    afterPass: options.afterPass,
    onRule: options.onRule,
  } satisfies Context & PassOptions;
}

/** The version of a library that has no stage and no `#version`. It has every built-in and needs no precisions. */
export function libraryVersion({ dialect }: CompileOptions): string | undefined {
  return dialect === 'es' ? undefined : '460 compatibility';
}

export function glslOptions(options: CompileOptions): Omit<GlslOptions, 'stage' | 'extensions'> {
  const { dialect, defines, include, lexedTexts, specialization, apiChoice, entryPoint, exports, stage } = options;
  const defaultVersion = options.defaultVersion ?? (exports && !stage ? libraryVersion(options) : undefined);
  if (entryPoint !== undefined && entryPoint !== 'main') {
    throw new OptionError(
      `the entry point of GLSL is main; to use another function, define the macro ${entryPoint} as main`,
    );
  }
  return { dialect, defines, include, lexedTexts, specialization, defaultVersion, apiChoice, exports };
}
