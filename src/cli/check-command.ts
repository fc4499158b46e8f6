import { type Command, Option } from 'commander';
import { checkGlsl } from '../front/glsl/index.js';
import { compile } from '../index.js';
import { glslOptions, TARGETS, type Target } from '../options.js';
import { Diagnostics } from '../source/diagnostics.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { readText, stageOf } from './files.js';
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
  const options = {
    ...optionsFromFlags(flags),
    target: flags.target,
    fileName: file,
    stage: flags.stage ?? stageOf(file),
  };
  const text = readText(file);
  if (flags.target) printDiagnostics(compile(text, options).diagnostics);
  else {
    const diagnostics = new Diagnostics();
    checkGlsl({ name: file, text }, { ...glslOptions(options), stage: options.stage }, diagnostics);
    diagnostics.throwIfFailed();
    printDiagnostics(diagnostics.list);
  }
}
