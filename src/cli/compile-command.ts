import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { compile } from '../index.js';
import { extensionOf, readShader, writeOutput } from '../node/files.js';
import { OptionError, TARGETS, type Target } from '../options.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { printDiagnostics, reportingFaults } from './report.js';

interface Flags extends CompileFlags {
  output?: string;
  target?: Target;
}

const TARGET_EXTENSIONS = new Map<string, Target>([
  ['wgsl', 'wgsl'],
  ['glsl', 'glsl-es'],
  ['vert', 'glsl-es'],
  ['frag', 'glsl-es'],
  ['spv', 'spirv'],
  ['ir', 'ir'],
]);

export function addCompileCommand(program: Command): void {
  const command = program
    .command('compile')
    .description('compile a shader')
    .argument('<file>', 'GLSL, such as water.frag, or SPIR-V')
    .option('-o, --output <file>', 'write the code here instead of to standard output')
    .addOption(new Option('--target <target>', "by default that of the output's extension, or wgsl").choices(TARGETS));
  addCompileFlags(command).action((file: string, flags: Flags) => reportingFaults(() => compileFile(file, flags)));
}

function compileFile(file: string, flags: Flags): void {
  const { output } = flags;
  const target = flags.target ?? (output ? TARGET_EXTENSIONS.get(extensionOf(output)) : 'wgsl');
  if (!target) throw new OptionError(`cannot tell the target of ${output} from its name: pass --target`);
  if (output && resolve(output) === resolve(file)) throw new OptionError(`the output would overwrite ${file}`);
  if (!output && target === 'spirv' && process.stdout.isTTY)
    throw new OptionError('SPIR-V is not text: pass -o, or pipe it');
  const { source, stage } = readShader(file, flags.stage);
  const { code, diagnostics } = compile(source, { ...optionsFromFlags(flags), target, fileName: file, stage });
  printDiagnostics(diagnostics);
  const contents = typeof code === 'string' ? code : new Uint8Array(code.buffer);
  if (output) writeOutput(output, contents);
  else process.stdout.write(contents);
}
