/** The flags that every command that compiles takes, and the options that they stand for. */
import { type Command, Option } from 'commander';
import { checkChoice } from '../driver/option-checks.js';
import {
  type AnyTarget,
  type CompileOptions,
  DIALECTS,
  FLIPS,
  INLINE_MODES,
  LANGUAGES,
  TARGETS,
} from '../driver/options.js';
import type { Capability } from '../features/capabilities.js';
import { DEPTH_RANGES } from '../ir/conventions.js';
import { STAGES } from '../ir/interface.js';
import type { Scalar } from '../ir/values.js';
import { findTarget, loadConfig, loadedConfig } from '../node/config.js';
import { includeFrom } from '../node/includes.js';
import { VULKAN_VERSIONS } from '../targets/spirv/options.js';
import { each, type Pair, pair, refuse, scalarFrom, scalars, storedAs, truth } from './arguments.js';

/** The flags that map directly to an option of the same name. */
const PLAIN = [
  'language',
  'stage',
  'entryPoint',
  'dialect',
  'apiChoice',
  'inline',
  'exactFloat',
  'flipY',
  'depthRange',
  'pointSprites',
  'compatibility',
  'vulkan',
  'spirv',
  'preserveBindings',
  'nanClamp',
  'bindingBases',
  'scalarize',
] as const;

export interface CompileFlags extends Pick<CompileOptions, (typeof PLAIN)[number]> {
  O?: string;
  g?: boolean;
  debugNames?: boolean;
  D?: Pair<string | undefined>[];
  I?: string[];
  spec?: Pair<Scalar>[];
  uniform?: Pair<Scalar[]>[];
  capability?: Pair<boolean>[];
  lower?: string[];
  exports?: string[];
  config?: string;
}

const specialization = pair((text = '') => scalarFrom(text) ?? refuse('Write ID=VALUE, with a number, true or false.'));

export function addCompileFlags(
  command: Command,
  uniformMeans = 'fix a uniform to a value, such as tint=1,0,0',
): Command {
  const level = new Option('-O <level>', '-O0 turns the optimizer off').choices(['0', '1', 's']);
  return command
    .optionsGroup('Compiler options:')
    .addOption(
      new Option('--language <language>', "the language, if the file's extension does not say").choices(LANGUAGES),
    )
    .addOption(new Option('--stage <stage>', "the stage, if the file's extension does not say").choices(STAGES))
    .addOption(new Option('--dialect <dialect>', 'enforce the rules of one kind of GLSL').choices(DIALECTS))
    .option('-D <name[=value]>', 'define a macro, or a condition of WESL', each(pair((value) => value)))
    .option('-I <folder>', 'look for included files here', each(String))
    .option('--entry-point <name>', 'the entry point, if WGSL or SPIR-V has several')
    .addOption(storedAs('entryPoint', new Option('--entry <name>').hideHelp()))
    .option('--exports <names>', "compile these functions, or 'all', as a library", each(String))
    .option('--spec <id=value>', 'fix a specialization constant or an override, by id or name', each(specialization))
    .option('--uniform <name=value>', uniformMeans, each(pair(scalars)))
    .addOption(Object.assign(level, { flags: '-O[level]' }))
    .addOption(new Option('--inline <mode>', 'which functions to inline').choices(INLINE_MODES))
    .option('--scalarize', 'turn operations on vectors into operations on their components')
    .option('--exact-float', 'keep every floating-point result as written')
    .option('--capability <name[=false]>', 'change what the target is taken to support', each(pair(truth)))
    .option('--lower <names>', "lower these features, or 'all', even where the target has them", each(String))
    .addOption(new Option('--flip-y <what>', "turn the source's Y axis into the target's").choices(FLIPS))
    .option('--no-flip-y', "keep WGSL's positions as they are on WebGL and Vulkan")
    .addOption(
      new Option(
        '--depth-range <range>',
        "the depths that gl_Position spans, if not those of the source's API",
      ).choices(DEPTH_RANGES),
    )
    .option('--point-sprites', 'for WGSL, draw each point as a quad of its size')
    .option('--compatibility', "for WGSL, keep to WebGPU's compatibility mode")
    .addOption(
      new Option('--vulkan <version>', 'the Vulkan that SPIR-V is for; 1.1 by default').choices(VULKAN_VERSIONS),
    )
    .option('-g', 'keep names and source lines in SPIR-V')
    .option('--debug-names', 'keep only names')
    .option('--config <file>', 'a JavaScript module that exports passes, rules and targets of your own')
    .hook('preAction', async () => {
      const { config } = command.opts<CompileFlags>();
      if (config !== undefined) await loadConfig(config);
    });
}

/** Adds `--target`, which takes one of `builtIn` or the name of a target in the config. */
export function addTargetFlag(command: Command, description: string, builtIn: readonly string[] = TARGETS): Command {
  return command
    .option('--target <target>', `${description} (${builtIn.join(', ')}, or one of the config's)`)
    .hook('preAction', async () => {
      const { target, config } = command.opts<CompileFlags & { target?: string }>();
      const { targets = [] } = config === undefined ? {} : await loadConfig(config);
      if (target !== undefined) checkChoice('target', target, [...builtIn, ...targets.map(({ name }) => name)]);
    });
}

export function targetFromFlags({ target, config }: CompileFlags & { target?: string }): AnyTarget | undefined {
  return target === undefined ? undefined : findTarget(target, loadedConfig(config));
}

export function optionsFromFlags(flags: CompileFlags): CompileOptions {
  const lower = (flags.lower ?? []).flatMap((names) => names.split(','));
  const exports = flags.exports?.flatMap((names) => names.split(','));
  const { passes, rules } = loadedConfig(flags.config);
  return {
    passes,
    rules,
    ...Object.fromEntries(PLAIN.map((name) => [name, flags[name]])),
    debug: flags.g ?? (flags.debugNames && 'names'),
    defines: Object.fromEntries((flags.D ?? []).map(([name, value = '1']) => [name, value])),
    include: includeFrom(flags.I ?? []),
    optimize: flags.O !== '0',
    exports: exports?.includes('all') ? 'all' : exports,
    specialization: flags.spec && Object.fromEntries(flags.spec),
    uniforms: flags.uniform && Object.fromEntries(flags.uniform),
    capabilities: Object.fromEntries(flags.capability ?? []),
    lower: lower.includes('all') ? 'all' : (lower as Capability[]),
  };
}
