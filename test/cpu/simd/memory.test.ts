import { describe, expect, it } from 'vitest';
import { agreed, compute, ramp } from './compare.js';

const STRAY = [0, 4, 5, 6, 100, 2 ** 28, 2 ** 29 + 1, 2 ** 30, 2 ** 30 + 1, 2 ** 31 - 1, 2 ** 31, -5, -4, -3, -2, -1];

/** A gather, one address for all lanes, and lanes side by side or at a stride, which may straddle either end. */
const INDICES = ['strays[(x + y) & 15u]', 'strays[y]', 'strays[y] + x', 'strays[y] + 3u * x'];

describe.each(INDICES)('the index %s', (index) => {
  const shader = (declarations: string, body: string): string => `layout(local_size_x = 4) in;
    layout(binding = 0) readonly buffer Strays { uint strays[16]; };
    layout(binding = 1) buffer Results { uint results[64]; };
    ${declarations}
    void main() {
      uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y, i = ${index}, result;
      ${body}
      results[4u * y + x] = result;
    }`;
  const check = (text: string, ...buffers: Uint32Array[]): Promise<number[][]> =>
    agreed(text, [1, 16], Uint32Array.from(STRAY), new Uint32Array(64), ...buffers);

  it('reads zeros past the end of a buffer, and writes nothing there or in another', async () => {
    const [, results, , , neighbour] = await check(
      shader(
        `layout(binding = 2) readonly buffer Source { uint head; uvec4 source[]; };
        layout(binding = 3) buffer Sink { uint sink[]; };
        layout(binding = 4) buffer Neighbour { uint neighbour[]; };`,
        'result = source[i].x + source[i].w + 0u * neighbour[0]; sink[i] = i + 1u; if (x != 2u) sink[i + 1u] = i + 2u;',
      ),
      ramp(4 + 4 * 6 + 3),
      new Uint32Array(7),
      ramp(8),
    );
    expect([results[0], results[4 * 4], neighbour]).toEqual([4 + 7, 0, [...ramp(8)]]);
  });

  it('updates nothing atomically past the end', () =>
    check(
      shader('layout(binding = 2) buffer Counts { uint counts[]; };', 'result = 0u; atomicAdd(counts[i], 1u);'),
      ramp(6),
    ));

  it('means the last element of a local, shared, constant or uniform array', async () => {
    const text = shader(
      `shared uint before, tile[6], after;
      const uint TABLE[5] = uint[](1u, 2u, 3u, 4u, 5u);
      layout(binding = 2) uniform Block { uvec4 rows[2]; };`,
      `uint own[70], guard[2] = uint[](0u, 0u);
      before = after = 0u;
      own[69] = 0u;
      own[i] = 7u;
      barrier();
      tile[i] = 9u;
      barrier();
      result = own[i] + own[69] + guard[x & 1u] + before + after + 10u * tile[i] + 100u * TABLE[i] + 1000u * rows[i][i];`,
    );
    const results = new Uint32Array(64);
    await compute(text, { optimize: false }).dispatch([1, 16], {
      buffers: { 0: Uint32Array.from(STRAY), 1: results, 2: ramp(8) },
    });
    expect([results[0], results[4 * 4], results[4 * 10]]).toEqual([197, 7604, 7604]);
  });
});

describe('buffers', () => {
  it('that are shorter than their block read as zeros, and stay short', async () => {
    const words = Uint32Array.of(1, 2, 3, 4);
    await compute(`layout(local_size_x = 1) in;
      layout(binding = 0) buffer Data { uint first, second, third; uint rest[]; };
      void main() { first = second + third + rest[0] + uint(rest.length()); third = 9u; rest[0] = 9u; }`).dispatch(
      [1],
      {
        buffers: { 0: words.subarray(0, 2) },
      },
    );
    expect([...words]).toEqual([2, 2, 3, 4]);
  });

  it('that overlap see one another', async () => {
    const words = new Uint32Array(3);
    await compute(`layout(local_size_x = 1) in;
      layout(binding = 0) buffer A { uint a[]; };
      layout(binding = 1) buffer B { uint b[]; };
      void main() { a[1] = 5u; b[1] = b[0] + 1u; }`).dispatch([1], { buffers: { 0: words, 1: words.subarray(1) } });
    expect([...words]).toEqual([0, 5, 6]);
  });

  it('of one shader never show in the unset variables of another', async () => {
    const text = (body: string): string => `layout(local_size_x = 8) in;
      layout(binding = 0) buffer Data { uint words[]; };
      shared uint tile[300];
      void main() { uint own[80], i = gl_GlobalInvocationID.x; ${body} }`;
    await compute(text('words[i] = 1u;')).dispatch([1], { buffers: { 0: ramp(20_000, () => 99) } });
    const words = ramp(16);
    await compute(
      text('words[i] = tile[37u * (i & 7u)] + own[i]; barrier(); tile[37u * (i & 7u)] = own[i + 8u] = 5u;'),
      {
        optimize: false,
      },
    ).dispatch([2], { buffers: { 0: words } });
    expect([...words]).toEqual(new Array(16).fill(0));
  });

  it.each([4, 7])('take structs and large arrays whole, in workgroups of %i', (size) =>
    agreed(
      `layout(local_size_x = ${size}) in;
      struct Item { vec3 position; bool flag; mat2 turn; uvec4 tags[20]; };
      layout(binding = 0, row_major) buffer Data { Item items[]; };
      Item changed(Item item, uint by) { item.tags[by].y += by; item.flag = !item.flag; return item; }
      void main() {
        uint i = gl_GlobalInvocationID.x;
        Item item = items[i];
        for (uint k = 0u; k < i % 3u; k++) item = changed(item, i + k);
        item.turn = transpose(item.turn);
        items[i] = item;
      }`,
      [2],
      ramp(88 * 13, (i) => (i % 88 === 3 ? 1 : 0x3f800000 + i)),
    ),
  );
});

describe.each(['shared uint cells[8];', 'layout(binding = 1) buffer Cells { uint cells[8]; };'])(
  'atomics on %s',
  (cells) => {
    it('take all lanes in turn', async () => {
      const results = new Uint32Array(8);
      const buffers = { 0: results, ...(cells.includes('buffer') && { 1: new Uint32Array(8) }) };
      await compute(`layout(local_size_x = 10) in;
      layout(binding = 0) buffer Results { uint results[8]; };
      ${cells}
      void main() {
        uint i = gl_LocalInvocationIndex;
        if (i < 8u) cells[i] = i == 2u || i == 3u ? ~0u : 0u;
        barrier();
        atomicAdd(cells[7], atomicAdd(cells[0], 1u));
        if (i != 9u) { atomicMax(cells[1], i); atomicMin(cells[2], 20u - i); atomicAnd(cells[3], ~(1u << i)); }
        atomicXor(cells[4], 3u << i);
        if (atomicCompSwap(cells[5], 0u, 4u) == 0u) atomicAdd(cells[6], 1u);
        barrier();
        if (i < 8u) results[i] = cells[i];
      }`).dispatch([1], { buffers });
      expect([...results]).toEqual([10, 8, 12, 2 ** 32 - 512, 1025, 4, 1, 45]);
    });
  },
);
