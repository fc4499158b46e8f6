/**
 * The inputs in ../shared/faults, on the packed package. Most say in their header what must hold. For those whose
 * header is only prose, or that have none, the checks at the end of this file say it.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CompileOptions } from '../src/index.js';
import { GL, RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { openDevice, runCompute } from '../test/support/dawn.js';
import { COMMAND, compile, compileProgram, loadShader } from './packed.js';
import { type Case, cases, installed, Score, SHARED, useLavapipe } from './setup.js';
import { validateSpirv } from './vulkan/spirv-val.js';
import { COVERING } from './webgl/draw-words.js';
import { wgslErrors } from './wgsl/validate.js';
import { Wgpu } from './wgsl/wgpu.js';

const FOLDER = join(SHARED, 'faults');
const VARIANTS: Record<string, CompileOptions<never>> = {
  '': {},
  ' -O0': { optimize: false },
  ' --minify': { minify: true },
};

useLavapipe();
const [device, chromium, wgpu, score] = [await openDevice(), await RemoteGl.open(), new Wgpu(), new Score()];

const textOf = (name: string): string => readFileSync(join(FOLDER, name), 'utf8');

function tepui(...args: string[]): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [COMMAND, ...args], { cwd: FOLDER, encoding: 'utf8' });
}

async function pixelInChromium(fragment: string): Promise<number[]> {
  chromium.reset();
  await chromium.link({ vertex: COVERING, fragment });
  chromium.openWindow(1, 1, ['RGBA32F']);
  chromium.call('drawArrays', GL('TRIANGLES'), 0, 3);
  return [...new Float32Array(await chromium.readPixels(1, 1, true))];
}

/** Gives the module's disassembly. */
function checkSpirv(code: Uint32Array): string {
  assert.deepEqual([...validateSpirv(new Map([['output', code]]), '1.1')], []);
  return execFileSync(installed('bin/spirv-dis'), ['-'], { input: code, encoding: 'utf8' });
}

async function checkValid({ text, stage, header }: Case, options: CompileOptions<never>): Promise<void> {
  const named = header.get('target');
  if (named !== 'glsl-es') assert.deepEqual(await wgslErrors(compile(text, { ...options, stage }).code), []);
  if (!named) checkSpirv(compile(text, { ...options, stage, target: 'spirv', minify: undefined }).code);
  if (named === 'wgsl' || stage === 'compute') return;
  const { code } = compile(text, { ...options, stage, target: 'glsl-es' });
  chromium.reset();
  await chromium.link({ [stage]: code });
  const drawn = /every pixel is ([\d ]+\d)/.exec(header.get('draw') ?? '')?.[1].split(' ');
  if (!drawn) return;
  assert.deepEqual(await pixelInChromium(text), drawn.map(Number));
  assert.deepEqual(await pixelInChromium(code), drawn.map(Number));
}

async function checkWords(source: string | Uint8Array, input: Uint32Array, output: Uint32Array): Promise<void> {
  const fresh = (): Uint32Array[] => [input.slice(), new Uint32Array(output.length)];
  for (const options of Object.values(VARIANTS)) {
    const { code } = compile(source, { ...options, stage: 'compute' });
    assert.deepEqual((await runCompute(device, code, fresh()))[1], output);
    assert.deepEqual((await wgpu.runCompute(code, fresh()))[1], output);
  }
  for (const engine of ['interpreter', 'simd'] as const) {
    const [given, taken] = fresh();
    await loadShader(source, { stage: 'compute', engine }).dispatch([1, 1, 1], { buffers: { 0: given, 1: taken } });
    assert.deepEqual(taken, output);
  }
}

// The bytes of the `source-` files matter, so those go through the command line, below.
for (const tested of cases('faults').filter(({ name }) => !name.startsWith('source-'))) {
  const { name, text, input, output } = tested;
  for (const [flag, options] of Object.entries(VARIANTS))
    await score.check(name + flag, () => checkValid(tested, options));
  if (input && output) await score.check(`${name} gives its words`, () => checkWords(text, input, output));
}

await score.check('debug-info-outside-block.spvasm', () => {
  const flags = ['--target-env', 'vulkan1.1', '-o', '-', join(FOLDER, 'debug-info-outside-block.spvasm')];
  return checkWords(execFileSync(installed('bin/spirv-as'), flags), Uint32Array.of(41), Uint32Array.of(42));
});

await score.check('block-precision-link links', async () => {
  const sources = { vertex: textOf('block-precision-link.vert'), fragment: textOf('block-precision-link.frag') };
  const { vertex, fragment } = compileProgram(sources, { target: 'glsl-es' });
  await chromium.link({ vertex: vertex.code, fragment: fragment.code });
});

await score.check('naga-half-bitcast.comp gives its halves on wgpu', async () => {
  const { code } = compile(textOf('naga-half-bitcast.comp'), { stage: 'compute' });
  const [words] = await wgpu.runCompute(code, [Uint32Array.of(0, 0, 0xc0003e00, 0)]);
  assert.deepEqual([...new Float32Array(words.buffer, 0, 2)], [1.5, -2]);
});

for (const [name, kept] of [
  ['nonprivate-dropped.comp', /Decorate .* Coherent|NonPrivatePointer/],
  ['maximal-reconvergence-dropped.comp', /OpExecutionMode %\w+ MaximallyReconvergesKHR/],
] as const) {
  await score.check(`${name} keeps it in SPIR-V`, () =>
    assert.match(checkSpirv(compile(textOf(name), { stage: 'compute', target: 'spirv' }).code), kept),
  );
}

/** What the command says of each file, and the first component that its output draws, if there is an output. */
const SAVED_SOURCES: [name: string, message: RegExp, drawn?: number][] = [
  ['source-trailing-nul.frag', /^$/, 0.5],
  ['source-utf16.frag', /error: .*UTF-16/],
  ['source-comment-ends-in-backslash.frag', /frag:4:\d+: warning: .*backslash/, 1],
  ['source-shift-jis-comment.frag', /frag:7:\d+: warning: .*backslash/, 1],
];

for (const [name, message, drawn] of SAVED_SOURCES) {
  await score.check(name, async () => {
    const { status, stdout, stderr } = tepui('compile', name, '--target', 'glsl-es');
    assert.match(stderr, message);
    assert.equal(status, drawn === undefined ? 1 : 0);
    if (drawn !== undefined) assert.equal((await pixelInChromium(stdout))[0], drawn);
  });
}

/** The buffer that `id.comp` leaves, or the cause that the error names. */
const SAVED_BUFFERS: [name: string, expected: number[] | RegExp][] = [
  ['a.tsv', [2, 2, 3, 4]],
  ['a.npy', [2, 2]],
  ['a.dat', /text/],
  ['brackets.csv', /\(0\.125\)/],
  ['gap.csv', /:2:.*empty/],
];

for (const [name, expected] of SAVED_BUFFERS) {
  await score.check(`buffers/${name}`, () => {
    const { status, stdout, stderr } = tepui('run', 'buffers/id.comp', '--buffer', `B=buffers/${name}`, '--json');
    if (Array.isArray(expected)) return assert.deepEqual(JSON.parse(stdout || '0'), { B: { v: expected } }, stderr);
    assert.match(stderr, expected);
    assert.notEqual(status, 0);
  });
}

wgpu.close();
await chromium.close();
score.finish('faults');
