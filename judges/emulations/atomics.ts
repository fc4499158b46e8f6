/** Atomic operations on floats and images. Many invocations contend, and every sum is exact in any order. */
import assert from 'node:assert/strict';
import { readTexture, submit } from '../../src/shader-test/webgpu/dawn.js';
import { type Checks, range } from './gpu.js';

const GROUPS = 16;
const COUNT = 64 * GROUPS;
const sum = (numbers: readonly number[]): number => numbers.reduce((x, y) => x + y, 0);
const sorted = (numbers: readonly number[]): number[] => numbers.toSorted((x, y) => x - y);
const zeros = (length: number): number[] => new Array(length).fill(0);

const kernel = (declarations: string, body: string): { compute: string } => ({
  compute: `layout(local_size_x = 64) in; ${declarations} void main() { int i = int(gl_GlobalInvocationID.x); ${body} }`,
});

/** How many of the invocations fall on each of `length` places, if `placeOf` gives each its place or none. */
const histogram = (length: number, placeOf: (i: number) => number | undefined): number[] =>
  range(length).map((place) => range(COUNT).filter((i) => placeOf(i) === place).length);

export const ATOMICS: Checks = {
  async 'each addition of floats sees a sum of its own'(gpu) {
    await gpu.load(
      kernel('layout(binding = 0) buffer B { float total; float seen[]; };', 'seen[i] = atomicAdd(total, 0.25);'),
    );
    assert.equal(gpu.binding('B').emulates, 'float-atomics');
    gpu.fill('B', { total: -3, seen: zeros(COUNT) });
    await gpu.dispatch(GROUPS);
    const { total, seen } = await gpu.read('B');
    assert.deepEqual(
      [...sorted(seen), total],
      range(COUNT + 1).map((i) => i / 4 - 3),
    );
  },

  async 'minimum, maximum, exchange, load and store of floats'(gpu) {
    await gpu.load(
      kernel(
        'layout(binding = 0) buffer B { vec2 least, most; float last, given, copy; float seen[]; };',
        `float x = float(i - 700) / 8.0;
        for (int k = 0; k < 2; k++) { atomicMin(least[k], x); atomicMax(most[k], -200.0 - x); }
        seen[i] = atomicExchange(last, float(i + 1));
        if (i == 5) atomicStore(copy, atomicLoad(given, gl_ScopeDevice, 0, 0), gl_ScopeDevice, 0, 0);`,
      ),
    );
    gpu.fill('B', { least: [-1, Number.NaN], most: [-Infinity, Number.NaN], given: 1.5, seen: zeros(COUNT) });
    await gpu.dispatch(GROUPS);
    const { least, most, last, copy, seen } = await gpu.read('B');
    assert.deepEqual([least, most, copy], [[-87.5, -87.5], [-112.5, -112.5], 1.5]);
    assert.deepEqual(sorted([seen, last].flat()), range(COUNT + 1));
  },

  async 'floats in workgroup memory, in a matrix, and beside plain members'(gpu) {
    await gpu.load(
      kernel(
        `struct Body { vec3 force; float mass; }; shared float partial;
        layout(binding = 0) buffer B { layout(row_major) mat2 turn; float sums[${GROUPS}]; Body body; vec3 before; };`,
        `if (i % 64 == 0) partial = 0.5;
        barrier(); atomicAdd(partial, float(i)); barrier();
        if (i % 64 == 0) sums[i / 64] = partial;
        atomicAdd(body.force[i % 2], body.mass);
        atomicAdd(turn[1][0], 1.0);
        if (i == 0) before = body.force.zzz + turn[0].xyy;`,
      ),
    );
    gpu.fill('B', { turn: [1, 2, 3, 4], body: { force: [0, 1, 7], mass: 2 } });
    await gpu.dispatch(GROUPS);
    assert.deepEqual(await gpu.read('B'), {
      turn: [1, 2, 3 + COUNT, 4],
      sums: range(GROUPS).map((group) => 0.5 + sum(range(64).map((i) => 64 * group + i))),
      body: { force: [COUNT, 1 + COUNT, 7], mass: 2 },
      before: [8, 9, 9],
    });
  },

  async 'floats and signed integers in blocks that share a binding'(gpu) {
    await gpu.load(
      kernel(
        'layout(set = 0, binding = 0) buffer B { float total; int least; }; layout(set = 0, binding = 0) buffer Words { uint words[]; };',
        'atomicAdd(total, -0.5); atomicMin(least, 9 - i); if (i < 0) words[-i] = 0u;',
      ),
    );
    gpu.fill('B', { total: 1, least: 4 });
    await gpu.dispatch(GROUPS);
    assert.deepEqual(await gpu.read('B'), { total: 1 - COUNT / 2, least: 10 - COUNT });
  },

  async 'floats and signed integers beside bytes'(gpu) {
    await gpu.load(
      kernel(
        'layout(binding = 0) buffer B { uint8_t step; float total; int most; };',
        'atomicAdd(total, float(uint(step))); atomicMax(most, i - 2000);',
      ),
    );
    gpu.fill('B', { step: 3, total: 0.5, most: -9000 });
    await gpu.dispatch(GROUPS);
    assert.deepEqual(await gpu.read('B'), { step: 3, total: 3 * COUNT + 0.5, most: COUNT - 2001 });
  },

  async 'a histogram in an image ignores what lies outside, and can be copied to a texture'(gpu) {
    await gpu.load(
      kernel(
        'layout(binding = 0, r32ui) uniform uimage2D counts; void count(ivec2 p) { imageAtomicAdd(counts, p, 1u); }',
        'count(ivec2(i % 7 - 1, i % 5 - 1));',
      ),
    );
    assert.equal(gpu.binding('counts').emulates, 'image-atomics');
    const buffer = gpu.fill('counts', { size: [5, 3, 1], rowLength: 64, texels: zeros(64 * 3) });
    await gpu.dispatch(GROUPS);
    const texture = gpu.texture('r32uint', [5, 3]);
    submit(gpu.device, (encoder) =>
      encoder.copyBufferToTexture({ buffer, offset: 16, bytesPerRow: 256 }, { texture }, [5, 3]),
    );
    const placeOf = (i: number): number | undefined => {
      const [x, y] = [(i % 7) - 1, (i % 5) - 1];
      return x >= 0 && x < 5 && y >= 0 && y < 3 ? 5 * y + x : undefined;
    };
    const expected = histogram(15, placeOf);
    assert.deepEqual([...new Uint32Array((await readTexture(gpu.device, texture, 4)).buffer, 0, 15)], expected);
    assert.equal(sum((await gpu.read('counts')).texels), sum(expected));
  },

  async 'every atomic operation on an image'(gpu) {
    await gpu.load(
      kernel(
        'layout(binding = 0, r32i) uniform iimage1D row; layout(binding = 1) buffer B { int winners; ivec4 read, outside; };',
        `imageAtomicMin(row, 0, 5 - i); imageAtomicMax(row, 1, i - 2000);
        imageAtomicAnd(row, 2, ~(1 << i % 4)); imageAtomicOr(row, 3, 1 << i % 4); imageAtomicXor(row, 4, i * i);
        if (imageAtomicCompSwap(row, 5, 3, 8) == 3) atomicAdd(winners, 1);
        if (imageAtomicExchange(row, 6, -1) == 9) atomicAdd(winners, 10);
        if (i == 0) {
          imageStore(row, 7, ivec4(imageSize(row))); imageStore(row, 9, ivec4(1));
          read = imageLoad(row, 8); outside = imageLoad(row, -1) + imageAtomicAdd(row, 9, 1);
        }`,
      ),
    );
    gpu.fill('row', { size: [9, 1, 1], texels: [0, -5000, 255, 16, 1, 3, 9, 0, 42, 77] });
    gpu.fill('B', { outside: [1, 1, 1, 1] });
    await gpu.dispatch(GROUPS);
    const mixed = range(COUNT).reduce((bits, i) => bits ^ (i * i), 1);
    assert.deepEqual((await gpu.read('row')).texels, [6 - COUNT, COUNT - 2001, 240, 31, mixed, 8, -1, 9, 42, 77]);
    assert.deepEqual(await gpu.read('B'), { winners: 11, read: [42, 0, 0, 1], outside: [0, 0, 0, 0] });
  },

  async 'volumes of floats, layers, cubes and arrays of images'(gpu) {
    await gpu.load(
      kernel(
        `layout(binding = 0, r32f) uniform image3D volume; layout(binding = 1, r32ui) uniform uimage1DArray rows[2];
        layout(binding = 3, r32ui) uniform uimageCubeArray cubes; layout(binding = 4) buffer B { ivec3 sizes[3]; };`,
        `imageAtomicAdd(volume, ivec3(i % 2, i % 3, i % 5), 0.5);
        imageAtomicAdd(rows[gl_WorkGroupID.x % 2u], ivec2(i % 3, i % 2), 1u);
        imageAtomicAdd(cubes, ivec3(0, 0, i % 13), 1u);
        if (i == 0) sizes = ivec3[](imageSize(volume), ivec3(imageSize(rows[1]), 0), imageSize(cubes));`,
      ),
    );
    gpu.fill('volume', { size: [2, 3, 4], texels: zeros(24) });
    for (const name of ['rows[0]', 'rows[1]']) gpu.fill(name, { size: [3, 2, 1], texels: zeros(6) });
    gpu.fill('cubes', { size: [1, 1, 12], texels: zeros(13) });
    gpu.fill('B', {});
    await gpu.dispatch(GROUPS);
    const inVolume = histogram(24, (i) => (i % 2) + 2 * (i % 3) + 6 * (i % 5));
    assert.deepEqual(
      (await gpu.read('volume')).texels,
      inVolume.map((count) => count / 2),
    );
    const inRows = histogram(6, (i) => (i & 64 ? (i % 3) + 3 * (i % 2) : undefined));
    assert.deepEqual((await gpu.read('rows[1]')).texels, inRows);
    assert.deepEqual((await gpu.read('cubes')).texels, [...histogram(12, (i) => i % 13), 0]);
    assert.deepEqual((await gpu.read('B')).sizes.flat(), [2, 3, 4, 3, 2, 0, 1, 1, 2]);
  },
};
