/**
 * lygia's functions, compiled as libraries, must give what Mesa computes from their GLSL: as WGSL that a hand-written
 * shader calls on Dawn, as GLSL ES on Mesa, and through three.js's `wgslFn`. Each name is a library of its own, and
 * those of one file are joined in one module, so their private names must not clash.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { CompileOptions } from '../src/index.js';
import { openDevice } from '../test/support/dawn.js';
import { CALLS, type Callee, glslCaller, INPUTS, OUTPUTS, wgslCaller } from './libraries/callers.js';
import { expanded, files, include, LYGIA, type Signature, signaturesIn } from './libraries/lygia.js';
import { callInThree, suitsThree } from './libraries/three.js';
import { CompileError, compile } from './packed.js';
import { GL, openGl } from './pictures/gl.js';
import { Score, useLavapipe } from './setup.js';
import { runCompute } from './wgsl/validate.js';

/** A slice takes one file in this many. */
const SLICE = 29;
const TOLERANCE = 1e-3;
const COMPUTE_SHADER = 0x91b9;
const STORAGE_BUFFER = 0x90d2;

/** Each file is compiled in one of these ways, in turn. */
const VARIANTS: CompileOptions[] = [{}, { optimize: false }, { minify: true }];

const isSlice = process.argv.includes('--slice');
useLavapipe();
const [device, mesa, score] = [await openDevice(), openGl(), new Score()];
const dispatch = mesa.lookUp('glDispatchCompute', 'void (uint, uint, uint)');
const readBack = mesa.lookUp('glGetNamedBufferSubData', 'void (uint, intptr_t, intptr_t, void*)');

/** The arguments are between 0.05 and 0.95, where most of the functions are defined. */
const given = Float32Array.from({ length: CALLS * INPUTS }, (_, i) => 0.05 + 0.9 * ((i * i * 0.137 + i * 0.618) % 1));

const resultsFor = (count: number): Float32Array => new Float32Array(count * CALLS * OUTPUTS);

/** Returns undefined if Mesa does not accept the shader. */
function onMesa(code: string, count: number): Float32Array | undefined {
  const [program, shader, status] = [mesa.CreateProgram(), mesa.CreateShader(COMPUTE_SHADER), new Int32Array(1)];
  mesa.ShaderSource(shader, 1, [code], null);
  mesa.CompileShader(shader);
  mesa.AttachShader(program, shader);
  mesa.LinkProgram(program);
  mesa.GetProgramiv(program, GL.LINK_STATUS, status);
  if (!status[0]) return undefined;
  const [results, buffers] = [resultsFor(count), new Uint32Array(2)];
  mesa.CreateBuffers(2, buffers);
  for (const [i, data] of [given, results].entries()) {
    mesa.NamedBufferData(buffers[i], data.byteLength, data, GL.STATIC_DRAW);
    mesa.BindBufferBase(STORAGE_BUFFER, i, buffers[i]);
  }
  mesa.UseProgram(program);
  dispatch(1, 1, 1);
  readBack(buffers[1], 0, results.byteLength, results);
  return results;
}

async function onDawn(code: string, count: number): Promise<Float32Array> {
  const words = [given, resultsFor(count)].map(({ buffer }) => new Uint32Array(buffer as ArrayBuffer));
  return new Float32Array((await runCompute(device, code, words))[1].buffer);
}

/** A result that Mesa gives as a NaN or an infinity is one that WGSL leaves open. */
function assertClose(actual: Float32Array, expected: Float32Array): void {
  const isWrong = (x: number, i: number): boolean =>
    Number.isFinite(x) && !(Math.abs(actual[i] - x) <= TOLERANCE * Math.max(1, Math.abs(x)));
  const at = expected.findIndex(isWrong);
  assert(at < 0, `${actual[at]} is not ${expected[at]}, and ${expected.filter(isWrong).length} results differ`);
}

/** The name that the manual promises. `exported` are the names that reflection lists for the function's source name. */
function wgslName({ name, parameters }: Signature, exported: readonly string[]): string | undefined {
  const promised = exported.length > 1 ? [[name, ...parameters.map(({ wgsl }) => wgsl)].join('_')] : [name, `${name}_`];
  return promised.find((one) => exported.includes(one));
}

const counts = { files: 0, functions: 0, overloads: 0, refusedByMesa: 0 };
const forThree = new Map<string, { code: string; expected: number }>();

async function checkFile(fileName: string, variant: CompileOptions): Promise<void> {
  const source = readFileSync(fileName, 'utf8');
  const title = relative(LYGIA, fileName);
  const library = (exports: string[] | 'all', target: 'wgsl' | 'glsl-es') =>
    compile(source, { ...variant, fileName, include, exports, target });
  const written = signaturesIn(source);
  if (written.length === 0) return;
  const original = expanded(fileName);
  // Some files need macros of their user's, and derivatives need a fragment shader.
  if (!onMesa(glslCaller('430', original, []), 0)) {
    counts.refusedByMesa++;
    return;
  }
  const built = new Map<string, ReturnType<typeof library>>();
  await score.check(`${title} compiles`, () => {
    for (const name of new Set(written.map((one) => one.name))) {
      try {
        built.set(name, library([name], 'wgsl'));
      } catch (error) {
        // The function is in a branch of `#if` that is not taken.
        if (!(error instanceof CompileError && error.message.includes('there is no function'))) throw error;
      }
    }
  });
  const isCallable = (signatures: Signature[]): boolean =>
    onMesa(
      glslCaller(
        '430',
        original,
        signatures.map((one) => [one.name, one]),
      ),
      signatures.length,
    ) !== undefined;
  // An overload may be in a branch that is not taken.
  const named = written.filter(({ name }) => built.has(name));
  const present = isCallable(named) ? named : named.filter((one) => isCallable([one]));
  const callees = present.flatMap((signature): Callee[] => {
    const name = wgslName(signature, built.get(signature.name)?.reflection.exports ?? []);
    return name ? [[name, signature]] : [];
  });
  if (callees.length === 0) return;
  const inGlsl = callees.map(([, signature]): Callee => [signature.name, signature]);
  const expected = onMesa(glslCaller('430', original, inGlsl), callees.length);
  let [fromWgsl, fromGlsl] = [resultsFor(0), resultsFor(0)];
  const runs = await score.check(`${title} runs`, async () => {
    assert(expected, 'Mesa refuses the calls');
    const libraries = Array.from(built.values(), ({ code }) => code);
    fromWgsl = await onDawn(wgslCaller(libraries, callees), callees.length);
    const { code, reflection } = library([...built.keys()], 'glsl-es');
    const renamed = inGlsl.map(([name, one]): Callee => [reflection.exports?.includes(name) ? name : `${name}_`, one]);
    fromGlsl = onMesa(glslCaller('310 es', code, renamed), callees.length) ?? assert.fail('Mesa refuses the GLSL ES');
  });
  if (!runs || !expected) return;
  const passed = new Set<string>();
  for (const [k, [name, signature]] of callees.entries()) {
    const part = (all: Float32Array): Float32Array => all.subarray(k * CALLS * OUTPUTS, (k + 1) * CALLS * OUTPUTS);
    const isRight = await score.check(`${title}, ${name}`, () => {
      assertClose(part(fromWgsl), part(expected));
      assertClose(part(fromGlsl), part(expected));
    });
    if (!isRight) continue;
    passed.add(signature.name);
    counts.overloads++;
    if (suitsThree(signature)) forThree.set(name, { code: library([name], 'wgsl').code, expected: part(expected)[0] });
  }
  counts.files++;
  counts.functions += passed.size;
}

const chosen = files().filter((path, i) => !isSlice || i % SLICE === 0 || path.endsWith('/snoise.glsl'));
for (const [i, path] of chosen.entries()) await checkFile(path, VARIANTS[i % VARIANTS.length]);

await score.check('wgslFn', async () => {
  const calls = [...forThree.values()];
  assert(calls.length > 0);
  const actual = await callInThree(
    device,
    calls.map(({ code }) => code),
    [given[0], given[1]],
  );
  assertClose(
    actual,
    Float32Array.from(calls, ({ expected }) => expected),
  );
});
await score.check('the check itself', () => assert.throws(() => assertClose(given.subarray(1), given.subarray(0, 8))));
await score.check('the sample', () => assert(counts.functions >= (isSlice ? 10 : 100)));
console.log(
  `${counts.functions} functions with ${counts.overloads} overloads in ${counts.files} files match, ${forThree.size} ` +
    `of them through wgslFn; Mesa refuses ${counts.refusedByMesa} files`,
);
device.destroy();
score.finish('libraries');
process.exit();
