/** Shaders whose floats a WebGPU or WebGL driver changes, unless the output guards them. Each has the words that it must give. */

export interface FloatCase {
  name: string;
  /** Declarations. */
  head?: string;
  /** Statements. `f(k)` is the input `i[k]` as a float. */
  body?: string;
  input: number[];
  /** Expressions of type `uint`, each with its value. */
  results: [expression: string, word: number][];
  /** SwiftShader's `packHalf2x16` makes a NaN of an infinity, so it cannot judge such a case. */
  packsInfinity?: boolean;
}

const bits = (x: number): number => new Uint32Array(Float32Array.of(x).buffer)[0];
const [NAN, MINUS_ZERO] = [0x7fc00000, 0x80000000];
const truths = (value: number, ...tests: string[]): FloatCase['results'] =>
  tests.map((test) => [`uint(${test})`, value]);
const floats = (value: number, ...terms: string[]): FloatCase['results'] =>
  terms.map((term) => [`floatBitsToUint(${term})`, bits(value)]);

export const NAN_CASES: FloatCase[] = [
  {
    name: 'a NaN is unequal to itself',
    head: 'bool differ(float a, float b) { return a != b; }',
    body: 'float x = f(0), y = f(1); vec2 v = vec2(x, y);',
    input: [NAN, bits(1)],
    results: [
      ...truths(1, 'x != x', '!(x == x)', 'v.x != v.x', 'v != v', 'notEqual(v, v).x', 'differ(x, x)', 'y == y'),
      ...truths(0, 'x == x', 'y != y', 'v == v', 'notEqual(v, v).y', 'equal(v, v).x', 'differ(y, y)'),
    ],
  },
  {
    name: 'a NaN is unequal to a number, and neither less nor greater',
    head: 'struct S { float a[2]; };',
    body: `float x = f(0), y = f(1), z = f(2);
      uint otherwise = 0u, trips = 0u;
      if (x == y) {} else otherwise = i[1] / i[2];
      for (float t = x; t != y; t = z) trips++;
      for (float t = x; ; t = z) { if (t == y) break; trips++; }`,
    input: [NAN, bits(1), bits(1)],
    results: [
      ...truths(
        1,
        'x != y',
        'x != 0.0',
        '!(x == y)',
        'bool(x)',
        'notEqual(vec2(x, y), vec2(z)).x',
        'mat2(x) != mat2(y)',
      ),
      ...truths(1, 'S(float[](y, x)) != S(float[](z, y))', '!(x < y)', '!(x <= y)', '!(x > y)', '!(x >= y)'),
      ...truths(0, 'x == y', 'x < y', 'x <= y', 'x > y', 'x >= y', 'x >= x', 'x < y || x >= y', 'y != z'),
      ['otherwise', 1],
      ['trips', 2],
    ],
  },
  {
    name: 'a NaN of 16 bits is unequal to everything',
    body: 'f16vec2 h = unpackFloat2x16(i[0]);',
    input: [0x3c007e00],
    results: [...truths(1, 'h.x != h.x', 'h.x != h.y'), ...truths(0, 'h.y != h.y', 'h.x == h.y')],
  },
];

export const PRECISE_CASES: FloatCase[] = [
  {
    name: 'a precise sum with a large constant rounds to a whole number',
    head: `float shifted(float x) { return x + 12582912.0; }
      precise float whole(float x) { return (x + 12582912.0) - 12582912.0; }`,
    body: `precise float a = (f(0) + 12582912.0) - 12582912.0, b = shifted(f(1)) - 12582912.0;
      precise vec2 v = (vec2(f(0), f(1)) + 12582912.0) - 12582912.0;
      precise mat2 m = (mat2(f(2)) + mat2(12582912.0)) - mat2(12582912.0);`,
    input: [bits(2.6), bits(3.3), bits(2.9), bits(3.1)],
    results: floats(3, 'a', 'b', 'v.x', 'v.y', 'm[1][1]', 'whole(f(3))'),
  },
  {
    name: 'a precise compensated sum keeps what plain addition loses',
    body: `precise float sum = f(0), lost = 0.0;
      for (uint k = 0u; k < i[2]; k++) {
        float term = f(1) - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
      }
      float a = f(0), b = f(1), s = a + b, part = s - a;
      precise float error = (a - (s - part)) + (b - part);`,
    input: [bits(2 ** 24), bits(0.5), 8],
    results: [...floats(2 ** 24 + 4, 'sum'), ...floats(0.5, 'error')],
  },
  {
    name: 'a precise product is rounded before it is added',
    body: `precise float a = f(0) * f(0) - f(1), b = f(0) * f(2) - f(2) * f(0);
      precise float third = (f(3) * 0.1) * 10.0;`,
    input: [bits(1 + 2 ** -12), bits(1 + 2 ** -11), bits(1 + 2 ** -13), bits(9)],
    results: [...floats(0, 'a', 'b'), ...floats(Math.fround(9 * Math.fround(0.1)) * 10, 'third')],
  },
  {
    name: 'a precise sum of 16-bit floats is rounded to 16 bits',
    body: `precise float16_t h = (float16_t(f(0)) + 1536.0hf) - 1536.0hf;
      precise float x = float(float16_t(f(1))) + 1.0;`,
    input: [bits(2.625), bits(2 + 2 ** -12)],
    results: floats(3, 'float(h)', 'x'),
  },
];

/** GLSL leaves these open, and glslang does not mark them, so only tepui's own reading of GLSL has the result. */
export const BOUND_CASE: FloatCase = {
  name: 'a precise min, max or clamp gives a number before a NaN',
  body: `precise float a = min(f(0), f(1)), b = min(f(1), f(0)), c = max(f(0), f(1)), d = max(f(1), f(0));
    precise vec2 e = clamp(vec2(f(0), f(1)), f(1), f(2));
    precise float unit = clamp(f(0), 0.0, 1.0), least = min(f(2), f(1)), most = max(f(1), f(2));`,
  input: [NAN, bits(3), bits(5)],
  results: [...floats(3, 'a', 'b', 'c', 'd', 'e.x', 'e.y', 'least'), ...floats(0, 'unit'), ...floats(5, 'most')],
};

export const MINUS_ZERO_CASES: FloatCase[] = [
  {
    name: 'a constant -0.0 keeps its sign',
    head: `const float TABLE[3] = float[](0.0, -0.0, 2.0);
      struct S { float plus, minus; };
      const S PAIRS[2] = S[](S(0.0, 0.0), S(0.0, -0.0));
      vec2 global = vec2(0.0, -0.0);
      float element(uint k) { return TABLE[k]; }`,
    body: 'uint k = i[0]; if (k == 7u) global = vec2(f(1));',
    input: [1, bits(5)],
    results: [
      ...floats(-0, 'TABLE[k]', 'element(k)', 'PAIRS[k].minus', 'global[k]', 'k == 1u ? -0.0 : f(1)'),
      ...floats(-0, 'vec2(0.0, -0.0)[k]', 'vec3(f(1), -0.0, 0.0)[k]', 'mat2(0.0, 0.0, 0.0, -0.0)[k][k]'),
      ...floats(0, 'TABLE[k - 1u]', 'PAIRS[k].plus', 'vec2(-0.0, 0.0)[k]'),
      ['packHalf2x16(vec2(f(1), -0.0))', MINUS_ZERO + 0x4500],
    ],
  },
  {
    name: 'a constant -0.0 of 16 bits keeps its sign',
    head: 'const float16_t TABLE[3] = float16_t[](0.0hf, -0.0hf, 2.0hf);',
    input: [1],
    results: [
      ['packFloat2x16(f16vec2(TABLE[i[0] + 1u], TABLE[i[0]]))', MINUS_ZERO + 0x4000],
      ['packFloat2x16(f16vec2(i[0], -0.0hf))', MINUS_ZERO + 0x3c00],
    ],
  },
];

export const HALF_BITCAST_CASES: FloatCase[] = [
  {
    name: 'the bits of 16-bit floats are read and written',
    body: 'f16vec2 h = unpackFloat2x16(i[0]), edges = unpackFloat2x16(i[1]);',
    input: [0xc0003e00, 0xfbff0001],
    results: [
      ...floats(1.5, 'float(h.x)', 'float(uint16BitsToHalf(uint16_t(i[0])))'),
      ...floats(-2, 'float(h.y)', 'float(uint16BitsToHalf(u16vec3(i[1], i[0], i[0] >> 16)).z)'),
      ['packFloat2x16(h * h)', 0x44004080],
      ['packFloat2x16(edges.yx)', 0x0001fbff],
      ['uint(halfBitsToUint16(h.x + h.y))', 0xb800],
    ],
  },
  {
    name: 'the bits of an infinite 16-bit float are kept',
    input: [0xfc007c00],
    results: [['packFloat2x16(unpackFloat2x16(i[0]).yx)', 0x7c00fc00]],
    packsInfinity: true,
  },
];

export const HALF_FREXP_CASE: FloatCase = {
  name: 'a 16-bit float is split into mantissa and exponent',
  body: 'ivec2 exponents; f16vec2 mantissas = frexp(unpackFloat2x16(i[0]), exponents);',
  input: [0xc4003e00],
  results: [
    ['packFloat2x16(mantissas)', 0xb8003a00],
    ['uint(exponents.x)', 1],
    ['uint(exponents.y)', 3],
  ],
};

export const FLOAT_CASES = [
  ...NAN_CASES,
  ...PRECISE_CASES,
  BOUND_CASE,
  ...MINUS_ZERO_CASES,
  ...HALF_BITCAST_CASES,
  HALF_FREXP_CASE,
];

export const wordsOf = ({ results }: FloatCase): number[] => results.map(([, word]) => word);

function shader({ head = '', body = '', results }: FloatCase, declarations: string, ending: string): string {
  return `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    ${declarations}
    float f(int k) { return uintBitsToFloat(i[k]); }
    ${head}
    void main() {
      ${body}
      ${results.map(([expression], k) => `o[${k}] = ${expression};`).join('\n')}
      ${ending}
    }`;
}

/** It reads binding 0 and writes binding 1. */
export function computeShader(tested: FloatCase): string {
  const buffers = 'layout(binding = 0) buffer In { uint i[]; }; layout(binding = 1) buffer Out { uint o[]; };';
  return shader(tested, `layout(local_size_x = 1) in; ${buffers}`, '');
}

/** It reads its one uniform, and gives each pixel of a row one word. */
export function fragmentShader(tested: FloatCase): string {
  const { input, results } = tested;
  const declarations = `uniform uint i[${input.length}]; uint o[${results.length}]; out vec4 color;`;
  return shader(tested, declarations, 'color = unpackUnorm4x8(o[int(gl_FragCoord.x)]);');
}
