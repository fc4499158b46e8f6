import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Inst } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { evaluate, isDefined, OPCODES } from '../../src/ir/opcodes/table.js';
import { parseModule } from '../../src/ir/parse.js';
import { I32, U32 } from '../../src/ir/types.js';
import { validate } from '../../src/ir/validate.js';
import { halfFromBits, halfToBits } from '../../src/ir/values.js';

function compute(text: string) {
  const module = parseModule(`stage compute\nentry @main() {\n%r: ${text}\nreturn\n}`);
  validate(module);
  const inst = module.entry.body.first as Inst;
  const operands = inst.args.map((arg) => arg.value);
  return { value: evaluate(inst, operands), defined: isDefined(inst, operands) };
}

describe('the opcode table', () => {
  it('has an entry for every opcode', () => {
    expect(OPCODES.length).toBe(Object.keys(Op).length / 2);
  });

  it.each([
    ['i32 = add 2147483647, 1', -2147483648],
    ['u32 = mul 4294967295u, 4294967295u', 1],
    ['i8 = mul i8(100), i8(3)', 44],
    ['u64 = sub u64(0), u64(1)', 2n ** 64n - 1n],
    ['f32 = add 16777216.0, 1.0', 16777216],
    ['f16 = add f16(2048), f16(3)', 2052],
    ['i32 = div -7, 2', -3],
    ['i32 = rem -7, 2', -1],
    ['i32 = mod -7, 2', 1],
    ['f32 = mod -5.5, 4.0', 2.5],
    ['f32 = roundEven -2.5', -2],
    ['f32 = roundEven 3.5', 4],
    ['bool = ne f32(NaN), f32(NaN)', true],
    ['bool = ge f32(NaN), 0.0', false],
    ['i32 = shr -8, 1u', -4],
    ['u32 = shr 4294967288u, 1u', 2147483644],
    ['i64 = shl i64(1), 63u', -(2n ** 63n)],
    ['i32 = findMsb -1', -1],
    ['i32 = findMsb -256', 7],
    ['u32 = findLsb 0u', 0xffffffff],
    ['u64 = bitCount u64(18446744073709551615)', 64n],
    ['u32 = bitReverse 1u', 0x80000000],
    ['i32 = bitfieldExtract 240, 4u, 4u', -1],
    ['u32 = bitfieldExtract 4294967295u, 0u, 32u', 0xffffffff],
    ['u32 = bitfieldExtract 4294967295u, 32u, 0u', 0],
    ['u32 = bitfieldInsert 4294967295u, 0u, 8u, 8u', 0xffff00ff],
    ['u32 = addCarry 4294967295u, 1u', 1],
    ['i32 = convert -2.9', -2],
    ['f32 = convert u64(9007199791611905)', 2 ** 53 + 2 ** 30],
    ['i64 = convert 4294967295u', 4294967295n],
    ['u64 = convert -1', 2n ** 64n - 1n],
    ['vec2<u32> = bitcast f64(1)', [0, 0x3ff00000]],
    ['u32 = packSnorm2x16 vec2<f32>(-1, 1)', 0x7fff8001],
    ['vec2<f32> = unpackHalf2x16 3221240832u', [1, -2]],
    ['i32 = frexpExponent 8.0', 4],
    ['f32 = ldexp -0.5, -127', -0],
    ['f64 = ldexp f64(1e308), -2100', 0],
    ['f32 = smoothstep 1.0, 0.0, 0.25', 0.84375],
    ['vec2<f32> = matMul mat2x2<f32>((1, 2), (3, 4)), vec2<f32>(1, 10)', [31, 42]],
    ['vec2<f32> = matMul vec2<f32>(1, 10), mat2x2<f32>((1, 2), (3, 4))', [21, 43]],
    [
      'mat2x2<f32> = inverse mat2x2<f32>((1, 2), (3, 4))',
      [
        [-2, 1],
        [1.5, -0.5],
      ],
    ],
    ['vec2<i32> = select vec2<bool>(true, false), vec2<i32>(1, 2), vec2<i32>(3, 4)', [1, 4]],
  ])('%s', (text, value) => {
    expect(compute(text)).toEqual({ value, defined: true });
  });

  it.each([
    ['u32 = div 7u, 0u', 7],
    ['i32 = rem 7, 0', 0],
    ['i32 = div -2147483648, -1', -2147483648],
    ['u32 = shl 1u, 33u', 2],
    ['i32 = convert 3000000000.0', 2147483520],
    ['u32 = convert -1.0', 0],
    ['u32 = bitfieldExtract 4294967295u, 28u, 8u', 15],
  ])('%s is undefined, and gives what WGSL gives', (text, value) => {
    expect(compute(text)).toEqual({ value, defined: false });
  });

  it('multiplies high as BigInt does', () => {
    const check = (x: number, y: number) => {
      for (const [type, a, b] of [
        [I32, x, y],
        [U32, x >>> 0, y >>> 0],
      ] as const) {
        expect(evaluate({ op: Op.mulHigh, type, args: [{ type }, { type }], imm: 0 }, [a, b])).toBe(
          Number((BigInt(a) * BigInt(b)) >> 32n),
        );
      }
    };
    fc.assert(fc.property(fc.integer(), fc.integer(), check), { seed: 1, numRuns: 500 });
  });

  it('encodes every half that it decodes', () => {
    const numbers = Array.from({ length: 0x10000 }, (_, bits) => bits).filter((bits) => (bits & 0x7fff) <= 0x7c00);
    expect(numbers.filter((bits) => halfToBits(halfFromBits(bits)) !== bits)).toEqual([]);
  });
});
