/** Each operation has a form for operands that vary, for uniform ones and for constants. All must match the interpreter. */
import { describe, expect, it } from 'vitest';
import { agreed, compute, ramp } from './compare.js';

const INTEGERS = [0, 1, 2, 3, 7, 31, 32, 33, 641, 2 ** 24 + 1, 2 ** 31 - 1, 2 ** 31, 0x9e3779b9, -7, -2, -1];
const FLOATS = [
  0,
  -0,
  1,
  -1,
  0.5,
  -2.5,
  3.5,
  1e-40,
  7.25,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  3e38,
  Infinity,
  -Infinity,
  NaN,
];
const bitsOf = (floats: number[]): Uint32Array => new Uint32Array(Float32Array.from(floats).buffer);

/** Where `a` and `b` come from. Along x, ids vary within a quad; along y they do not. */
const FORMS = {
  varying: ['x', 'x + y'],
  'varying and uniform': ['x', 'y'],
  'uniform and varying': ['y', 'x'],
  uniform: ['y', 'y + gl_WorkGroupID.z'],
};

function table(type: string, [a, b]: string[], expressions: string[]): string {
  return `layout(local_size_x = 16) in;
    layout(binding = 0) readonly buffer Operands { ${type} operands[16]; };
    layout(binding = 1) buffer Results { uint results[]; };
    uint bits(uint n) { return n; }
    uint bits(int n) { return uint(n); }
    uint bits(bool b) { return uint(b); }
    uint bits(float f) { return isnan(f) ? 77u : floatBitsToUint(f); }
    void main() {
      uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y;
      uint at = ${expressions.length}u * (x + 16u * (y + 16u * gl_WorkGroupID.z));
      precise ${type} a = operands[(${a}) & 15u], b = operands[(${b}) & 15u];
      ${expressions.map((expression, i) => `results[at + ${i}u] = bits(${expression});`).join('\n')}
    }`;
}

const operators = (list: string): string[] => list.split(' ').map((operator) => `a ${operator} b`);
const calls = (list: string, args: string): string[] => list.split(' ').map((name) => `${name}(${args})`);

describe.each(Object.entries(FORMS))('operands that are %s', (name, form) => {
  const depth = name === 'uniform' ? 2 : 1;
  const check = (type: string, operands: Uint32Array, expressions: string[]): Promise<unknown> =>
    agreed(table(type, form, expressions), [1, 16, depth], operands, new Uint32Array(256 * depth * expressions.length));

  it.each(['int', 'uint'])('%s', (type) =>
    check(type, Uint32Array.from(INTEGERS), [
      ...operators('+ - * / % & | ^ << >> < <= > >= == !='),
      ...calls('min max', 'a, b'),
      ...['a < b ? a + b : a', 'a < b ? a : a - b'],
      ...calls('float bitCount findLSB findMSB bitfieldReverse', 'a'),
      ...[1, 3, 7, 8, 641, 2 ** 31 - 1].flatMap((n) => [`a / ${type}(${n})`, `a % ${type}(${n})`, `a * ${type}(${n})`]),
      ...(type === 'int'
        ? ['abs(a)', 'sign(a)', '-a', 'a / -3', 'a % -8']
        : ['~a', 'a / 0x80000001u', 'a % 0x80000000u']),
    ]),
  );

  it('float', () =>
    check('float', bitsOf(FLOATS), [
      ...operators('+ - * / < <= > >= == !='),
      ...calls('floor ceil trunc roundEven abs sqrt isnan isinf int uint bool', 'a'),
      ...['-a', 'step(a, b)', 'a < b ? a : b', 'b < a ? a : b', 'abs(min(a, 2.0))', 'abs(max(a, 2.0))'],
      // A sum that only some lanes update must leave -0 in the others, and a known number needs no test for a NaN.
      ...['b > 1.0 ? a + b : a', 'b > 1.0 ? a : b + a', 'b > 1.0 ? a - b : a', 'b > 1.0 ? b - a : a'],
      ...['abs(min(a, 1.0 - step(a, b)))', 'abs(max(step(a, b), a))', 'abs(max(a, max(a, 2.0) - max(b, 2.0)))'],
    ]));
});

describe('subgroups', () => {
  it.each([
    ['all lanes', 'true'],
    ['some lanes', '(n & 3u) != 1u'],
  ])('work with %s', async (_, condition) => {
    const reductions = ['Add', 'Mul', 'Min', 'Max', 'And', 'Or', 'Xor'].flatMap((name) =>
      ['', 'Inclusive', 'Exclusive'].map((kind) => `subgroup${kind}${name}(n)`),
    );
    const expressions = [
      ...reductions,
      ...[
        'subgroupAdd(float(n))',
        'subgroupMin(int(n) - 9)',
        'subgroupClusteredAdd(n, 2u)',
        'subgroupBroadcastFirst(n)',
      ],
      ...['subgroupElect()', 'subgroupAny(n > 20u)', 'subgroupAll(n > 3u)', 'subgroupAllEqual(n / 16u)'],
      ...['subgroupBallot(n > 9u).x', 'subgroupBallotExclusiveBitCount(subgroupBallot(true))', 'gl_SubgroupLtMask.x'],
      ...['gl_SubgroupID', 'gl_NumSubgroups', 'gl_SubgroupInvocationID', 'gl_SubgroupSize'],
    ];
    await agreed(
      `layout(local_size_x = 14) in;
      layout(binding = 0) buffer Data { uint numbers[14]; uint results[14][${expressions.length}]; };
      void main() {
        uint i = gl_LocalInvocationIndex, n = numbers[i];
        if (${condition}) { ${expressions.map((expression, k) => `results[i][${k}] = uint(${expression});`).join('\n')} }
      }`,
      [1],
      ramp(14 * (expressions.length + 1), (i) => (i * i * 7 + 1) % 29),
    );
  });

  it('exchange values', async () => {
    const results = new Uint32Array(32);
    await compute(`layout(local_size_x = 4) in;
      layout(binding = 0) buffer Data { uvec4 results[2][4]; };
      void main() {
        uint i = gl_LocalInvocationIndex, n = 10u + i;
        uint up = subgroupShuffleUp(n, 1u), down = subgroupShuffleDown(n, 2u);
        results[0][i] = uvec4(subgroupShuffle(n, 3u - i), subgroupShuffleXor(n, 1u), i > 0u ? up : 0u, i < 2u ? down : 0u);
        results[1][i] = uvec4(subgroupBroadcast(n, 2u), subgroupQuadSwapVertical(n), subgroupQuadSwapDiagonal(n), 0u);
      }`).dispatch([1], { buffers: { 0: results } });
    expect([...results]).toEqual([
      ...[13, 11, 0, 12, 12, 10, 10, 13, 11, 13, 11, 0, 10, 12, 12, 0],
      ...[12, 12, 13, 0, 12, 13, 12, 0, 12, 10, 11, 0, 12, 11, 10, 0],
    ]);
  });
});
