import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { check, compile } from '../../../src/index.js';

const DECLARATIONS = `enable f16, subgroups;
  struct Pair { a: i32, b: f32 }
  var<private> i: i32; var<private> u: u32; var<private> f: f32; var<private> v: vec3f; var<private> m: mat2x3f;
  var<workgroup> count: atomic<u32>;
  @group(0) @binding(0) var colour: texture_2d<f32>;
  @group(0) @binding(1) var depths: texture_depth_2d_array;
  @group(0) @binding(2) var words: texture_storage_2d<r32uint, write>;
  @group(0) @binding(3) var filtering: sampler;
  @group(0) @binding(4) var comparing: sampler_comparison;
  @group(0) @binding(5) var<storage> bytes: buffer<64>;
  @group(0) @binding(6) var<storage> list: array<f32>;`;

/** The errors of a statement, each with its hint. */
function errorsIn(statement: string): string[] {
  const diagnostics = check(`${DECLARATIONS}\nfn test() { ${statement}; }`, { language: 'wgsl' });
  return diagnostics.map(({ message, hint }) => (hint ? `${message}: ${hint}` : message));
}

/** The type of an expression, read from the error for negating a pointer to a variable that holds it. */
function typeOf(expression: string): string | undefined {
  return /'ptr<function, (.*)>'/.exec(errorsIn(`var x = ${expression}; _ = -&x`)[0])?.[1];
}

describe('overload resolution', () => {
  it.each([
    ['1 + 2', 'i32'],
    ['1 + 2.0', 'f32'],
    ['1 + u', 'u32'],
    ['2 * vec2(1h)', 'vec2<f16>'],
    ['1 << u', 'i32'],
    ['sin(1)', 'f32'],
    ['select(1, 2.0, i > 0)', 'f32'],
    ['m * vec2(1)', 'vec3<f32>'],
    ['v * m', 'vec2<f32>'],
    ['m * transpose(m)', 'mat3x3<f32>'],
    ['v < v', 'vec3<bool>'],
    ['vec4(1, vec2(2u), 3)', 'vec4<u32>'],
    ['mat2x2(1, 2, 3, 4h)', 'mat2x2<f16>'],
    ['array(1, 2.0, 3h)', 'array<f16, 3>'],
    ['frexp(v).exp', 'vec3<i32>'],
    ['bitcast<vec2h>(1)', 'vec2<f16>'],
    ['textureLoad(depths, vec2(u), i, 0)', 'f32'],
    ['textureGather(depths, filtering, v.xy, u)', 'vec4<f32>'],
    ['textureDimensions(words)', 'vec2<u32>'],
    ['atomicCompareExchangeWeak(&count, 1, 2).exchanged', 'bool'],
    ['workgroupUniformLoad(&count)', 'u32'],
    ['bufferView<Pair>(&bytes, u).b', 'f32'],
  ])('gives %s the type %s', (expression, type) => {
    expect(typeOf(expression)).toBe(type);
  });

  it.each([
    ['f * i', "cannot apply '*' to 'f32' and 'i32': write f32(…) around the second operand"],
    ['u + f', "cannot apply '+' to 'u32' and 'f32': write f32(…) around the first operand"],
    ['u * 0.5', 'write f32(…) around the first operand'],
    ['-u', 'write i32(…) around the operand'],
    ['vec2f(i, i)', 'write f32(…) around the first and second arguments'],
    ['m * v', 'the second operand needs 2 components'],
    ['u << i', "cannot apply '<<' to 'u32' and 'i32': write u32(…) around the second operand"],
    ['clamp(v, 0.0, 1.0)', 'write vec3(…) around the second and third arguments'],
    ['sqrt(i)', "no overload of 'sqrt' takes (i32): write f32(…) around the argument"],
    ['pow(f)', "'pow' takes (T, T), where T is S or vecN<S> and S is f32 or f16"],
    ['vec3f(v, v)', "'vec3<f32>' takes one 'f32', 3 components of type 'f32', or any vec3 to convert"],
    ['Pair(1)', "cannot construct 'Pair' from (abstract-int): 'Pair' takes (a: i32, b: f32)"],
    ['array(i, u, v)', 'one or more elements of the same constructible type'],
    ['atomic<u32>()', 'cannot be constructed'],
    ['bitcast(u)', 'write bitcast<T>(…)'],
    ['bitcast<vec2u>(u)', 'with as many bits'],
    ['textureSample(colour, filtering)', 'takes (texture_2d<f32>, sampler, coords: vec2<f32>) or ('],
    ['textureLoad(words, vec2(0))', 'takes a texture that can be read'],
    ['textureSample(depths, comparing, v.xy, 0)', 'takes (texture_depth_2d_array, sampler, '],
    ['arrayLength(&i)', 'a pointer to a runtime-sized array'],
  ])('explains why no overload fits %s', (expression, text) => {
    expect(errorsIn(`_ = ${expression}`)).toEqual([expect.stringContaining(text)]);
  });
});

describe('const-expressions', () => {
  it.each([
    '9007199254740993 - 9007199254740992 == 1',
    '(1 << 62) >> 61 == 2 && -1 >> 100 == -1 && 0 << 100 == 0',
    '2147483647i + 1i == -2147483648 && 0u - 1u == 4294967295',
    '-7 / 2 == -3 && -7 % 2 == -1 && 7.5 % -2 == 1.5',
    '0.1 + 0.2 != 0.3 && 0.1f + 0.2f == 0.3f && 2048h + 1h == 2048h',
    '1e300 * 1e8 / 1e307 < 11',
    'i32(1e20f) == 2147483520 && i32(1e20) == 2147483647 && u32(-1.5) == 0 && u32(-1i) == 0xffffffff',
    'bitcast<u32>(0xffffffff) == 0xffffffff && bitcast<u32>(1.0) == 0x3f800000',
    'bitcast<u32>(-1) == 0xffffffff && 65504h % 255h == 224 && ldexp(1.0, 200i) == 0x1p200',
    'all(bitcast<vec2h>(0x40003c00u) == vec2(1, 2))',
    'round(2.5) == 2 && round(-3.5) == -4 && sign(-3) == -1 && abs(-3) == 3',
    'frexp(1e300).exp == 997 && modf(-1.5).fract == -0.5 && ldexp(1.0, 1000) == 0x1p1000',
    'ldexp(1f, -149) > 0 && quantizeToF16(0x1p-24f) == 0x1p-24f',
    'pack4x8snorm(vec4(-0.5, 0.5, -2, 2)) == 0x7f8140c1',
    'determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18',
    'all(mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10) == vec3(41, 52, 63))',
    'all(cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)) && distance(vec2(1, 1), vec2(4, 5)) == 5',
    'all(refract(vec2(1, 0), vec2(0, 1), 2) == vec2()) && all(reflect(vec2(1, -1), vec2(0, 1)) == vec2(1))',
    'smoothstep(2, 0, 0.5) == 0.84375 && mix(vec2(0, 10), vec2(10, 0), 0.25).y == 7.5',
    'array<Pair, 2>()[1].b == 0 && vec4(vec2(1, 2), 3, 4).y == 2 && mat2x2(1, 2, 3, 4)[1].x == 3',
  ])('finds that %s', (condition) => {
    expect(errorsIn(`const_assert ${condition}`)).toEqual([]);
  });

  it.each([
    ['9223372036854775807 + 1', "9223372036854775807 + 1 overflows 'abstract-int'"],
    ['dot(vec2(1 << 62, 1 << 62), vec2(1, 1))', "overflows 'abstract-int'"],
    ['1e38f * 10', "1e+38 * 10 has no finite value in 'f32'"],
    ['256h * 256h', "no finite value in 'f16'"],
    ['1.0 / 0', "no finite value in 'abstract-float'"],
    ['length(vec2(1e20f))', "no finite value in 'f32'"],
    ['faceForward(vec2(1f), vec2(1e20f), vec2(1e20f))', "no finite value in 'vec2<f32>'"],
    ['bitcast<f32>(0x7f800000u)', "no finite value in 'f32'"],
    ['unpack2x16float(0x7c00)', 'no finite value'],
    ['sqrt(-0.1f)', 'sqrt(-0.1) is not defined: the argument must not be negative'],
    ['pow(-2, 2)', 'is not defined'],
    ['normalize(vec2f())', 'must not be zero'],
    ['bitcast<u32>(4294967296)', 'to 4294967295'],
    ['u32(-1)', "-1 does not fit in 'u32': its range is 0 to 4294967295"],
    ['vec2h(vec2(1, 65505))', "65505 does not fit in 'f16'"],
    ['u + 4294967296', "4294967296 does not fit in 'u32'"],
    ['-2147483648 / -1i', "overflows 'i32'"],
    ['1i << 31', "1 << 31 overflows 'i32'"],
    ['1 << 63', "overflows 'abstract-int'"],
    ['pack2x16float(vec2(1e5))', 'must be from -65504 to 65504'],
  ])('rejects %s', (expression, text) => {
    expect(errorsIn(`_ = ${expression}`)).toEqual([expect.stringContaining(text)]);
  });
});

describe('arguments that are known beside others that are not', () => {
  it.each([
    ['i / X', '1', '0', 'divides an integer by zero'],
    ['u % vec2(1, X)', '1', '0', 'divides an integer by zero'],
    ['u >> X', '31', '32', 'less than 32'],
    ['clamp(f, X, 1)', '1', '2', 'greater than the high bound'],
    ['smoothstep(vec3(0, 0, X), vec3(1), v)', '2', '1', 'must differ'],
    ['extractBits(u, 30, X)', '2', '3', 'does not fit in 32 bits'],
    ['insertBits(u, u, X, 1)', '31', '0xffffffff', 'does not fit in 32 bits'],
    ['ldexp(f, X)', '128', '129', 'at most 128'],
    ['textureSampleLevel(colour, filtering, v.xy, 0, vec2(X))', '-8', '8', 'from -8 to 7'],
    ['textureGather(X, colour, filtering, v.xy)', '3', '4', 'from 0 to 3'],
    ['subgroupShuffle(f, X)', '127', '128', 'from 0 to 127'],
    ['quadBroadcast(f, X)', '3', '-1', 'from 0 to 3'],
    ['bufferView<vec4f>(&bytes, X)', '16', '8', 'a multiple of 16'],
    ['bufferView<vec4f>(&bytes, X)', '48', '64', "does not fit in 'buffer<64>'"],
    ['bufferArrayView<array<vec2f>>(&bytes, u, X)', '16', '12', 'ends inside an element'],
  ])('accepts %s with %s, but not with %s', (expression, good, bad, text) => {
    expect(errorsIn(`_ = ${expression.replace('X', good)}`)).toEqual([]);
    expect(errorsIn(`_ = ${expression.replace('X', bad)}`)).toEqual([expect.stringContaining(text)]);
  });
});

describe('functions that the IR has no operation for', () => {
  const cases: [call: string, x: number, result: number][] = [
    ['countLeadingZeros(x)', 0, 32],
    ['countLeadingZeros(i32(x))', 0x80000000, 0],
    ['countLeadingZeros(x)', 0x12345, 15],
    ['countTrailingZeros(i32(x))', 0, 32],
    ['countTrailingZeros(x)', 0x80000000, 31],
    ['dot4I8Packed(x, 0x7f80ff01)', 0x80800203, 129],
    ['dot4U8Packed(x, x)', 0xffffffff, 260100],
    ['pack4xI8(vec4(i32(x), -1, 2, 259))', 0x180, 0x0302ff80],
    ['pack4xU8(vec4(x, 1, 2, 0x1ff))', 0x180, 0xff020180],
    ['pack4xI8Clamp(vec4(i32(x), -200, 2, -1))', 0x180, 0xff02807f],
    ['pack4xU8Clamp(vec4(x, 1, 2, 3))', 0x180, 0x030201ff],
    ['unpack4xI8(x).z', 0x01fe0304, 0xfffffffe],
    ['unpack4xU8(x).z', 0x01fe0304, 0xfe],
  ];
  const functions = cases.map(([call], i) => `fn f${i}(x: u32) -> u32 { return u32(${call}); }`).join('\n');

  it.each(cases.map((row, i) => [...row, i] as const))('computes %s of %d', (call, x, result, i) => {
    expect(loadShader(functions, { language: 'wgsl' }).call(`f${i}`, x)).toBe(result);
    expect(errorsIn(`const x = ${x}u; const_assert u32(${call}) == ${result}`)).toEqual([]);
  });

  it('keeps each whole in WGSL', () => {
    const stores = cases.map(([call], i) => `out[${i}] = u32(${call});`).join('\n');
    const source = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
      @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) { let x = out[i]; ${stores} }`;
    const { code } = compile(source, { language: 'wgsl', target: 'wgsl' });
    for (const [call] of cases) expect(code).toContain(call.slice(0, call.indexOf('(') + 1));
  });
});

describe('translation', () => {
  it('keeps a storage barrier as the only barrier', () => {
    const source = `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
      @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
        data[i] = i; storageBarrier(); data[i + 2] = data[1 - i];
      }`;
    const { code } = compile(source, { language: 'wgsl', target: 'wgsl' });
    expect(code.match(/\w+Barrier/g)).toEqual(['storageBarrier']);
  });

  it('gives SPIR-V a constant where it needs one, even without the optimizer', () => {
    const source = `enable subgroups;
      @group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
      @fragment fn main() -> @location(0) vec4f { return quadBroadcast(textureGather(1u, t, s, vec2(0.5)), 1i); }`;
    const options = { language: 'wgsl', optimize: false } as const;
    expect(compile(source, { ...options, target: 'ir' }).code).toMatch(/gather\[coord, component\] .*, 1$/m);
    expect(compile(source, { ...options, target: 'spirv' }).code).toBeInstanceOf(Uint32Array);
  });
});

describe.each(['interpreter', 'simd'] as const)('texture functions on the engine %s', (engine) => {
  // Both textures have two layers of 2×2 texels, and a second level. Each texel has a value of its own.
  const texture = {
    width: 2,
    height: 2,
    depth: 2,
    data: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8).map((n) => n / 16),
    mipmaps: [Float32Array.of(9 / 16, 10 / 16)],
  };
  const cases: [expression: string, expected: number][] = [
    ['16 * textureLoad(colour, vec2u(1, 0), one, 0).x', 6],
    ['16 * textureLoad(depths, vec2(0), 0, one)', 9],
    ['16 * textureSampleLevel(colour, nearest, vec2(0.25, 0.75), one, 0).x', 7],
    ['16 * textureSampleLevel(colour, nearest, vec2(0.25), 9 * one, 0, vec2(1, 1)).x', 8],
    ['16 * textureSampleLevel(depths, nearest, vec2(0.25), 1, one)', 10],
    ['16 * textureSampleGrad(colour, nearest, vec2(0.25), 0, vec2(1, 0), vec2(0, 1)).x', 9],
    ['16 * dot(textureGather(0, colour, nearest, vec2(0.5), 0), vec4(1000, 100, 10, 1))', 3421],
    ['16 * textureGather(depths, nearest, vec2(0.5), one).w', 5],
    ['textureSampleCompareLevel(depths, lessEqual, vec2(0.75), 0, 0.2)', 1],
    ['textureSampleCompareLevel(depths, lessEqual, vec2(0.25), 0, 0.2)', 0],
    ['dot(textureGatherCompare(depths, lessEqual, vec2(0.5), 0, 0.15), vec4(1000, 100, 10, 1))', 1100],
    ['f32(textureDimensions(colour).x * 10 + textureDimensions(depths, one).y)', 21],
    ['f32(textureNumLayers(colour) * 10 + textureNumLevels(depths))', 22],
  ];

  it('reads the texels that the operands name', async () => {
    const source = `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
      @group(0) @binding(1) var colour: texture_2d_array<f32>;
      @group(0) @binding(2) var depths: texture_depth_2d_array;
      @group(0) @binding(3) var nearest: sampler;
      @group(0) @binding(4) var lessEqual: sampler_comparison;
      @compute @workgroup_size(1) fn main(@builtin(num_workgroups) counts: vec3u) {
        let one = counts.x;
        ${cases.map(([expression], i) => `out[${i}] = ${expression};`).join('\n')}
      }`;
    const out = new Float32Array(cases.length);
    await loadShader(source, { language: 'wgsl', engine, threads: 1 }).dispatch([1], {
      buffers: { out },
      textures: { colour: texture, depths: texture },
      samplers: { nearest: { mipmapFilter: 'nearest' }, lessEqual: { compare: 'less-equal' } },
    });
    expect([...out]).toEqual(cases.map(([, expected]) => expected));
  });
});
