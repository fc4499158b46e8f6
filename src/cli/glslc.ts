/** The flags that build scripts pass to glslc, and their translation to tepui's own. */
import { type Command, Option } from 'commander';
import { LANGUAGES, type Language, OptionError } from '../driver/options.js';
import { choiceOfDialect } from '../ir/conventions.js';
import type { Stage } from '../ir/interface.js';
import { VULKAN_VERSIONS, type VulkanVersion } from '../targets/spirv/options.js';
import { oneDashOption, refuse } from './arguments.js';
import type { CompileFlags } from './compile-flags.js';

export interface GlslcFlags {
  /** Whether the command line named no command, as a call of glslc does not. */
  asGlslc?: boolean;
  c?: boolean;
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
}

/** The stages, by their names in `-fshader-stage` and `#pragma shader_stage`. */
export const GLSLC_STAGES = new Map<string, Stage>([
  ['vertex', 'vertex'],
  ['vert', 'vertex'],
  ['fragment', 'fragment'],
  ['frag', 'fragment'],
  ['tesscontrol', 'tess_control'],
  ['tesc', 'tess_control'],
  ['tesseval', 'tess_evaluation'],
  ['tese', 'tess_evaluation'],
  ['geometry', 'geometry'],
  ['geom', 'geometry'],
  ['compute', 'compute'],
  ['comp', 'compute'],
]);

const ENVIRONMENTS = ['vulkan', ...VULKAN_VERSIONS.map((version) => `vulkan${version}`), 'opengl', 'opengl4.5'];

/** For each `--target-spv`, the Vulkan version with the latest SPIR-V that does not exceed it. */
const SPIRV_VERSIONS: Record<string, VulkanVersion> = {
  'spv1.0': '1.0',
  'spv1.1': '1.0',
  'spv1.2': '1.0',
  'spv1.3': '1.1',
  'spv1.4': '1.1',
  'spv1.5': '1.2',
  'spv1.6': '1.3',
};

function versionOf(text: string): string {
  const [, number, profile] = /^(\d+)(es|core|compatibility|)$/.exec(text) ?? refuse('Write it as 450core or 310es.');
  return `${number} ${profile}`.trim();
}

export function addGlslcFlags(command: Command): Command {
  return command
    .optionsGroup("glslc's options:")
    .addOption(
      oneDashOption('-fshader-stage=<stage>', 'the stage of the files after it').choices([...GLSLC_STAGES.keys()]),
    )
    .addOption(new Option('--target-env <api>', 'whose rules and which SPIR-V').choices(ENVIRONMENTS))
    .addOption(new Option('--target-spv <version>', 'the latest SPIR-V to write').choices(Object.keys(SPIRV_VERSIONS)))
    .addOption(oneDashOption('-std=<version>', 'in place of #version, such as 450core').argParser(versionOf))
    .addOption(oneDashOption('-fauto-bind-uniforms', 'let bindings be left out under --target-env'))
    .addOption(oneDashOption('-fauto-map-locations', 'let locations be left out under --target-env'))
    .addOption(new Option('-x <language>').choices(LANGUAGES).hideHelp())
    .option('-w', 'print no warnings')
    .addOption(oneDashOption('-Werror', 'take warnings for errors'));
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
export function speaksGlslc({ asGlslc, c, V, targetEnv, targetSpv, mfmt }: GlslcFlags): boolean {
  return Boolean(asGlslc || c || V || targetEnv || targetSpv || mfmt);
}

/** Applies glslc's defaults, where they differ from tepui's, to a call that was written for glslc. */
export function withGlslcDefaults<Flags extends CompileFlags & GlslcFlags>(flags: Flags, isForSpirv: boolean): Flags {
  if (!speaksGlslc(flags)) return flags;
  const { targetEnv = 'vulkan', targetSpv = '' } = flags;
  const api = targetEnv.startsWith('opengl') ? 'opengl' : 'vulkan';
  if (api === 'opengl' && isForSpirv)
    throw new OptionError('tepui writes SPIR-V for Vulkan only: leave out --target-env to take OpenGL shaders there');
  const isStrict = flags.targetEnv && !flags.fautoBindUniforms && !flags.fautoMapLocations;
  const dialect = flags.dialect ?? (isStrict ? api : undefined);
  return {
    ...flags,
    dialect,
    apiChoice: isForSpirv || flags.targetEnv ? choiceOfDialect(dialect ?? api) : undefined,
    vulkan:
      flags.vulkan ?? SPIRV_VERSIONS[targetSpv] ?? VULKAN_VERSIONS.find((one) => targetEnv.endsWith(one)) ?? '1.0',
    // Engines read the names that glslc leaves in a module that it does not optimize.
    debugNames: flags.debugNames || (flags.O ?? '0') === '0',
    D: (flags.D ?? []).map(([name, value = '']) => [name, value]),
  };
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
