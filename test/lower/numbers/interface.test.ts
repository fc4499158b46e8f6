/** Lowered numbers in memory, between stages and between invocations. */
import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../../src/index.js';
import { CPU } from '../../../src/targets/interpreter/features.js';
import { INTERPRETER_TARGET } from '../../../src/targets/interpreter/index.js';
import { compute, draw, drawAlike, QUAD } from '../../link/lowered.js';
import { wgslErrors } from '../../support/dawn.js';
import { checkEachPass } from '../../support/run-ir.js';

const HEADER = `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
`;

const kernel = (declarations: string, body: string): string => `${HEADER}layout(local_size_x = 8) in;
  ${declarations}
  void main() { uint i = gl_LocalInvocationIndex; ${body} }`;

const wordsOf = ({ buffer }: ArrayBufferView): number[] => [...new Uint32Array(buffer)];
const eight = <T>(make: (i: number) => T): T[] => Array.from({ length: 8 }, (_, i) => make(i));

const BYTES = kernel(
  'layout(binding = 0) buffer Out { int8_t bytes[8]; uint16_t shorts[]; };',
  'bytes[i] = int8_t(-1 - int(i)); if (i % 3u != 0u) shorts[i] = uint16_t(i * 10000u + uint(shorts.length()));',
);

const MATRICES = kernel(
  `layout(binding = 1, row_major) uniform In { float scale; dmat2x3 m; i64vec3 v[2]; };
   layout(binding = 0, scalar) buffer Out { dvec3 column; int64_t picked[8]; };`,
  'if (i == 0u) column = m[int(scale)] * scale; picked[i] = v[i & 1u][i % 3u];',
);

const STRUCTS = kernel(
  `struct Item { uint8_t tag; u64vec2 keys; double weight; };
   const Item TABLE[2] = Item[](Item(uint8_t(200), u64vec2(1ul << 40, 5), 0.1lf), Item(uint8_t(7), u64vec2(6, 7), -2.0lf));
   shared Item items[8];
   layout(binding = 0) buffer Out { uint64_t sums[8]; };
   void grow(inout Item item, uint lane) { item.tag += uint8_t(100); item.keys[lane] *= 3ul; item.weight *= 10.0lf; }`,
  `Item item = TABLE[i & 1u];
   grow(item, i >> 2);
   items[i] = item;
   barrier();
   item = items[7u - i];
   sums[i] = item.tag + item.keys.x + item.keys.y + uint64_t(abs(item.weight));`,
);

const SUBGROUPS = kernel(
  'layout(binding = 0) buffer Out { uint64_t sums[8]; double swapped[8]; int least[8]; };',
  `sums[i] = subgroupAdd(0xfffffffful) + subgroupExclusiveAdd(1ul << 32);
   swapped[i] = subgroupShuffleXor(double(i) / 3.0lf, 1u);
   least[i] = subgroupExclusiveMin(int8_t(5 - int(i)));`,
);

describe('lowered numbers in memory', () => {
  it("keep their neighbours' bytes", () => {
    const shorts = Uint16Array.from(eight((i) => (i % 3 ? i * 10000 + 8 : 0)));
    expect(compute(BYTES, 6)).toEqual([...wordsOf(Int8Array.from(eight((i) => -1 - i))), ...wordsOf(shorts)]);
  });

  it('keep the layout of a uniform block', () => {
    const v = [1n, -2n, 3n << 40n, 4n, 5n, -6n << 50n];
    const uniforms = { scale: 1, m: [1, 2, 3, 0.1, 0.2, 0.3], v };
    const picked = BigInt64Array.from(eight((i) => v[3 * (i & 1) + (i % 3)]));
    expect(compute(MATRICES, 22, { uniforms })).toEqual([
      ...wordsOf(Float64Array.of(0.1, 0.2, 0.3)),
      ...wordsOf(picked),
    ]);
  });

  it('pass through constants, parameters and shared memory', () => {
    const even = [44n + (3n << 40n) + 5n + 1n, 44n + (1n << 40n) + 15n + 1n];
    const odd = [107n + 18n + 7n + 20n, 107n + 6n + 21n + 20n];
    const sums = eight((i) => (i & 1 ? odd : even)[i >> 2]).reverse();
    expect(compute(STRUCTS, 16)).toEqual(wordsOf(BigUint64Array.from(sums)));
  });

  it('pass between the invocations of a subgroup', () => {
    expect(compute(SUBGROUPS, 40)).toEqual([
      ...wordsOf(BigUint64Array.from(eight((i) => 8n * 0xffffffffn + (BigInt(i) << 32n)))),
      ...wordsOf(Float64Array.from(eight((i) => (i ^ 1) / 3))),
      ...eight((i) => (i ? 6 - i : 127) >>> 0),
    ]);
  });

  it.each(Object.entries({ BYTES, MATRICES, STRUCTS, SUBGROUPS }))('give valid WGSL: %s', async (_, source) => {
    for (const options of [{}, { lower: 'all', optimize: false }] as const) {
      const { code } = compile(source, { ...options, stage: 'compute', afterPass: checkEachPass });
      expect(await wgslErrors(code)).toEqual([]);
    }
  });

  it("are reflected with the author's types and offsets", () => {
    const [, block] = compile(MATRICES, { stage: 'compute' }).reflection.bindings;
    expect(block).toMatchObject({
      size: 128,
      members: [
        { name: 'scale', offset: 0 },
        { name: 'm', type: 'dmat2x3', offset: 16 },
        { name: 'v', type: 'i64vec3', offset: 64 },
      ],
    });
  });
});

describe('lowered numbers on Vulkan', () => {
  const options = { stage: 'compute', target: 'spirv', lower: 'all', afterPass: checkEachPass } as const;

  it('may be in an array of blocks', () => {
    const source = kernel('layout(binding = 0) buffer Bytes { uint8_t n[6]; } blocks[2];', 'blocks[i].n[i]++;');
    expect(compile(source, options).reflection.bindings).toMatchObject([{ count: 2, members: [{ type: 'uint8_t' }] }]);
  });

  it('freeze the specialization constants that have their types', () => {
    const source = kernel(
      `layout(constant_id = 0) const int8_t N = int8_t(3); layout(constant_id = 1) const int M = 2;
       shared float cells[int(N)];`,
      'cells[i] = M;',
    );
    const { overrides } = compile(source, options).reflection;
    expect(overrides.flatMap(({ name, overridable }) => (overridable ? [name] : []))).toEqual(['M']);
  });
});

describe('lowered numbers between stages', () => {
  const program = {
    vertex: `${HEADER}in vec2 corner; in dvec3 given;
      flat out dvec3 thirds; flat out i64vec2 longs[2]; flat out int16_t small;
      void main() {
        gl_Position = vec4(corner, 0, 1);
        thirds = given;
        thirds[int(given.x)] /= 3.0lf;
        longs = i64vec2[](i64vec2(1, -2), i64vec2(3, 5l << 40));
        small = int16_t(-7);
      }`,
    fragment: `${HEADER}flat in dvec3 thirds; flat in i64vec2 longs[2]; flat in int16_t small; out vec4 color;
      void main() { color = vec4(thirds.z == 1.0lf / 3.0lf, thirds.y, longs[int(thirds.x) - 1].y >> 40, small); }`,
  };
  const attributes = { corner: QUAD, given: eight(() => [2, 0.5, 1]).flat() };

  it('arrive whole', () => {
    const options = { attributes, vertexCount: 4 };
    const capabilities = { ...CPU, int16: false, int64: false, float64: false };
    expect(draw(program, options, { target: INTERPRETER_TARGET, capabilities })[0]).toEqual([1, 0.5, 5, -7]);
  });

  it('arrive whole in the varyings of WGSL', () => {
    const vertex = program.vertex.replace('in dvec3 given;', 'uniform dvec3 given;');
    const options = { attributes: { corner: QUAD }, uniforms: { given: [2, 0.5, 1] } };
    expect(drawAlike({ ...program, vertex }, options)).toEqual([1, 0.5, 5, -7]);
  });

  it("give valid WGSL, and are reflected with the author's types", async () => {
    const { vertex, fragment } = compileProgram(program, { afterPass: checkEachPass });
    expect(await wgslErrors(vertex.code)).toEqual([]);
    expect(await wgslErrors(fragment.code)).toEqual([]);
    expect(vertex.reflection.inputs[1]).toMatchObject({ name: 'given', type: 'dvec3', location: 1, used: true });
  });
});

describe('the cost of lowered numbers', () => {
  const codeOf = (body: string, options: CompileOptions<'wgsl'> = {}): string =>
    compile(kernel('layout(binding = 0) buffer Out { uvec2 a, b; };', body), { ...options, stage: 'compute' }).code;
  const functionsOf = (code: string): string[] => [...code.matchAll(/^fn (\w+)/gm)].map(([, name]) => name).sort();

  it('is nothing for a shader that has none', () => {
    expect(codeOf('a = a * b + i;', { lower: 'all' })).toBe(codeOf('a = a * b + i;'));
  });

  it('is one copy of each routine that is used', () => {
    const body = 'uint64_t x = pack64(a); a = unpack32(x * x * pack64(b) ^ x >> 33);';
    expect(functionsOf(codeOf(body))).toEqual(['main', 'mul_high', 'multiply64']);
  });
});
