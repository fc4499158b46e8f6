/** `tepui compile`, and `tepui check`, which is a build that writes nothing. */
import { type Command, Option } from 'commander';
import { COMMENT_MODES, OptionError } from '../driver/options.js';
import { oneDashOption, wholeNumber } from './arguments.js';
import { build } from './build.js';
import { addCompileFlags, addTargetFlag } from './compile-flags.js';
import { addGlslcFlags, inputsOf, withGlslcDefaults } from './glslc.js';
import type { BuildFlags, Job } from './job.js';
import { planJobs, targetOf } from './plan.js';
import { STANDARD_STREAM, standardInputFor } from './streams.js';
import { addTraceFlags } from './trace.js';
import { watch } from './watch.js';

const INPUTS = 'GLSL, such as water.frag; WGSL or WESL; SPIR-V; folders to search; or - for standard input';

/** Is told of a build that runs once and then ends the process, just before it runs. */
export type BeforeBuild = (jobs: readonly Job[], flags: BuildFlags) => void;

export function addCompileCommand(program: Command, beforeBuild?: BeforeBuild): void {
  const command = program
    .command('compile')
    .description('compile shaders')
    .argument('<files...>', INPUTS)
    .addOption(
      new Option('-o, --output <file>', 'write the code here instead of to standard output').conflicts('outDir'),
    )
    .option('--out-dir <folder>', 'write a file for each shader here');
  addTargetFlag(command, "by default that of the output's extension, or wgsl")
    .option('--minify', 'make WGSL or GLSL as short as it can be')
    .addOption(
      new Option('--comments <which>', 'the comments to keep; all at -O0, and else licences').choices(COMMENT_MODES),
    )
    .option('--source-map', 'write a source map beside WGSL or GLSL')
    .option('--reflect [file.json]', "write the shader's interface as JSON, by default beside the code");
  addBuildFlags(command)
    .option('-c', 'write SPIR-V for each shader into the current folder')
    .option('-S', 'write SPIR-V as assembly, by default as -c does')
    .option('-V', 'write SPIR-V as glslangValidator does, by default to a name such as vert.spv')
    .option('-E', 'only preprocess')
    .option('-M', 'only write a Make rule of what each shader includes')
    .addOption(oneDashOption('-MM').implies({ M: true }).hideHelp())
    .addOption(oneDashOption('-MD', 'write that rule beside the code, for Make or Ninja'))
    .addOption(oneDashOption('-MF <file>', 'write it here'))
    .addOption(oneDashOption('-MT <target>', 'the target of the rule'))
    .addOption(oneDashOption('-MP', 'add an empty rule for each included file, so that Make lets it be deleted'))
    .addOption(oneDashOption('-mfmt=<format>', 'write SPIR-V as bytes, or as text for C').choices(['bin', 'c', 'num']));
  addTraceFlags(command).action((_, flags: BuildFlags) => {
    const product = flags.M ? 'rule' : flags.E ? 'text' : 'code';
    return start(command, { ...flags, product, target: targetOf(flags, product === 'code') }, beforeBuild);
  });
}

export function addCheckCommand(program: Command, beforeBuild?: BeforeBuild): void {
  const command = program
    .command('check')
    .description('report the errors in shaders, and write nothing')
    .argument('<files...>', INPUTS);
  addTargetFlag(command, 'also report what this target cannot do');
  addBuildFlags(command).action((_, flags: BuildFlags) =>
    start(command, { ...flags, product: 'nothing' }, beforeBuild),
  );
}

function addBuildFlags(command: Command): Command {
  command
    .option('--variants <file.json>', 'compile each combination of the macros and constants that it lists')
    .option('-j, --jobs <count>', 'how many threads compile; by default as many as pay', wholeNumber(1, 1024))
    .option('--watch', 'go on, and compile again what changes')
    .addOption(new Option('--diagnostics <format>', 'how errors and warnings are printed').choices(['text', 'json']));
  return addGlslcFlags(addCompileFlags(command));
}

async function start(command: Command, given: BuildFlags, beforeBuild?: BeforeBuild): Promise<void> {
  const flags = withGlslcDefaults({ ...given, language: given.language ?? given.x }, given.target === 'spirv');
  const inputs = inputsOf(command, command.parent?.args.slice(1) ?? []);
  const readsStandardInput = inputs.some(({ path }) => path === STANDARD_STREAM);
  if (flags.watch) {
    if (readsStandardInput) throw new OptionError('standard input cannot be watched');
    return watch(inputs, flags);
  }
  const { jobs } = planJobs(inputs, flags);
  for (const job of jobs) job.bytes = await standardInputFor(job.path);
  beforeBuild?.(jobs, flags);
  process.exitCode = (await build(jobs, flags)).reduce((worst, { exitCode }) => Math.max(worst, exitCode), 0);
}
