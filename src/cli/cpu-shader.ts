/** What `tepui run` and `tepui render` share: loading a shader with its interface, and its uniforms and textures. */

import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import type { TextureData } from '../cpu/bindings.js';
import { type Bindings, type LoadOptions, loadShader, type Shader } from '../cpu/index.js';
import { compileShader } from '../driver/compile.js';
import { OptionError } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import type { Stage } from '../ir/interface.js';
import { isStream, readSource, stageNamedBy, writeOutput } from '../node/files.js';
import { includeFrom } from '../node/includes.js';
import { prepareSource } from '../node/sources.js';
import { blocksWith, holdsUniforms, keysOf } from '../reflect/lookup.js';
import type { Binding, Reflection } from '../reflect/reflection.js';
import { findUniform, type UniformLocation, type UniformValue } from '../reflect/uniforms.js';
import { INTERPRETER_TARGET } from '../targets/interpreter/index.js';
import { each, type Pair, pair, required, wholeNumber } from './arguments.js';
import { fill } from './buffers.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { type Content, refuseToLoseSource } from './overwriting.js';
import { identityOf } from './plan.js';
import { printDiagnostics } from './report.js';
import { writeBetweenSignals } from './signals.js';
import { loadTexture, SMOOTH } from './textures.js';

export interface CpuFlags
  extends CompileFlags,
    Pick<LoadOptions, 'engine' | 'threads' | 'check' | 'races' | 'maxSteps'> {
  texture?: Pair<string>[];
}

export function addCpuFlags(command: Command): Command {
  command
    .option(
      '--texture <name=file>',
      'give a texture or image as PNG or JPEG; WxH gives a blank one',
      each(pair(required)),
    )
    .addOption(new Option('--engine <name>', 'what runs the shader; simd by default').choices(['simd', 'interpreter']))
    .option('--threads <count>', 'the most threads to use; by default one a core', wholeNumber(1, 1024))
    .option('--check', 'report indices out of bounds, unset variables, new NaNs and data races')
    .option('--max-steps <count>', 'when a loop counts as endless', wholeNumber(1, Number.MAX_SAFE_INTEGER));
  return addCompileFlags(command, 'set a uniform or push constant, such as tint=1,0,0');
}

export interface CpuShader {
  readonly shader: Shader;
  readonly reflection: Reflection;
  /** Whether y points up, as in OpenGL, so that the first row of a texture is the bottom one of its picture. */
  readonly isUpward: boolean;
  /** The files that have been read, which no output may overwrite. Code that reads another file must add it. */
  readonly inputs: string[];
}

/** Runs `action`, and turns a `RangeError` from `tepui/cpu` into an `OptionError`, since flags caused it. */
export async function blamingFlags<T>(action: () => T): Promise<Awaited<T>> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RangeError ? new OptionError(error.message) : error;
  }
}

export function engineOptions({ engine, threads, check, races, maxSteps }: CpuFlags): LoadOptions {
  return { engine, threads, check, races, maxSteps, print: (line) => console.error(line) };
}

export async function openShader(path: string, stage: Stage, flags: CpuFlags): Promise<CpuShader> {
  const fileName = path === '-' ? '<stdin>' : path;
  const contents = readSource(fileName, path === '-' ? await buffer(process.stdin) : undefined);
  const checkStage = (found = stage): void => {
    if (found !== stage)
      throw new OptionError(`${fileName} is a ${found} shader, and this command takes a ${stage} shader`);
  };
  checkStage(flags.stage ?? stageNamedBy(path));

  const inputs = [path];
  const given = optionsFromFlags({ ...flags, uniform: undefined });
  const observe = (file: string, found: boolean): unknown => found && inputs.push(file);
  const { source, ...reading } = prepareSource(fileName, contents, given, { observe });
  const options = {
    ...given,
    ...reading,
    include: includeFrom(flags.I ?? [], observe),
    ...{ fileName, stage: typeof source === 'string' ? stage : undefined, ...(flags.check && { optimize: false }) },
  };
  const { code, reflection, diagnostics } = compileShader(source, options, readAny, {
    ...INTERPRETER_TARGET,
    emit: ({ conventions }) => ({ code: conventions }),
  });
  checkStage(reflection.stage);
  printDiagnostics(diagnostics);
  const shader = await blamingFlags(() => loadShader(source, { ...options, ...engineOptions(flags) }));
  return { shader, reflection, isUpward: stage === 'fragment' && code.origin === 'lower-left', inputs };
}

export function refuseToOverwrite({ inputs }: Pick<CpuShader, 'inputs'>, outputs: readonly string[]): void {
  const taken = new Map(inputs.map((input) => [identityOf(input), `overwrite ${input}`]));
  for (const output of outputs.filter((path) => path !== '-' && !isStream(path))) {
    const conflict = taken.get(identityOf(output));
    if (conflict) throw new OptionError(`the output ${output} would ${conflict}`);
    taken.set(identityOf(output), 'be written twice');
    refuseToLoseSource(output, '');
  }
}

/** Writes outputs that `refuseToOverwrite` has passed. */
export async function writeOutputs(outputs: readonly [path: string, content: Content][]): Promise<void> {
  const files = outputs.filter(([path]) => !isStream(path));
  await writeBetweenSignals(files.map((file) => () => writeOutput(...file)));
  for (const output of outputs) if (isStream(output[0])) writeOutput(...output);
}

/** Finds a binding by its name in the shader, by its `binding`, or by `set:binding`. */
export function bindingNamed<Kind extends Binding>(candidates: readonly Kind[], key: string, what: string): Kind {
  const found = candidates.find((one) => keysOf(one).includes(key));
  if (found) return found;
  const known = candidates.map((one) => keysOf(one)[0]).join(', ') || 'none';
  throw new OptionError(`the shader has no ${what} '${key}'; it has ${known}`);
}

export function uniformPlace({ bindings }: Pick<Reflection, 'bindings'>, name: string): UniformLocation | undefined {
  const [block] = blocksWith(bindings, name);
  return block && findUniform(block, name);
}

export function uniformsFromFlags(
  reflection: Pick<Reflection, 'bindings'>,
  { uniform = [] }: CpuFlags,
): Record<string, UniformValue> {
  for (const [name, values] of uniform) {
    const place = uniformPlace(reflection, name);
    const members = reflection.bindings.filter(holdsUniforms).flatMap((block) => block.members);
    const known = [...new Set(members.map((member) => member.name))];
    if (!place) throw new OptionError(`the shader has no uniform '${name}'; it has ${known.join(', ') || 'none'}`);
    fill(place, values, name, () => {});
  }
  return Object.fromEntries(uniform);
}

/** Builds the bindings that `--uniform` and `--texture` describe. */
export async function bindingsFromFlags(
  { reflection, isUpward, inputs }: CpuShader,
  flags: CpuFlags,
): Promise<Required<Omit<Bindings<TextureData>, 'buffers'>>> {
  const uniforms = uniformsFromFlags(reflection, flags);
  const images = reflection.bindings.filter((one) => one.kind === 'texture' || one.kind === 'storage-texture');
  const textures = new Map<string, TextureData>();
  for (const [key, value] of flags.texture ?? []) {
    const image = bindingNamed(images, key, 'texture');
    textures.set(image.name, await loadTexture(image, value, isUpward, inputs));
  }
  const missing = images.find(({ name, used }) => used && !textures.has(name));
  if (missing) throw new OptionError(`the shader uses '${missing.name}': pass --texture ${missing.name}=FILE.png`);
  const samplers = reflection.bindings.flatMap(({ kind, name }) => (kind === 'sampler' ? [[name, SMOOTH]] : []));
  return {
    uniforms,
    textures: Object.fromEntries(textures),
    samplers: Object.fromEntries(samplers),
  };
}
