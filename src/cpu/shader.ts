/** `loadShader`: compiles a shader for the CPU, and chooses the engine for each of its jobs. */

import { BOOLEAN, checkOptions, FUNCTION, NUMBER, type OptionTable, STRING } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions, libraryVersion } from '../driver/options.js';
import type { ProgramSources } from '../driver/sources.js';
import { CONVENTIONS, type Conventions } from '../ir/conventions.js';
import type { Stage } from '../ir/interface.js';
import type { Module } from '../ir/public.js';
import { CompileError } from '../source/diagnostics.js';
import { SUBGROUP_SIZE } from '../targets/wasm/emit/neighbours.js';
import { oneOf, wholeNumber, withFields } from './arguments.js';
import { BINDING_FIELDS, type Bindings, bindResources } from './bindings.js';
import { type Argument, callFunction, type ShaderValue } from './call.js';
import type { EngineKind, EngineOptions, Executable, Extent } from './engine.js';
import { INTERPRETER } from './interpreter/engine.js';
import { withPictures } from './pictures.js';
import { Program, type ProgramOptions } from './program.js';
import { type Picture, RENDER_FIELDS, type RenderOptions, renderPicture } from './render.js';
import { hasSimd, SIMD } from './simd/engine.js';
import { type Stages, shadersOf } from './sources.js';
import type { Trace } from './trace/entries.js';
import { insertingProbes } from './trace/insert-probes.js';
import {
  checkTraceOptions,
  copyOfPicture,
  drawFocus,
  groupsAround,
  invocationFocus,
  requestOf,
  type TraceOptions,
  withCopies,
} from './trace/options.js';
import { Tracer } from './trace/tracer.js';

/** Every option of `compile` is taken. Those that shape output code, such as `target`, have no effect here. */
export interface LoadOptions extends CompileOptions {
  /** The stage of a single shader. It may be left out for WGSL and SPIR-V, and for functions that are only called. */
  stage?: Stage;
  /**
   * `simd` compiles the shader to WebAssembly, and is the default. The interpreter is used instead with `check`, with a
   * `subgroupSize` other than 4, where WebAssembly is forbidden, and for the few shaders and buffers that `simd`
   * refuses.
   */
  engine?: 'simd' | 'interpreter';
  /** The most threads that `simd` may use; by default one a core. */
  threads?: number;
  /**
   * Throws a `ShaderError`, with the line and the invocation, for an index out of bounds, a read of an unset variable,
   * an operation outside its domain, a new NaN, or a data race. The shader then runs unoptimized.
   */
  check?: boolean;
  /** With `false`, `check` does not look for data races. */
  races?: boolean;
  /**
   * The step budget, which ends an endless loop: the total number of instructions that a workgroup, or a batch of
   * vertices or fragments, may run. The default is 10^10 on `simd`, and 10^8 on the interpreter.
   */
  maxSteps?: number;
  /** The subgroup size: always 4 on `simd`; on the interpreter a power of two from 4 to 128, and 32 by default. */
  subgroupSize?: number;
  /** Receives each line that `debugPrintfEXT` prints. The default is `console.log`. */
  print?: (line: string) => void;
}

export const LOAD_OPTIONS: OptionTable<LoadOptions> = {
  ...COMPILE_OPTIONS,
  engine: STRING,
  threads: NUMBER,
  check: BOOLEAN,
  races: BOOLEAN,
  maxSteps: NUMBER,
  subgroupSize: NUMBER,
  print: FUNCTION,
};

export interface Shader {
  /** Runs a compute shader. `groups` has the number of workgroups along x, y and z. */
  dispatch(groups: readonly number[], bindings?: Bindings): Promise<void>;
  render(options: RenderOptions): Promise<Picture>;
  /**
   * Runs one function. `name` may be a signature, such as `'hash(uint)'`, to pick an overload. For an `out` parameter,
   * pass `undefined` or nothing. A function with `out` or `inout` parameters returns an object of them, with its result
   * as `return`.
   */
  call<Result = ShaderValue>(name: string, ...args: (Argument | undefined)[]): Result;
  /**
   * Lists the values that each line computes for one `invocation` of a dispatch, or one `pixel` or `vertex` of a draw.
   * It takes the bindings of `dispatch` or the options of `render`, and writes to none of them.
   */
  trace(options: TraceOptions): Promise<Trace>;
  /** Returns this shader with default bindings, which those passed to `dispatch` or `render` override. */
  with(bindings: Bindings): Shader;
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

type Method = 'dispatch' | 'render';

/** The program for a method, on the preferred engine and on the interpreter. Each is compiled on first use. */
interface Pipeline {
  preferred: () => Program;
  readonly interpreted: () => Program;
}

function merge(base: Bindings, over: Bindings): Bindings {
  return {
    buffers: { ...base.buffers, ...over.buffers },
    uniforms: { ...base.uniforms, ...over.uniforms },
    textures: { ...base.textures, ...over.textures },
    samplers: { ...base.samplers, ...over.samplers },
  };
}

/** Returns the engines to try, in order of preference. */
function enginesFor({ engine, check, subgroupSize = SUBGROUP_SIZE }: LoadOptions): EngineKind[] {
  if (oneOf('engine', engine ?? 'simd', ['simd', 'interpreter']) === 'interpreter') return [INTERPRETER];
  const lack =
    (check && 'has no checking mode') ||
    (subgroupSize !== SUBGROUP_SIZE && `has subgroups of ${SUBGROUP_SIZE} only`) ||
    (!hasSimd() && 'needs WebAssembly with SIMD, which is missing or forbidden here');
  if (lack && engine) throw new RangeError(`the engine 'simd' ${lack}: use 'interpreter'`);
  return lack ? [INTERPRETER] : engine ? [SIMD] : [SIMD, INTERPRETER];
}

function apiOf({ origin, rowsAgainstY }: Conventions): keyof typeof CONVENTIONS {
  return rowsAgainstY ? 'webgpu' : origin === 'lower-left' ? 'opengl' : 'vulkan';
}

function stageOf(program: Program, stage: Stage, method: string): Executable {
  const executable = program.stage(stage);
  if (!executable) throw new TypeError(`${method} needs a ${stage} shader: load one with { stage: '${stage}' }`);
  return executable;
}

/** Binds the resources and runs `job`. Pictures are the right way up for `api`, which is by default the shader's own. */
function runWith<Result>(
  program: Program,
  bindings: Bindings,
  { demandsAll = true, api = apiOf(program.executables[0].module.conventions) },
  job: () => Result,
): Result {
  return withPictures(program, bindings, api === 'opengl', (plain) => {
    bindResources(program, plain, demandsAll);
    return program.run(job);
  });
}

function extentOf(groups: readonly number[]): Extent {
  if (!Array.isArray(groups) || groups.length > 3)
    throw new TypeError('dispatch takes a list of up to three counts, such as [4, 1, 1]');
  const [x, y, z] = [0, 1, 2].map((axis) => wholeNumber('a count of workgroups', groups[axis] ?? 1, 0));
  return [x, y, z];
}

function dispatchOn(program: Program, bindings: Bindings, groups: readonly number[]): void {
  const compute = stageOf(program, 'compute', 'dispatch');
  const extent = extentOf(groups);
  runWith(program, bindings, {}, () => compute.dispatch(extent));
}

function renderOn(program: Program, bindings: Bindings, settings: RenderOptions, options: LoadOptions): Picture {
  const fragment = stageOf(program, 'fragment', 'render');
  const { convention = apiOf(fragment.module.conventions) } = settings;
  oneOf('convention', convention, ['opengl', 'vulkan', 'webgpu']);
  const own = (program.stage('vertex') ?? fragment).module.conventions;
  const { depthRange } = settings.convention && !options.depthRange ? CONVENTIONS[convention] : own;
  const view = { api: convention, depthRange };
  return runWith(program, bindings, view, () => renderPicture(program, fragment, settings, view));
}

/**
 * Compiles one shader, or links a vertex and a fragment shader. Throws a `CompileError` for an error in the source.
 *
 *     await loadShader(source, { stage: 'compute' }).dispatch([4, 1, 1], { buffers: { 0: input, 1: output } });
 *     const { data } = await loadShader(source, { stage: 'fragment' }).render({ width: 64, height: 64 });
 *     loadShader('float square(float x) { return x * x; }').call('square', 3);
 */
export function loadShader(
  source: string | Uint32Array | Uint8Array | Module | ProgramSources,
  options: LoadOptions = {},
): Shader {
  if (typeof source !== 'string' && Object(source) !== source)
    throw new TypeError('loadShader needs GLSL, WGSL, SPIR-V or { vertex, fragment }');
  checkOptions('loadShader', options, LOAD_OPTIONS);
  const { check, races, maxSteps, subgroupSize, print, threads, exports = 'all' } = options;
  const shaders = shadersOf(source, options);
  if (threads !== undefined) wholeNumber('threads', threads, 1);
  if (maxSteps !== undefined && maxSteps !== Infinity) wholeNumber('maxSteps', maxSteps, 1, Number.MAX_SAFE_INTEGER);
  if (subgroupSize !== undefined) oneOf('subgroupSize', subgroupSize, [4, 8, 16, 32, 64, 128]);
  const [engine, fallback] = enginesFor(options);
  const settings = { check, races, maxSteps, subgroupSize, print, threads };
  const load = <Loaded extends Executable>(
    stages: Stages,
    kind: EngineKind<Loaded>,
    extra?: ProgramOptions,
    engineOptions: EngineOptions = settings,
  ): Program<Loaded> =>
    new Program(
      stages,
      {
        ...options,
        entryPoint: shaders.entryPoint,
        exports: undefined,
        ...(check && { optimize: false, zeroing: 'none' }),
        ...extra,
      },
      kind,
      engineOptions,
    );
  const defaultVersion = shaders.first === 'functions' ? libraryVersion(options) : undefined;
  // A call is a single invocation, which gains nothing from SIMD and is faster to interpret than to compile.
  const functions = once(() => load(shaders.functions, INTERPRETER, { exports, optimize: false, defaultVersion }));
  const pipelineFor = (method: Method): Pipeline => {
    const interpreted = once(() => load(shaders.pipeline(method), INTERPRETER));
    const preferred = once<Program>(() => {
      try {
        return load(shaders.pipeline(method), engine);
      } catch (error) {
        if (error instanceof CompileError && fallback) return interpreted();
        throw error;
      }
    });
    return { preferred, interpreted };
  };
  const dispatch = pipelineFor('dispatch');
  // Only a source that is compiled on demand has different stages for the two methods.
  const pipelines = { dispatch, render: shaders.first ? dispatch : pipelineFor('render') };
  try {
    if (shaders.first) (shaders.first === 'functions' ? functions : dispatch.preferred)();
  } catch (error) {
    if (!(error instanceof CompileError) || shaders.first !== 'either') throw error;
    functions();
  }

  /**
   * Picks the program that can take these buffers. `simd` accesses 8-bit and 16-bit numbers as whole words, so it would
   * lose any in a partial word at the end of a buffer.
   */
  const programFor = ({ preferred, interpreted }: Pipeline, { buffers = {} }: Bindings): Program => {
    const program = preferred();
    const ragged = Object.keys(buffers).find((name) => buffers[name]?.byteLength % 4 > 0);
    if (ragged === undefined || engine === INTERPRETER) return program;
    if (fallback) return interpreted();
    throw new RangeError(
      `the engine 'simd' takes buffers of whole 32-bit words: pad '${ragged}', or use 'interpreter'`,
    );
  };

  /** `simd` may refuse a shader only once it knows the state of a job. It does so before any of the job has run. */
  const runJob = <T>(pipeline: Pipeline, bindings: Bindings, job: (program: Program) => T): T => {
    const program = programFor(pipeline, bindings);
    try {
      return job(program);
    } catch (error) {
      if (!(error instanceof CompileError && fallback)) throw error;
      pipeline.preferred = pipeline.interpreted;
      return job(pipeline.interpreted());
    }
  };

  /** The program with probes for a method. It is never checked, so its variables start as they do in a plain run. */
  const tracedFor = (method: Method): (() => [Program, Tracer]) =>
    once(() => {
      const observer = new Tracer();
      const probing = {
        optimize: false,
        zeroing: undefined,
        keepsLocals: true,
        firstPass: insertingProbes(observer.probes),
      };
      return [load(shaders.pipeline(method), INTERPRETER, probing, { maxSteps, subgroupSize, observer }), observer];
    });
  const traced = { dispatch: tracedFor('dispatch'), render: tracedFor('render') };

  const bound = (base: Bindings): Shader => ({
    async dispatch(groups, given = {}) {
      const bindings = merge(base, withFields('the bindings', given, BINDING_FIELDS));
      runJob(pipelines.dispatch, bindings, (program) => dispatchOn(program, bindings, groups));
    },
    async render(settings) {
      const bindings = merge(base, withFields('the options of render', settings, RENDER_FIELDS));
      return runJob(pipelines.render, bindings, (program) => renderOn(program, bindings, settings, options));
    },
    async trace(settings) {
      checkTraceOptions(settings);
      const [program, tracer] = traced['invocation' in settings ? 'dispatch' : 'render']();
      const bindings = withCopies(program, merge(base, settings));
      if ('invocation' in settings) {
        stageOf(program, 'compute', 'the trace of an invocation');
        const groups = extentOf(settings.groups ?? groupsAround(settings, program));
        const request = requestOf(settings, invocationFocus(settings, program, groups));
        return tracer.record(request, () => dispatchOn(program, bindings, groups));
      }
      const draw = { ...settings, into: settings.into && copyOfPicture(settings.into) };
      const request = requestOf(settings, drawFocus(settings, program));
      return tracer.record(request, () => renderOn(program, bindings, draw, options));
    },
    call<Result>(name: string, ...args: unknown[]): Result {
      if (typeof name !== 'string') throw new TypeError("call takes a function's name first");
      const program = functions();
      return runWith(program, base, { demandsAll: false }, () =>
        callFunction(program.executables, name, args),
      ) as Result;
    },
    with: (bindings = {}) => bound(merge(base, withFields('the bindings', bindings, BINDING_FIELDS))),
  });
  return bound({});
}
