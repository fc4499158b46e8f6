/**
 * The IR's text form loses nothing that matters. Each shader of the corpus is printed twice: as the front end built it,
 * and as the target `ir` optimized it. Each text must compile wherever the shader itself does, to WGSL that Dawn and naga
 * accept and to SPIR-V that spirv-val accepts. The first must also give the shader's own reflection, and print as
 * itself. The value cases must give their words from both texts, on the CPU and on Dawn.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import type { CompileOptions, CompileResult, Reflection } from '../src/index.js';
import { STAGES } from '../src/ir/interface.js';
import { wgslErrors as dawnErrors, openDevice } from '../test/support/dawn.js';
import { CompileError, compile, loadEntry, loadShader } from './packed.js';
import { cases, corpus, Score, useLavapipe } from './setup.js';
import { validateSpirv } from './vulkan/spirv-val.js';
import { wgslFiles } from './wgsl/real-files.js';
import { runCompute, wgslErrors } from './wgsl/validate.js';

/** `--slice` takes one shader in so many, and one value case in `CASE_SLICE`. */
const SLICE = 60;
const CASE_SLICE = 4;

const flags = new Command('ir-round-trip')
  .option('--match <text>', 'only shaders whose path contains this')
  .option('--slice', `only one in ${SLICE}, always the same ones`)
  .parse()
  .opts<{ match?: string; slice?: boolean }>();

const { parseModule, printModule, readModule } = await loadEntry('tepui/ir');

interface Shader {
  readonly path: string;
  readonly source: string | Uint8Array;
  readonly options: CompileOptions;
}

const WGSL = wgslFiles().map(({ path, file, entryPoints }) => ({
  path,
  entryPoints,
  source: readFileSync(file, 'utf8'),
}));

/** A WGSL file counts once for each of its entry points. */
function* shaders(): Generator<Shader> {
  for (const { path, file, stage } of corpus('glsl'))
    if (STAGES.includes(stage)) yield { path, source: readFileSync(file, 'utf8'), options: { stage } };
  for (const { path, file } of corpus('spirv')) yield { path, source: readFileSync(file), options: {} };
  for (const { path, source, entryPoints } of WGSL)
    for (const entryPoint of entryPoints) yield { path: `${path} ${entryPoint}`, source, options: { entryPoint } };
}

const chosen = <T>(all: T[], every: number, nameOf: (one: T) => string): T[] =>
  all.filter((one, i) => nameOf(one).includes(flags.match ?? '') && (!flags.slice || i % every === 0));

function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

function textsOf({ source, options }: Omit<Shader, 'path'>): Record<'as read' | 'optimized', string> {
  return {
    'as read': printModule(readModule(source, options)),
    optimized: compile(source, { ...options, target: 'ir' }).code,
  };
}

useLavapipe();
const device = await openDevice();
const score = new Score();
const spirv = new Map<string, Uint32Array>();
let unread = 0;

async function checkShader(shader: Shader): Promise<void> {
  const { path, source, options } = shader;
  const texts = unlessRefused(() => textsOf(shader));
  if (!texts) unread++;
  for (const target of ['wgsl', 'spirv', 'glsl-es'] as const) {
    const direct = unlessRefused(() => compile(source, { ...options, target }));
    if (!direct) continue;
    assert(texts, `it compiles to ${target}, but cannot be printed`);
    for (const [name, text] of Object.entries(texts)) {
      const title = `${path}, ${name}, to ${target}`;
      await score.check(title, async () => {
        const { code, reflection }: CompileResult<string | Uint32Array> = compile(text, { language: 'ir', target });
        if (typeof code !== 'string') spirv.set(title, code);
        else if (target === 'wgsl') assert.deepEqual(await wgslErrors(code), []);
        // WGSL that is compiled to WGSL has a reflection of another kind, for all its entry points.
        if (name === 'as read' && !(target === 'wgsl' && path.startsWith('wgsl/')))
          assert.deepEqual(reflection, direct.reflection);
      });
    }
  }
  for (const text of Object.values(texts ?? {})) {
    const again = printModule(parseModule(text)).split('\n');
    for (const [i, line] of text.split('\n').entries()) assert.equal(again[i], line);
  }
}

/** WGSL with several entry points keeps them all on its way through the text. */
async function checkWholeModule(source: string): Promise<void> {
  const { code, reflection } = compile(printModule(readModule(source)));
  // naga cannot write SPIR-V for an external texture, whoever wrote the WGSL.
  const isForNaga = !source.includes('texture_external');
  assert.deepEqual(await (isForNaga ? wgslErrors : dawnErrors)(code), []);
  const entryPointsIn = (one: Reflection): unknown => one.entryPoints?.map(({ name }) => name);
  assert.deepEqual(entryPointsIn(reflection), entryPointsIn(compile(source).reflection));
}

const wholeModules = WGSL.filter(({ entryPoints }) => entryPoints.length > 1);
for (const { path, source } of chosen(wholeModules, SLICE, ({ path }) => path))
  await score.check(`${path}, whole`, () => checkWholeModule(source));
for (const shader of chosen([...shaders()], SLICE, ({ path }) => path))
  await score.check(shader.path, () => checkShader(shader));
// Ray and mesh shaders need SPIR-V 1.4.
const refused = spirv.size > 0 ? validateSpirv(spirv, '1.1spv1.4') : new Map<string, string>();
for (const title of spirv.keys()) await score.check(`${title}, by spirv-val`, () => assert.ifError(refused.get(title)));

const valueCases = cases().filter(({ input }) => input);
for (const { name, text: source, stage, input, output } of chosen(valueCases, CASE_SLICE, ({ name }) => name)) {
  assert(input && output);
  for (const [kind, text] of Object.entries(textsOf({ source, options: { stage } }))) {
    for (const engine of ['interpreter', 'simd'] as const) {
      await score.check(`${name}, ${kind}, on ${engine}`, async () => {
        const buffers = { 0: input.slice(), 1: new Uint32Array(output.length) };
        await loadShader(text, { language: 'ir', stage, engine }).dispatch([1, 1, 1], { buffers });
        assert.deepEqual(buffers[1], output);
      });
    }
    await score.check(`${name}, ${kind}, on Dawn`, async () => {
      const buffers = [input, new Uint32Array(output.length)];
      assert.deepEqual((await runCompute(device, compile(text, { language: 'ir' }).code, buffers))[1], output);
    });
  }
}
console.log(`${unread} shaders compile for no target, and cannot be printed either`);
score.finish('ir-round-trip');
