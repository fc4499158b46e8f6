/** The WGSL front end: parse, check and analyse a module, and then emit what its entry points reach. */
import type { Module } from '../../ir/module.js';
import type { Diagnostics } from '../../source/diagnostics.js';
import type { Origins } from '../../source/files.js';
import { analyse } from './analysis/index.js';
import { checkSource } from './check/index.js';
import { type EmitOptions, emitModule } from './emit/module.js';
import type { Program } from './tree/program.js';

export interface WgslSource {
  readonly name: string;
  readonly text: string;
}

export interface WgslOptions extends EmitOptions {
  readonly origins?: Origins;
  /** The source is one stage of a program, whose other stages may come from the same text. */
  readonly isStage?: boolean;
}

/** The checked form of each file that a stage has been read from. */
const stageFiles = new WeakMap<object, Program>();

/** Checks a module as `createShaderModule` does. Throws `CompileError`. */
export function checkWgsl({ name, text }: WgslSource, { origins }: WgslOptions, diagnostics: Diagnostics): Program {
  const { sources } = diagnostics;
  const program = checkSource(origins ? sources.addLinked(name, text, origins) : sources.add(name, text), diagnostics);
  analyse(program, diagnostics);
  diagnostics.throwIfFailed();
  return program;
}

/** Compiles a module. Throws `CompileError`. */
export function wgslToIr(source: WgslSource, options: WgslOptions, diagnostics: Diagnostics): Module {
  return emitModule((options.isStage ? checkOnce : checkWgsl)(source, options, diagnostics), options, diagnostics);
}

/** Checks a text that serves several stages only once, which also gives each warning once. */
function checkOnce(source: WgslSource, options: WgslOptions, diagnostics: Diagnostics): Program {
  const { files } = diagnostics.sources;
  const earlier = files.find((file) => 'text' in file && file.text === source.text);
  const first = files.length;
  const program = (earlier && stageFiles.get(earlier)) ?? checkWgsl(source, options, diagnostics);
  stageFiles.set(earlier ?? files[first], program);
  return program;
}

/**
 * Checks a module and the values of its overrides, as the creation of a pipeline does. An override that is given no
 * value takes its default. Throws `CompileError`.
 */
export function checkWgslPipeline(source: WgslSource, options: WgslOptions, diagnostics: Diagnostics): void {
  const { stage, entryPoint, specialization, origins } = options;
  const program = checkWgsl(source, { origins }, diagnostics);
  const settings: EmitOptions = { stage, entryPoint, specialization, runsAtOnce: true, bareBuffers: true };
  const { entryPoints } = emitModule(program, settings, diagnostics);
  for (const { staticUse } of entryPoints) {
    for (const { name, required } of staticUse?.overrides ?? []) {
      const span = program.overrides.find((override) => override.name === name)?.span;
      if (required && span) diagnostics.error(span, `the override '${name}' has no default, and is given no value`);
    }
  }
  diagnostics.throwIfFailed();
}
