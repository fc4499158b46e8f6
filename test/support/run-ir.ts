import { dispatchModule } from '../../src/cpu/interpreter/dispatch.js';
import { legalize } from '../../src/driver/legalize.js';
import { type CompileOptions, createContext } from '../../src/driver/options.js';
import type { Module } from '../../src/ir/module.js';
import { validate } from '../../src/ir/validate.js';
import { spirvTarget } from '../../src/targets/spirv/index.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';

/** Interprets one workgroup with `input` at binding 0, and gives the words that it leaves at binding 1. */
export function interpret(module: Module, input: Uint32Array, outputWords = input.length): number[] {
  const buffers = [input.slice(), new Uint32Array(outputWords)];
  dispatchModule(module, [1, 1, 1], new Map(buffers.map(({ buffer }, binding) => [binding, new DataView(buffer)])));
  return [...buffers[1]];
}

/** Validates after every pass, and says which pass is at fault. */
export function checkEachPass(name: string, module: Module): void {
  try {
    validate(module);
  } catch (error) {
    throw new Error(`after ${name}: ${(error as Error).message}`, { cause: error });
  }
}

export function irToWgsl(module: Module, options: CompileOptions = {}): string {
  const context = createContext({ afterPass: checkEachPass, ...options }, WGSL_TARGET);
  legalize([module], context);
  return WGSL_TARGET.emit(module, context).code;
}

export function irToSpirv(module: Module, options: CompileOptions = {}): Uint32Array {
  const backend = spirvTarget(options);
  const context = createContext({ afterPass: checkEachPass, ...options }, backend);
  legalize([module], context);
  return backend.emit(module, context).code;
}
