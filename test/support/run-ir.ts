import { legalize } from '../../src/driver/legalize.js';
import { type CompileOptions, createContext } from '../../src/driver/options.js';
import type { Module } from '../../src/ir/module.js';
import { printModule } from '../../src/ir/print.js';
import { validate } from '../../src/ir/validate.js';
import { spirvTarget } from '../../src/targets/spirv/index.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { dispatchModule } from './dispatch.js';

/** Interprets one workgroup with `input` at binding 0, and gives the words that it leaves at binding 1. */
export function interpret(module: Module, input: Uint32Array, outputWords = input.length): number[] {
  const buffers = [input.slice(), new Uint32Array(outputWords)];
  dispatchModule(module, [1, 1, 1], new Map(buffers.map(({ buffer }, binding) => [binding, new DataView(buffer)])));
  return [...buffers[1]];
}

/** The text of each module after the last pass that was checked. */
const TEXTS = new WeakMap<Module, string>();

/**
 * A schedule repeats or skips work by what these say, so they must not claim a change that they did not make. Other
 * passes may, and one that runs on a program gives a single answer for all its stages.
 */
const EXACT_PROGRESS = new Set([
  ...['inline-functions', 'localize-globals', 'split-aggregates', 'promote-variables', 'simplify', 'simplify-late'],
  ...['eliminate-dead-code', 'unroll-loops', 'trim-parameters', 'merge-ifs', 'scalarize', 'move-code'],
  ...['defer-returns', 'prove-barrier-uniformity', 'leave-ssa', 'legalize-exits'],
]);

/** Validates after every pass, holds what it says of its progress to the IR's text, and says which pass is at fault. */
export function checkEachPass(name: string, module: Module, changed?: boolean): void {
  try {
    validate(module);
  } catch (error) {
    throw new Error(`after ${name}: ${(error as Error).message}`, { cause: error });
  }
  const [before, after] = [TEXTS.get(module), printModule(module)];
  TEXTS.set(module, after);
  if (before === undefined) return;
  if (changed === false && before !== after) throw new Error(`${name} says that it changed nothing, but it did`);
  if (changed && before === after && EXACT_PROGRESS.has(name))
    throw new Error(`${name} says that it changed something, but it did not`);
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
