/** The flags that build scripts pass to glslc, and their translation to tepui's own. */
import { type Command, Option } from 'commander';
import { type CompileOptions, LANGUAGES, type Language, OptionError } from '../driver/options.js';
import type { ResourceKind } from '../interface/resources.js';
import { choiceOfDialect } from '../ir/conventions.js';
import type { Stage } from '../ir/interface.js';
import { GLSLANG_EXTENSIONS } from '../node/stages.js';
import { SPIRV_VERSIONS, VULKAN_VERSIONS } from '../targets/spirv/options.js';
import type { BindingBase } from '../targets/spirv/passes/shift-bindings.js';
import { oneDashOption, refuse, storedAs, wholeNumber } from './arguments.js';
import type { CompileFlags } from './compile-flags.js';

export interface GlslcFlags {
  /** Whether the command line named no command, as a call of glslc does not. */
  asGlslc?: boolean;
  c?: boolean;
  S?: boolean;
  /** glslc's name for `--language`. */
  x?: Language;
  /** glslangValidator's flag for Vulkan's SPIR-V. */
  V?: boolean;
  targetEnv?: string;
  targetSpv?: string;
  /** The version from `-std`, as it would be written after `#version`. */
  std?: string;
  mfmt?: 'bin' | 'c' | 'num';
  w?: boolean;
  Werror?: boolean;
  fautoBindUniforms?: boolean;
  fautoMapLocations?: boolean;
  fentryPoint?: string;
  finvertY?: boolean;
}

/** The stages, by their names in `-fshader-stage` and `#pragma shader_stage`. */
export const GLSLC_STAGES = new Map<string, Stage>([
  ['vertex', 'vertex'],
  ['fragment', 'fragment'],
  ['tesscontrol', 'tess_control'],
  ['tesseval', 'tess_evaluation'],
  ['geometry', 'geometry'],
  ['compute', 'compute'],
  ['raygen', 'ray_generation'],
  ['closest', 'closest_hit'],
  ['anyhit', 'any_hit'],
  ['miss', 'miss'],
  ['intersect', 'intersection'],
  ['callable', 'callable'],
  ...GLSLANG_EXTENSIONS,
]);

const ENVIRONMENTS = ['vulkan', ...VULKAN_VERSIONS.map((version) => `vulkan${version}`), 'opengl', 'opengl4.5'];

/** The kinds of resource by their names in `-fubo-binding-base` and the like. Only HLSL has resources for `uav`. */
const BINDING_RANGES: Record<string, ResourceKind | undefined> = {
  ubo: 'uniform-block',
  cbuffer: 'uniform-block',
  ssbo: 'storage-block',
  texture: 'texture',
  sampler: 'sampler',
  image: 'storage-texture',
  uav: undefined,
};

/** The stages in which `-finvert-y` negates the position. That of WGSL or SPIR-V is not known before it is read. */
const INVERTED_STAGES: readonly (Stage | undefined)[] = ['vertex', 'tess_evaluation', 'geometry', undefined];

/** `separateValues` has joined the optional stage and the number into one argument. */
function bindingBaseOption(name: string, kind: ResourceKind | undefined): Option {
  const parse = (text: string, earlier: BindingBase[] = []): BindingBase[] => {
    const [, stageName, number] = /^(?:(\S+) )?(.*)$/s.exec(text) as (string | undefined)[];
    const stage =
      stageName === undefined ? undefined : (GLSLC_STAGES.get(stageName) ?? refuse(`'${stageName}' is no stage.`));
    const base = wholeNumber(0, 2 ** 32 - 1)(number ?? '');
    return kind ? [...earlier, { kind, stage, base }] : earlier;
  };
  const others = Object.keys(BINDING_RANGES).slice(1).join(', ');
  const option = oneDashOption(
    `-f${name}-binding-base <n>`,
    `add n, or 'STAGE n', to bindings; likewise for ${others}`,
  );
  return storedAs('bindingBases', option.argParser(parse).hideHelp(name !== 'ubo'));
}

function versionOf(text: string): string {
  const [, number, profile] = /^(\d+)(es|core|compatibility|)$/.exec(text) ?? refuse('Write it as 450core or 310es.');
  return `${number} ${profile}`.trim();
}

export function addGlslcFlags(command: Command): Command {
  const spirvVersions = SPIRV_VERSIONS.map((version) => `spv${version}`);
  command
    .optionsGroup("glslc's options:")
    .addOption(
      oneDashOption('-fshader-stage=<stage>', 'the stage of the files after it').choices([...GLSLC_STAGES.keys()]),
    )
    .addOption(new Option('--target-env <api>', 'whose rules and which SPIR-V').choices(ENVIRONMENTS))
    .addOption(new Option('--target-spv <version>', 'the version of SPIR-V').choices(spirvVersions))
    .addOption(oneDashOption('-std=<version>', 'in place of #version, such as 450core').argParser(versionOf))
    .addOption(oneDashOption('-fauto-bind-uniforms', 'let bindings be left out under --target-env'))
    .addOption(oneDashOption('-fauto-map-locations', 'let locations be left out under --target-env'))
    .addOption(oneDashOption('-fentry-point=<name>', 'the entry point of WGSL or SPIR-V; in GLSL it stays main'))
    .addOption(oneDashOption('-finvert-y', 'negate the y of gl_Position'))
    .addOption(storedAs('nanClamp', oneDashOption('-fnan-clamp', 'make min, max and clamp prefer a number to a NaN')))
    .addOption(storedAs('preserveBindings', oneDashOption('-fpreserve-bindings', 'keep unused resources under -O')))
    .addOption(new Option('-x <language>').choices(LANGUAGES).hideHelp())
    .option('-w', 'print no warnings')
    .addOption(oneDashOption('-Werror', 'take warnings for errors'));
  for (const [name, kind] of Object.entries(BINDING_RANGES)) command.addOption(bindingBaseOption(name, kind));
  return command;
}

export interface Input {
  path: string;
  stage?: Stage;
}

/**
 * Lists the input files with their stages. `-fshader-stage` applies to the files after it, and Commander does not keep
 * the order of files and flags, so the arguments are scanned again.
 */
export function inputsOf(command: Command, args: readonly string[]): Input[] {
  const takesValue = new Set(
    command.options.flatMap(({ required, optional, short, long }) => (required || optional ? [short, long] : [])),
  );
  const inputs: Input[] = [];
  let { stage } = command.opts<CompileFlags>();
  let onlyFiles = false;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    if (onlyFiles || !/^-./.test(arg)) inputs.push({ path: arg, stage });
    else if (arg === '-fshader-stage') stage = GLSLC_STAGES.get(args[++i]);
    else if (takesValue.has(arg)) i++;
    else if (arg === '--') onlyFiles = true;
    // Commander would take `-MMD` for `-M -MD`.
    else if (arg[1] !== '-' && !takesValue.has(arg.slice(0, 2)) && !command.options.some(({ short }) => short === arg))
      throw new OptionError(`unknown option '${arg}'`);
  }
  return inputs;
}

/** Whether the call is one that was written for glslc. */
export function speaksGlslc({ asGlslc, c, S, V, targetEnv, targetSpv, mfmt }: GlslcFlags): boolean {
  return Boolean(asGlslc || c || S || V || targetEnv || targetSpv || mfmt);
}

/** Applies glslc's defaults, where they differ from tepui's, to a call that was written for glslc. */
export function withGlslcDefaults<Flags extends CompileFlags & GlslcFlags>(flags: Flags, isForSpirv: boolean): Flags {
  if (!speaksGlslc(flags)) return flags;
  const { targetEnv = 'vulkan', targetSpv } = flags;
  const api = targetEnv.startsWith('opengl') ? 'opengl' : 'vulkan';
  if (api === 'opengl' && isForSpirv)
    throw new OptionError('tepui writes SPIR-V for Vulkan only: leave out --target-env to take OpenGL shaders there');
  const isStrict = flags.targetEnv && !flags.fautoBindUniforms && !flags.fautoMapLocations;
  const dialect = flags.dialect ?? (isStrict ? api : undefined);
  // Engines read the names and the bindings that glslc leaves in a module that it does not optimize.
  const keepsAll = (flags.O ?? '0') === '0';
  return {
    ...flags,
    dialect,
    apiChoice: isForSpirv || flags.targetEnv ? choiceOfDialect(dialect ?? api) : undefined,
    vulkan: flags.vulkan ?? VULKAN_VERSIONS.find((one) => targetEnv.endsWith(one)) ?? '1.0',
    spirv: flags.vulkan ? undefined : SPIRV_VERSIONS.find((one) => targetSpv === `spv${one}`),
    debugNames: flags.debugNames || keepsAll,
    preserveBindings: flags.preserveBindings || keepsAll,
    D: (flags.D ?? []).map(([name, value = '']) => [name, value]),
  };
}

/** Applies the flags whose meaning depends on the shader, once `options` has its language and its stage. */
export function applyShaderFlags(
  options: CompileOptions,
  { fentryPoint, finvertY }: GlslcFlags,
  isGlsl: boolean,
): void {
  if (!isGlsl) options.entryPoint ??= fentryPoint;
  if (finvertY && INVERTED_STAGES.includes(options.stage)) Object.assign(options, { flipY: 'position' });
}

/** Encodes SPIR-V in the format that `-mfmt` names. */
export function formatWords(words: Uint32Array, format: GlslcFlags['mfmt'] = 'bin'): string | Uint8Array {
  if (format === 'bin') return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  const hex = Array.from(
    words,
    (word, i) => `${i > 0 && i % 4 === 0 ? '\n' : ''}0x${word.toString(16).padStart(8, '0')}`,
  );
  return format === 'c' ? `{${hex.join()}}\n` : `${hex.join()}\n`;
}
