/** The flags that every command that compiles takes, and the options that they stand for. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { STAGES } from '../ir/interface.js';
import { includeFrom } from '../node/includes.js';
import { type CompileOptions, DEPTH_RANGES, DIALECTS, FLIPS, INLINE_MODES } from '../options.js';
import type { Capability } from '../target/capabilities.js';
import { VULKAN_VERSIONS } from '../target/profiles.js';

type Pair<Value> = [name: string, value: Value];

export interface CompileFlags
  extends Pick<CompileOptions, 'stage' | 'dialect' | 'inline' | 'exactFloat' | 'flipY' | 'depthRange' | 'vulkan'> {
  g?: boolean;
  debugNames?: boolean;
  D?: Pair<string>[];
  I?: string[];
  O?: string;
  entry?: string;
  spec?: Pair<number | bigint | boolean>[];
  capability?: Pair<boolean>[];
  lower?: string[];
}

/** Lets a flag be given many times. */
function each<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function pair<Value>(parse: (value: string | undefined) => Value): (text: string) => Pair<Value> {
  return (text) => {
    const [name, value] = text.split(/=(.*)/s);
    return [name, parse(value)];
  };
}

function truth(text = 'true'): boolean {
  if (text !== 'true' && text !== 'false') throw new InvalidArgumentError('The value must be true or false.');
  return text === 'true';
}

function scalar(text = ''): number | bigint | boolean {
  if (text === 'true' || text === 'false') return truth(text);
  const value = Number(text);
  if (text.trim() === '' || Number.isNaN(value))
    throw new InvalidArgumentError('Write ID=VALUE, with a number, true or false.');
  return !Number.isSafeInteger(value) && /^(-?\d+|0x[\da-f]+)$/i.test(text) ? BigInt(text) : value;
}

export function addCompileFlags(command: Command): Command {
  return command
    .addOption(new Option('--stage <stage>', "the stage, if the file's extension does not say").choices(STAGES))
    .addOption(new Option('--dialect <dialect>', 'enforce the rules of one kind of GLSL').choices(DIALECTS))
    .option('-D <name[=value]>', 'define a macro', each(pair((value = '1') => value)))
    .option('-I <folder>', 'look for included files here', each(String))
    .option('--entry <name>', 'the entry point')
    .option('--spec <id=value>', 'fix a specialization constant, by id or name', each(pair(scalar)))
    .addOption(new Option('-O <level>', '-O0 turns the optimizer off').choices(['0', '1']))
    .addOption(new Option('--inline <mode>', 'which functions to inline').choices(INLINE_MODES))
    .option('--exact-float', 'keep every floating-point result as written')
    .option('--capability <name[=false]>', 'change what the target is taken to support', each(pair(truth)))
    .option('--lower <names>', "lower these features, or 'all', even where the target has them", each(String))
    .addOption(new Option('--flip-y <what>', "turn OpenGL's Y axis into WebGPU's").choices(FLIPS))
    .addOption(new Option('--depth-range <range>', 'the depths that gl_Position spans').choices(DEPTH_RANGES))
    .addOption(
      new Option('--vulkan <version>', 'the Vulkan that SPIR-V is for; 1.1 by default').choices(VULKAN_VERSIONS),
    )
    .option('-g', 'keep names and source lines in SPIR-V')
    .option('--debug-names', 'keep only names');
}

export function optionsFromFlags(flags: CompileFlags): CompileOptions {
  const { stage, dialect, inline, exactFloat, flipY, depthRange, vulkan } = flags;
  const lower = (flags.lower ?? []).flatMap((names) => names.split(','));
  return {
    ...{ stage, dialect, inline, exactFloat, flipY, depthRange, vulkan },
    debug: flags.g ?? (flags.debugNames && 'names'),
    defines: Object.fromEntries(flags.D ?? []),
    include: includeFrom(flags.I ?? []),
    entryPoint: flags.entry,
    specialization: Object.fromEntries(flags.spec ?? []),
    optimize: flags.O !== '0',
    capabilities: Object.fromEntries(flags.capability ?? []),
    lower: lower.includes('all') ? 'all' : (lower as Capability[]),
  };
}
