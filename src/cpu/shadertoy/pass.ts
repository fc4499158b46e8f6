/** Compiles one pass of a Shadertoy project, and binds what it reads. */
import { compileShader } from '../../driver/compile.js';
import { readAny } from '../../driver/read-any.js';
import type { GlslSource, IncludeResolver } from '../../front/glsl/language/options.js';
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { walkModule } from '../../ir/walk.js';
import { blocksWith } from '../../reflect/lookup.js';
import type { Reflection } from '../../reflect/reflection.js';
import type { UniformValue } from '../../reflect/uniforms.js';
import { aboutFile, CompileError, type Diagnostic } from '../../source/diagnostics.js';
import { INTERPRETER_TARGET } from '../../targets/interpreter/index.js';
import { withFields } from '../arguments.js';
import type { Bindings, TextureData } from '../bindings.js';
import { type LoadOptions, loadShader, type Shader } from '../shader.js';
import type { Trace } from '../trace/entries.js';
import { EMPTY_INPUT, type Input, inputOf } from './channels.js';
import { preambleOf } from './preamble.js';
import { CHANNEL_COUNT, type PassName, type ShadertoyPass, type ShadertoyProject, titleOf } from './project.js';
import { sizeOf } from './uniforms.js';

export interface Pass {
  readonly name: PassName;
  readonly shader: Shader;
  readonly reflection: Reflection;
  readonly inputs: readonly Input[];
  /** Whether the pass may leave a pixel as it was. */
  readonly discards: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** The name of the file that holds the preamble, and that includes the tabs. */
const PREAMBLE = '<Shadertoy>';

const BLACK: TextureData = { width: 1, height: 1, data: Uint8Array.of(0, 0, 0, 0xff) };

function tabOf(project: ShadertoyProject, name: PassName | 'common'): GlslSource & Pick<ShadertoyPass, 'channels'> {
  const given = project[name];
  const fields = ['code', 'fileName', ...(name === 'common' ? [] : ['channels'])];
  const tab: ShadertoyPass =
    typeof given === 'string' ? { code: given } : withFields(name, given ?? { code: '' }, fields);
  const { code, fileName = titleOf(name), channels = [] } = tab;
  if (typeof code !== 'string') throw new TypeError(`the code of ${name} must be a string`);
  if (!Array.isArray(channels) || channels.length > CHANNEL_COUNT)
    throw new TypeError(`the channels of ${name} must be a list of up to ${CHANNEL_COUNT}`);
  return { name: fileName, text: code, channels };
}

function hasDiscard(module: Module): boolean {
  let found = false;
  walkModule(module, ({ op }) => {
    found ||= op === Op.discard;
  });
  return found;
}

/** The author cannot see the preamble, so what is reported there, such as a missing `mainImage`, goes to the pass. */
function withoutPreamble(diagnostics: readonly Diagnostic[], file: string): Diagnostic[] {
  return diagnostics.map((one) =>
    one.file === PREAMBLE ? { ...aboutFile(file, one.message, one.severity), hint: one.hint } : one,
  );
}

/** Leaves the preamble out of a trace, so that `mainImage` is the entry point. */
export function traceOfTabs(trace: Trace): Trace {
  const invocations = trace.invocations.map(({ entries, ...invocation }) => ({
    ...invocation,
    entries: entries
      .filter(({ file }) => file !== PREAMBLE)
      .map((one) => ({ ...one, depth: Math.max(0, one.depth - 1) })),
  }));
  return { ...trace, invocations };
}

export function loadPass(project: ShadertoyProject, name: PassName, given: LoadOptions): Pass {
  const tabs = { common: tabOf(project, 'common'), pass: tabOf(project, name) };
  const { name: file, channels = [] } = tabs.pass;
  const inputs = Array.from({ length: CHANNEL_COUNT }, (_, i) =>
    inputOf(channels[i] ?? null, `iChannel${i} of ${titleOf(name)}`),
  );
  const fragment = { name: PREAMBLE, text: `${preambleOf(name, inputs)}\n#include "common"\n#include "pass"\n` };
  const include: IncludeResolver = (path, from, kind) =>
    from === PREAMBLE ? tabs[path as keyof typeof tabs] : given.include?.(path, from, kind);
  const options: LoadOptions = {
    ...given,
    ...{ include, defines: { HW_PERFORMANCE: 1, ...given.defines } },
    ...{ stage: 'fragment', language: 'glsl', depthRange: 'minus-one-to-one' },
  };
  try {
    const target = { ...INTERPRETER_TARGET, emit: (module: Module) => ({ code: hasDiscard(module) }) };
    const { code, reflection, diagnostics } = compileShader(fragment, { ...options, optimize: false }, readAny, target);
    const missing = inputs.findIndex((_, i) => channels[i] === undefined && samplersOf(reflection, i).length > 0);
    if (missing >= 0) {
      const hint = `say what it reads: in a folder's file with '// iChannel${missing} = Buffer A', or else in 'channels'`;
      throw new CompileError([{ ...aboutFile(file, `iChannel${missing} is used, but not given`), hint }]);
    }
    const shader = loadShader({ fragment }, options);
    return { name, shader, reflection, inputs, discards: code, diagnostics: withoutPreamble(diagnostics, file) };
  } catch (error) {
    throw error instanceof CompileError ? new CompileError(withoutPreamble(error.diagnostics, file)) : error;
  }
}

/** Lists the names by which a pass samples a channel. A sampler of the author's own is on unit 0, as WebGL leaves it. */
function samplersOf({ bindings }: Reflection, channel: number): string[] {
  const names = bindings.flatMap(({ kind, used, name }) => (kind === 'texture' && used ? name : []));
  return names.filter((name) => Number(/^iCh(?:annel)?([0-3])\b/.exec(name)?.[1] ?? 0) === channel);
}

export function hasUniform({ reflection }: Pass, name: string): boolean {
  return blocksWith(reflection.bindings, name).length > 0;
}

/** Builds the bindings of a pass. `textureOf` gives a channel's texture, and uniforms that the pass lacks are left out. */
export function bindingsFor(
  pass: Pass,
  textureOf: (input: Input) => TextureData | undefined,
  given: Readonly<Record<string, UniformValue>>,
): Bindings {
  const textures: Record<string, TextureData> = {};
  const uniforms: Record<string, UniformValue> = {};
  const sizes = pass.inputs.map((input, i) => {
    const texture = textureOf(input);
    const size = sizeOf(texture, input.type === 'sampler3D');
    for (const name of samplersOf(pass.reflection, i))
      textures[name] = { ...(texture ?? BLACK), sampler: input.sampler };
    Object.assign(uniforms, { [`iCh${i}.size`]: size, [`iCh${i}.loaded`]: Number(input !== EMPTY_INPUT) });
    return size;
  });
  const all = Object.entries({ ...uniforms, iChannelResolution: sizes.flat(), ...given });
  return { textures, uniforms: Object.fromEntries(all.filter(([name]) => hasUniform(pass, name))) };
}
