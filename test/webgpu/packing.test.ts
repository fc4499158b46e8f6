/** What `pack` writes is what a shader reads, and what `unpack` reads is what a shader wrote. */
import { expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { glslTypeName, numericTypeNamed } from '../../src/interface/type-names.js';
import { wgslTypeName } from '../../src/interface/wgsl-type-names.js';
import { matrixOf, SCALARS, vectorOf } from '../../src/ir/types.js';
import { pack, unpack } from '../../src/runtime/index.js';

const SOURCE = `#version 450
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  layout(local_size_x = 1) in;
  struct Item { vec3 at; bool on; f16vec2 h; };
  layout(std140, binding = 0) buffer In { layout(row_major) mat2x3 m; int64_t big; double d; float pad[2]; Item items[]; } a;
  layout(std430, binding = 1) buffer Out { vec3 column; uint64_t big; dvec2 d; int n; float tail[]; } b;
  void main() {
    b.column = a.m[1]; b.big = uint64_t(a.big - 1); b.d = vec2(1, 2) * a.d; b.n = a.items.length();
    for (int i = 0; i < b.n; i++) b.tail[i] = a.items[i].on ? a.items[i].at.z + float(a.items[i].h.y) : a.pad[1];
  }`;
const [input, output] = compile(SOURCE, { stage: 'compute' }).reflection.bindings;

const VALUES = {
  m: [1, 2, 3, 4, 5, 6],
  big: -(2n ** 60n),
  d: 0.1,
  pad: [7, 8],
  items: [
    { at: [1, 2, 3], on: true, h: [0.5, 0.25] },
    { at: [0, 0, 0], on: false, h: [65504, -(2 ** -24)] },
  ],
};

it('agrees with a shader on every kind of member', async () => {
  const buffers = { In: new Uint8Array(pack(input, VALUES)), Out: new Uint8Array(pack(output, { tail: [0, 0] })) };
  await loadShader(SOURCE, { stage: 'compute' }).dispatch([1], { buffers });
  const expected = { column: [4, 5, 6], big: 2n ** 64n - 2n ** 60n - 1n, d: [0.1, 0.2], n: 2 };
  const { tail, ...rest } = unpack(output, buffers.Out);
  expect([rest, (tail as number[]).slice(0, 2)]).toEqual([expected, [3.25, 8]]);
  expect(unpack(input, buffers.In)).toEqual(VALUES);
});

it("sizes a runtime array by its value, which may be a flat list, and takes WGSL's bare arrays", () => {
  const { bindings } = compile('@group(0) @binding(0) var<storage> points: array<vec3f>;').reflection;
  const bytes = pack(bindings[0], { points: Float32Array.of(1, 2, 3, 4, 5, 6) });
  expect([...new Float32Array(bytes)]).toEqual([1, 2, 3, 0, 4, 5, 6, 0]);
  expect(unpack(bindings[0], new Float32Array(bytes, 16))).toEqual({ points: [[4, 5, 6]] });
});

it.each<[() => unknown, string]>([
  [() => pack(input, { itmes: [] }), "there is no 'In.itmes'"],
  [() => pack(input, { items: [{ at: [1, 2] }] }), "'In.items[0].at' has the type vec3"],
  [() => pack(input, { pad: [1, 2, 3] }), 'float[2], which 3 values'],
  [() => pack(input, { d: '1' }), 'takes numbers, not String'],
  [() => pack(input, [1] as never), 'takes an object'],
  [() => pack(undefined as never, {}), 'the reflection of a uniform or storage block'],
  [() => unpack(output, new ArrayBuffer(8)), 'needs 52 bytes'],
])('says what is wrong with call %#', (call, message) => expect(call).toThrow(message));

it('reads the name of every numeric type in both languages, and of nothing else', () => {
  for (const scalar of SCALARS) {
    const matrices = [2, 3, 4].flatMap((columns) => [2, 3, 4].map((rows) => matrixOf(scalar, columns, rows)));
    for (const type of [...[1, 2, 3, 4].map((length) => vectorOf(scalar, length)), ...matrices])
      for (const name of [glslTypeName(type), wgslTypeName(type)]) expect(numericTypeNamed(name), name).toBe(type);
  }
  expect(['', 'h', 'Light', 'sampler2D', 'myvec3', 'format2'].filter(numericTypeNamed)).toEqual([]);
});
