/**
 * Cooperative matrices on lavapipe, whose matrices are 8 by 8. Each shader runs as glslang builds it, and as tepui does
 * from the GLSL and from glslang's module, with and without the optimizer. All must give the product that is worked out
 * here. `--slice` leaves out ggml's shaders.
 */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { halfToBits } from '../src/ir/scalars.js';
import { compile, scratchFolder } from './packed.js';
import { Score, SHARED } from './setup.js';
import { glslang } from './vulkan/glslang.js';
import { type Dispatch, VulkanProcess } from './vulkan/run-compute.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const VULKAN = '1.3';
const score = new Score();
const device = new VulkanProcess(['cooperative-matrices']);
const folder = scratchFolder();

type Job = Omit<Dispatch, 'code' | 'entryPoint'>;

/** Without `known` results, those of glslang's build count. */
async function judge(name: string, source: string, job: Job, known?: Int32Array | Float32Array): Promise<void> {
  const file = join(folder, 'shader.comp');
  writeFileSync(file, source);
  const theirs = glslang(file, VULKAN);
  const builds = new Map([['glslang', theirs]]);
  const options = { target: 'spirv', vulkan: VULKAN, stage: 'compute' } as const;
  for (const [language, input] of [
    ['GLSL', source],
    ['SPIR-V', theirs],
  ] as const) {
    builds.set(language, compile(input, options).code);
    builds.set(`${language} -O0`, compile(input, { ...options, optimize: false }).code);
    const specialization = Object.fromEntries(job.constants.filter(([id]) => source.includes(`constant_id = ${id})`)));
    builds.set(`${language} specialized`, compile(input, { ...options, specialization, inline: 'all' }).code);
  }
  await score.check(`${name} is valid`, () => assert.deepEqual(validateSpirv(builds, VULKAN), new Map()));
  let expected = known;
  for (const [build, code] of builds) {
    await score.check(`${name}, ${build}`, async () => {
      const { buffer } = await device.dispatch({ ...job, code, entryPoint: 'main' });
      const actual = expected instanceof Int32Array ? new Int32Array(buffer) : new Float32Array(buffer);
      expected ??= actual;
      const wrong = [...expected.entries()].filter(([i, x]) => actual[i] !== x);
      const [[first, right] = [0]] = wrong;
      assert(wrong.length === 0, `${wrong.length} are wrong: number ${first} is ${actual[first]}, not ${right}`);
    });
  }
}

const list = <T>(length: number, item: (i: number) => T): T[] => Array.from({ length }, (_, i) => item(i));
/** Small integers with no pattern, whose products and sums every type holds exactly. */
const noise = (i: number, range: number): number => ((Math.imul(i + 1, 0x9e3779b1) >>> 12) % range) - (range >> 1);
const dot = (length: number, term: (k: number) => number): number => list(length, term).reduce((a, b) => a + b, 0);
const halves = (numbers: number[]): Uint16Array => Uint16Array.from(numbers, halfToBits);

function buffers(inputs: ArrayBufferView[], outputWords: number): Job['buffers'][number][] {
  return [...inputs, new Uint32Array(outputWords)].map(({ buffer }, binding) => ({
    ...{ set: 0, binding, isUniform: false, isResult: binding === inputs.length },
    words: new Uint32Array(buffer),
  }));
}

async function judgeOperations(): Promise<void> {
  const bytes = list(128, (i) => (i === 0 ? -100 : noise(i, 200)));
  const floats = list(128, (i) => noise(i + 500, 9));
  const matrix = (cell: (row: number, column: number) => number): number[] => list(64, (i) => cell(i >> 3, i & 7));
  const product = matrix((i, j) => 1 + dot(8, (k) => bytes[8 * i + k] * bytes[64 + 8 * j + k]));
  const ofFloats = matrix((i, j) => dot(8, (k) => floats[8 * i + k] * floats[64 + 8 * k + j]));
  const expected = [
    product,
    matrix((i, j) => dot(8, (k) => (bytes[8 * i + k] & 255) * (bytes[64 + 8 * j + k] & 255))),
    product.map((x) => Math.trunc((-(Math.imul(x, x) - 3 * x) | 0) / 7) + 1),
    ofFloats.map((x) => bytes.slice(0, 8).reduce((total, byte) => (byte < 0 ? 2 * total : total + x), 0.5)),
    product.map((x) => 1 + Math.max(x, 0)),
    product.map((x) => 4 * x),
    matrix((i, j) => (j === 1 ? -2 - 8 * i : 0)),
    matrix((i, j) => 8 * i + j + 1),
  ].flat();
  const input = Uint8Array.of(...bytes, ...new Uint8Array(halves(floats).buffer));
  const job = {
    constants: [...[8, 4, 1].entries()],
    workgroups: [1, 1, 1],
    buffers: buffers([input], expected.length),
  };
  const source = readFileSync('judges/vulkan/programs/cooperative-matrices.comp', 'utf8');
  await judge('the operations', source, job, Int32Array.from(expected));
}

/** Four subgroups make a tile of 64 by 32. */
const GGML_CONSTANTS = { 0: 32, 1: 64, 2: 32, 3: 32, 4: 32, 5: 16, 6: 1, 7: 8, 8: 8, 9: 8, 10: 8 };

/** The length of the rows that are multiplied. */
const K = 64;

/** A block of Q4_0 has a scale and 32 numbers from -8 to 7. Byte i holds number i, and above it number i + 16. */
function quantized(numbers: number[]): Uint8Array {
  const blocks = list(numbers.length / 32, (block) => [
    ...new Uint8Array(halves([1]).buffer),
    ...list(16, (i) => numbers[32 * block + i] + 8 + 16 * (numbers[32 * block + i + 16] + 8)),
  ]);
  return Uint8Array.from(blocks.flat());
}

const GGML: [file: string, encode: (numbers: number[]) => ArrayBufferView][] = [
  ['matmul_q4_0_f16_cm1.comp', quantized],
  ['matmul_f16_cm1.comp', halves],
  ['matmul_f32_f16_cm1.comp', (numbers) => Float32Array.from(numbers)],
];

async function judgeGgml([file, encode]: (typeof GGML)[number], M: number, N: number): Promise<void> {
  const a = list(M * K, (i) => noise(i, 16));
  const b = list(N * K, (i) => noise(i + M * K, 9));
  const expected = list(M * N, (i) => dot(K, (k) => a[(i % M) * K + k] * b[Math.floor(i / M) * K + k]));
  const parameters = Uint32Array.of(M, N, K, K, K, M, M * K, N * K, M * N, 0, 1, K, 1, 1, 1, 1);
  const job = {
    constants: Object.entries(GGML_CONSTANTS).map(([id, value]) => [Number(id), value] as const),
    workgroups: [Math.ceil(M / 64), Math.ceil(N / 32), 1],
    buffers: [
      ...buffers([encode(a), halves(b)], M * N),
      { set: 0, binding: 3, isUniform: true, isResult: false, words: parameters },
    ],
  };
  // The runner has no push constants, and lavapipe takes minutes over the loops if it unrolls them.
  const source = readFileSync(join(SHARED, 'corpus/vulkan/ggml', file), 'utf8')
    .replace('push_constant', 'binding = 3')
    .replaceAll('[[unroll]]', '[[dont_unroll]]');
  // Lavapipe leaves out parts of the matrices that the edge of the result cuts, in glslang's build too.
  const isWhole = M % 8 === 0 && N % 8 === 0;
  await judge(`${file}, ${M} by ${N}`, source, job, isWhole ? Float32Array.from(expected) : undefined);
}

await judgeOperations();
if (!process.argv.includes('--slice')) {
  for (const shader of GGML) await judgeGgml(shader, 72, 40);
  await judgeGgml(GGML[1], 75, 43);
}
device.close();
score.finish('cooperative-matrices');
