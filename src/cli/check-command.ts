import { type Command, Option } from 'commander';
import { checkGlsl } from '../front/glsl/index.js';
import { spirvToIr } from '../front/spirv/index.js';
import { compile } from '../index.js';
import type { Stage } from '../ir/interface.js';
import { readShader } from '../node/files.js';
import { glslOptions, TARGETS, type Target } from '../options.js';
import { Diagnostics } from '../source/diagnostics.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { printDiagnostics, reportingFaults } from './report.js';

interface Flags extends CompileFlags {
  target?: Target;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('report the errors in shaders, and write nothing')
    .argument('<files...>')
    .addOption(new Option('--target <target>', 'also report what this target cannot do').choices(TARGETS));
  addCompileFlags(command).action((files: string[], flags: Flags) => {
    for (const file of files) reportingFaults(() => checkFile(file, flags));
  });
}

function checkFile(file: string, flags: Flags): void {
  const { source, stage } = readShader(file, flags.stage);
  const options = { ...optionsFromFlags(flags), target: flags.target, fileName: file, stage };
  if (flags.target) printDiagnostics(compile(source, options).diagnostics);
  else {
    const diagnostics = new Diagnostics();
    if (typeof source !== 'string') spirvToIr(source, options, diagnostics);
    else checkGlsl({ name: file, text: source }, { ...glslOptions(options), stage: stage as Stage }, diagnostics);
    diagnostics.throwIfFailed();
    printDiagnostics(diagnostics.list);
  }
}
