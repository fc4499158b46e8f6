/** Bit fields, division by constants and conversions, from GLSL: what the optimizer leaves, and what that computes. */
import { describe, expect, it } from 'vitest';
import type { CompileOptions } from '../../src/driver/options.js';
import { findNeeds } from '../../src/features/needs.js';
import { compile } from '../../src/index.js';
import { Op } from '../../src/ir/op.js';
import { parseModule } from '../../src/ir/parse.js';
import { walkModule } from '../../src/ir/walk.js';
import { interpret } from '../support/run-ir.js';

const EDGES = [0, 1, 6, 7, 15, 16, 31, 100, 0x7fffffff, 0x80000000, 0x80000001, 0xdeadbeef, 0xfffffff9, 0xffffffff];

const shader = (expression: string): string => `#version 450
  #extension GL_ARB_gpu_shader_int64 : require
  layout(local_size_x = 16) in;
  layout(binding = 0) buffer In { uint a[]; };
  layout(binding = 1) buffer Out { uint result[]; };
  void main() {
    uint id = gl_LocalInvocationID.x, x = a[id], y = a[15u - id], free = a[id + 16u];
    uint bits = y & 15u, offset = free % 17u;
    int s = int(x);
    uint64_t wide = packUint2x32(uvec2(y, x));
    result[id] = uint(${expression});
  }`;

/** The operations that are left. They must compute what the source does, on inputs that keep its shifts defined. */
function operations(expression: string, options: CompileOptions = {}): string[] {
  const [plain, optimized] = [{ optimize: false }, options].map((each) =>
    parseModule(compile(shader(expression), { stage: 'compute', target: 'ir', ...each }).code),
  );
  const input = Uint32Array.from({ length: 32 }, (_, i) => (i < 16 ? EDGES[i % EDGES.length] : (i * 7) % 32));
  expect(interpret(optimized, input, 16)).toEqual(interpret(plain, input, 16));
  const ops: string[] = [];
  walkModule(optimized, ({ op }) => ops.push(Op[op]));
  return ops;
}

const MASK = '((1u << bits) - 1u)';
const FIELD = `(${MASK} << offset)`;

const RECOGNIZED = [
  [FIELD, 'bitfieldInsert'],
  ['((1 << int(bits)) - 1) << int(offset)', 'bitfieldInsert'],
  ['~(~0u << bits) << offset', 'bitfieldInsert'],
  ['((1u << id) - 1u) << (id + 2u)', 'bitfieldInsert'],
  [`(x >> offset) & ${MASK}`, 'bitfieldExtract'],
  ['(x >> offset) & uint((1 << bits) - 1)', 'bitfieldExtract'],
  ['(s >> offset) & ((1 << bits) - 1)', 'bitfieldExtract'],
  [`(x & ${FIELD}) >> offset`, 'bitfieldExtract'],
  [`x & ${MASK}`, 'bitfieldExtract'],
  ['(x >> offset) & 255u', 'bitfieldExtract'],
  ['(x & 0xff00u) >> 8', 'bitfieldExtract'],
  ['s << 8 >> 24', 'bitfieldExtract'],
  [`(x & ~${FIELD}) | ((y << offset) & ${FIELD})`, 'bitfieldInsert'],
  [`((y & ${MASK}) << offset) | (~${FIELD} & x)`, 'bitfieldInsert'],
  [`x ^ ((x ^ (y << offset)) & ${FIELD})`, 'bitfieldInsert'],
  ['(x & ~(255u << offset)) | ((y & 255u) << offset)', 'bitfieldInsert'],
  ['(x & 0xffff00ffu) | ((y & 255u) << 8)', 'bitfieldInsert'],
];

const isField = (op: string): boolean => op.startsWith('bitfield');
const isShift = (op: string): boolean => op === 'shl' || op === 'shr';

describe('open-coded bit fields', () => {
  it.each(RECOGNIZED)('%s is one operation', (expression, op) => {
    const left = operations(expression).filter((each) => isField(each) || isShift(each));
    expect(left).toEqual([op]);
  });

  it.each([
    ['nothing bounds the width', '((1u << free) - 1u) << offset'],
    ['nothing bounds the offset', `(x >> free) & ${MASK}`],
    ['the field may end at bit 33', `${MASK} << (offset + 2u)`],
    ['the width may be 32', 'x & ((1u << min(free, 32u)) - 1u)'],
    ['a constant field may pass the top', '(x >> (free & 31u)) & 255u'],
    ['the mask has a hole', '(x >> 8) & 0xf7u'],
    ['other bits are cleared than are set', '(x & 0xfffe00ffu) | ((y & 255u) << 8)'],
  ])('stay if %s', (_, expression) => {
    // What is left may still be a field at offset 0, but the shift cannot have gone into it.
    const left = operations(expression);
    expect(left.filter(isShift)).not.toEqual([]);
    expect(left).not.toContain('bitfieldInsert');
  });

  it.each([...RECOGNIZED.map(([expression]) => expression), 'bitfieldInsert(x, y, int(offset), int(bits))'])(
    '%s leaves none for a target that has none',
    (expression) => {
      expect(operations(expression, { lower: ['bitfieldExtract', 'bitfieldInsert'] }).filter(isField)).toEqual([]);
    },
  );
});

describe('division by a constant', () => {
  const divides = (op: string): boolean => ['div', 'rem', 'mod', 'call'].includes(op);

  it.each(['x / 8u', 'x % 8u', 'int(id) / 4', '(s & 255) % 4'])('%s needs no division', (expression) => {
    expect(operations(expression).filter(divides)).toEqual([]);
  });

  it.each(['x / 7u', 's / 4'])('%s stays as it is for a target that can divide', (expression) => {
    expect(operations(expression)).toContain('div');
  });

  it.each([
    ...['3u', '7u', '10u', '641u', '0x80000001u', '0xffffffffu'].flatMap((d) => [`x / ${d}`, `x % ${d}`]),
    ...['3', '4', '7', '-4', '-7', '0x7fffffff'].map((d) => `s / ${d}`),
    '(s & 0x7fffffff) % 7',
    '(uvec2(x, y) / uvec2(3u, 8u)).x + (uvec2(x, y) / uvec2(3u, 8u)).y',
  ])('%s is multiplied out for one that cannot', (expression) => {
    expect(operations(expression, { lower: ['integerDivision'] }).filter(divides)).toEqual([]);
  });

  it.each([
    ...['3ul', '7ul', '10ul', '1000000007ul', '0x7ffffffful'].flatMap((d) => [`wide / ${d}`, `wide % ${d}`]),
    ...['3l', '8l', '1000000007l', '(1l << 40)'].map((d) => `int64_t(wide) / ${d}`),
    '(int64_t(wide >> 1)) % 998244353l',
  ])('%s needs no loop where 64 bits are pairs of words', (expression) => {
    for (const word of [expression, `(${expression}) >> 32`])
      expect(operations(word, { lower: ['int64'] })).not.toContain('loop');
  });

  it('is long division for a divisor of over 31 bits', () => {
    expect(operations('wide / 0x80000001ul', { lower: ['int64'] })).toContain('loop');
  });
});

describe('merged conversions', () => {
  it.each([
    'u = uint(float(h))',
    'd = double(float(h))',
    'h = float16_t(float(u > 1u))',
    'h = float16_t(float(u > 1u ? 3 : 5))',
    'w = uint16_t(uint(u > 1u))',
    'w = uint16_t(u > 1u ? 3u : 5u)',
    'b = uint8_t(uint(w))',
    'w = uint16_t(int(uint(b)))',
  ])('need no narrow arithmetic for %s', (statement) => {
    const source = `#version 450
      #extension GL_EXT_shader_16bit_storage : require
      #extension GL_EXT_shader_8bit_storage : require
      layout(binding = 0) buffer Data { double d; uint u; float16_t h; uint16_t w; uint8_t b; };
      void main() { ${statement}; }`;
    const needs = findNeeds(parseModule(compile(source, { stage: 'compute', target: 'ir' }).code));
    expect([...needs.keys()].filter((need) => /^(int|float)(8|16)$/.test(need))).toEqual([]);
  });
});
