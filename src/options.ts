/** The options of the public functions, and what they mean to the front end and the passes. */

import type { SpirvOptions } from './back/spirv/index.js';
import type { Dialect, GlslOptions, IncludeResolver } from './front/glsl/options.js';
import { STAGES, type Stage } from './ir/interface.js';
import { Diagnostics } from './source/diagnostics.js';
import type { Capabilities, Capability } from './target/capabilities.js';
import type { Context, OpenGlState, Pass } from './target/context.js';
import { CAPABILITY_NAMES, VULKAN_VERSIONS } from './target/profiles.js';

export const TARGETS = ['wgsl', 'glsl-es', 'spirv', 'ir'] as const;
export const DIALECTS = ['vulkan', 'opengl', 'es'] as const;
export const INLINE_MODES = ['auto', 'all'] as const;
export const FLIPS = ['position', 'fragCoord'] as const;
export const DEPTH_RANGES = ['zero-to-one', 'minus-one-to-one'] as const;

export type Target = (typeof TARGETS)[number];

export interface CompileOptions<T extends Target = Target> extends OpenGlState, SpirvOptions {
  /** `wgsl` by default. `ir` is a debugging view of the optimized shader. */
  target?: T;
  /** Required for GLSL. */
  stage?: Stage;
  /** What diagnostics call the source, and what `include` is told it is included from. */
  fileName?: string;
  /** Whose rules to enforce. Left out, ES goes by `#version`, and otherwise the forms of Vulkan and of OpenGL both pass. */
  dialect?: Dialect;
  /** Macros, as if by `#define`. */
  defines?: Record<string, string | number | boolean>;
  include?: IncludeResolver;
  /** GLSL's entry point is always `main`. */
  entryPoint?: string;
  /** Values for specialization constants, by id or name. Those left out stay open. */
  specialization?: Record<string, number | bigint | boolean>;
  /**
   * Uniforms that are fixed to values, by names such as `mode` or `Material.light.tint`. A value lists its scalars in
   * order. The uniforms keep their places in the interface, and what the application puts there is ignored.
   */
  uniforms?: Context['uniforms'];
  /** Operations on vectors become operations on their lanes. */
  scalarize?: boolean;
  /** `true` by default. */
  optimize?: boolean;
  /** `auto`, the default, inlines the functions that are tiny or called once. */
  inline?: (typeof INLINE_MODES)[number];
  /** Forbids the rewrites that could change a floating-point result in the least. */
  exactFloat?: boolean;
  /** What the device at hand lacks of the target's profile, as `false`. */
  capabilities?: Partial<Capabilities>;
  /** Features to lower even where the target has them. */
  lower?: 'all' | readonly Capability[];
  /** WGSL and GLSL come out as short as they can be. Names of the interface stay. */
  minify?: boolean;
  /** WGSL and GLSL come with a source map, as `map`. */
  sourceMap?: boolean;
  /** @internal */
  defaultVersion?: GlslOptions['defaultVersion'];
  /** @internal */
  afterPass?: Context['afterPass'];
}

/** A target as the passes see it. */
export interface Profile {
  readonly name: string;
  readonly capabilities: Readonly<Capabilities>;
  /** Capabilities that say how its language is shaped, and that its back end cannot do without. */
  readonly essential?: readonly Capability[];
  /** Lowers what is in `IN_SOFTWARE`. It is handed in so that only the entries that need it bundle it. */
  readonly software?: Pass;
}

const IN_SOFTWARE: readonly Capability[] = ['pack2x16', 'transcendentals', 'imageUnits'];

/** Options that make no sense: a fault of the caller's, where a `CompileError` is one of the shader's. */
export class OptionError extends TypeError {}

const CHOICES = {
  target: TARGETS,
  stage: STAGES,
  dialect: DIALECTS,
  inline: INLINE_MODES,
  flipY: FLIPS,
  depthRange: DEPTH_RANGES,
  vulkan: VULKAN_VERSIONS,
  debug: [true, false, 'names'],
};

type Choice = keyof typeof CHOICES;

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

function checkChoice(option: string, value: unknown, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw new OptionError(`unknown ${option} '${String(value)}': use ${choices.join(', ')}`);
}

function restricted(profile: Profile, options: CompileOptions): Capabilities {
  const lowered = options.lower === 'all' ? LOWERED_OPERATIONS : (options.lower ?? []);
  const capabilities = { ...profile.capabilities, ...options.capabilities };
  for (const name of [...Object.keys(options.capabilities ?? {}), ...lowered])
    checkChoice('capability', name, CAPABILITY_NAMES);
  for (const name of lowered) capabilities[name] = false;
  const claimed = CAPABILITY_NAMES.find((name) => capabilities[name] && !profile.capabilities[name]);
  if (claimed)
    throw new OptionError(`${profile.name} has no way to say ${claimed}, so that capability cannot be turned on`);
  const essential = [...(profile.essential ?? []), ...(profile.software ? [] : IN_SOFTWARE)];
  const missed = essential.find((name) => !capabilities[name]);
  if (missed)
    throw new OptionError(`${profile.name} cannot do without ${missed}, so that capability cannot be turned off`);
  return capabilities;
}

export function createContext(options: CompileOptions, profile: Profile, diagnostics = new Diagnostics()): Context {
  for (const option in options)
    if (Object.hasOwn(CHOICES, option)) checkChoice(option, options[option as Choice], CHOICES[option as Choice]);
  const capabilities = options.lower || options.capabilities ? restricted(profile, options) : profile.capabilities;
  const { optimize = true, inline = 'auto', exactFloat = false } = options;
  const { name: targetName, software } = profile;
  const own: Context = { capabilities, targetName, software, diagnostics, optimize, inline, exactFloat };
  return Object.assign({}, options, own);
}

export function glslOptions(options: CompileOptions): Omit<GlslOptions, 'stage'> {
  const { dialect, defines, include, specialization, defaultVersion, entryPoint } = options;
  if (entryPoint !== undefined && entryPoint !== 'main') {
    throw new OptionError(
      `the entry point of GLSL is main; to use another function, define the macro ${entryPoint} as main`,
    );
  }
  return { dialect, defines, include, specialization, defaultVersion };
}
