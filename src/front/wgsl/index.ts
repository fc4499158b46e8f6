/** The WGSL front end: parse, check and analyse a module, and then emit what its entry points reach. */
import type { Stage } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Diagnostics } from '../../source/diagnostics.js';
import type { Origins } from '../../source/files.js';
import type { Specialization } from '../shared/specialization.js';

export interface WgslSource {
  readonly name: string;
  readonly text: string;
}

export interface WgslOptions {
  /** If either is given, `stage` and `entryPoint` must together select one entry point. Otherwise all are emitted. */
  readonly stage?: Stage;
  readonly entryPoint?: string;
  /** Values for overrides, by name or id. The others stay open. */
  readonly specialization?: Specialization;
  /** Exports every function, so that each can be called from outside. */
  readonly allFunctions?: boolean;
  /** A buffer keeps its declared type, atomics included. Otherwise it becomes a block of plain numbers. */
  readonly bareBuffers?: boolean;
  readonly origins?: Origins;
}

/** Checks a module as `createShaderModule` does. Throws `CompileError`. */
export function checkWgsl(source: WgslSource, _options: WgslOptions, diagnostics: Diagnostics): never {
  return diagnostics.fatal(diagnostics.sources.add(source.name, source.text).base, 'WGSL cannot be read yet');
}

/** Compiles a module. Throws `CompileError`. */
export function wgslToIr(source: WgslSource, options: WgslOptions, diagnostics: Diagnostics): Module {
  return checkWgsl(source, options, diagnostics);
}
