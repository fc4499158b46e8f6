/**
 * The kernels of one module. Each is specialized on the state of the textures and samplers, on what it draws to, and on
 * whether its jobs are large enough to repay code that is faster but takes longer to compile.
 */

import { cloneModule } from '../../ir/clone.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { HandleState } from '../../lower/software/image-tables.js';
import type { Context } from '../../targets/target.js';
import type { OutputState } from '../../targets/wasm/emit/attachments.js';
import { writeKernel } from '../../targets/wasm/emit/index.js';
import { hasImages, specialize } from '../../targets/wasm/legalize.js';
import type { EngineOptions, Executable, Resources } from '../engine.js';
import { stateOf } from '../pack-images.js';
import { type Usage, usageOf } from '../usage.js';
import { Runner } from './runner.js';
import { HAS_SHARED_MEMORY } from './threads.js';

/** This engine is about 100 times as fast as the interpreter, so its step budget is 100 times as large. */
const DEFAULT_MAX_STEPS = 10_000_000_000;
/** The invocations of a large job. Counting those, and not time, keeps the choice the same on every machine. */
const LARGE_JOB = 2 ** 16;
const MOST_CACHED = 32;

/** Returns the cached value for a key, or else makes it. The least recently used value makes room. */
function cached<T>(cache: Map<string, T>, state: unknown, make: () => T): T {
  const key = JSON.stringify(state);
  const value = cache.get(key) ?? make();
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > MOST_CACHED) cache.delete(cache.keys().next().value as string);
  return value;
}

type Shader = Pick<Executable, 'module' | 'usage'>;

/** A module whose images have been lowered for one state. */
export class Variant {
  readonly module: Module;
  readonly usage: Usage;
  /** For each variable of the shader the one that stands for it here, and the other way round. */
  readonly counterparts = new Map<Variable, Variable>();
  private readonly runners = new Map<string, Runner>();

  /** `states` are those of the shader's variables, in order. */
  constructor(
    shader: Shader,
    states: readonly (HandleState | undefined)[],
    private readonly options: EngineOptions,
    private readonly context: Context,
  ) {
    const isFinished = !hasImages(shader.module);
    this.module = isFinished ? shader.module : cloneModule(shader.module);
    const known = new Map<Variable, HandleState>();
    for (const [i, own] of this.module.variables.entries()) {
      this.counterparts.set(shader.module.variables[i], own).set(own, shader.module.variables[i]);
      if (states[i]) known.set(own, states[i]);
    }
    if (!isFinished) specialize(this.module, known, context);
    this.usage = isFinished ? shader.usage : usageOf(this.module);
  }

  runnerFor(resources: Resources, invocations: number, output?: OutputState): Runner {
    const { module, usage, options } = this;
    const { diagnostics } = this.context;
    const isLarge = invocations >= LARGE_JOB;
    const runner = cached(this.runners, [isLarge, output], () => {
      const { maxSteps = DEFAULT_MAX_STEPS } = options;
      const kernel = writeKernel(module, {
        ...{ maxSteps, usage, output, isLarge, shared: HAS_SHARED_MEMORY },
        refuse: (span, message) => diagnostics.fatal(span, message),
      });
      return new Runner(kernel, this, { ...options, maxSteps, sources: diagnostics.sources });
    });
    runner.bind(resources);
    return runner;
  }
}

export class Variants {
  private readonly variants = new Map<string, Variant>();

  constructor(
    private readonly shader: Shader,
    private readonly options: EngineOptions,
    private readonly context: Context,
  ) {}

  for(resources: Resources): Variant {
    const { shader, options, context } = this;
    const states = shader.module.variables.map((variable) => stateOf(variable, resources));
    return cached(this.variants, states, () => new Variant(shader, states, options, context));
  }
}
