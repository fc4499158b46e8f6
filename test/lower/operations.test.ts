/** Each lowered operation against the opcode table's own evaluator. */
import { describe, expect, it } from 'vitest';
import { type Op, opNamed } from '../../src/ir/op.js';
import { parseModule } from '../../src/ir/parse.js';
import { validate } from '../../src/ir/validate.js';
import { someInst } from '../../src/ir/walk.js';
import { lowerOperations } from '../../src/lower/operations/lower-operations.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { dispatchModule } from '../support/dispatch.js';
import { randomNumbers } from '../support/random-program.js';

const EDGE_WORDS = [0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0xffff, 0x7f800000, 0xff800000, 0x7fc00000, 0x7f7fffff];

/** Runs `%r = <text>` on operands %0, %1, … in eight invocations, of which one is inactive; natively, then lowered. */
function bothWays(
  result: string,
  text: string,
  operands: string[],
  fill: (seed: number) => ArrayBuffer,
): ArrayBuffer[][] {
  const isBool = result.includes('bool');
  const stored = isBool ? result.replace('bool', 'u32') : result;
  const source = `stage compute
    workgroup 8, 1, 1
    global @id: input u32 {"builtin":"localInvocationIndex"}
    global @out: storage array<${stored}, 8> {"binding":9,"layout":"std430"}
    ${operands.map((type, i) => `global @in${i}: storage array<${type}, 8> {"binding":${i},"layout":"std430"}`).join('\n')}
    entry @main() {
      %id: u32 = load @id
      %idle: bool = eq %id, 2u
      if ^0 %idle { return } else { exit ^0 }
      ${operands.map((type, i) => `%p${i}: ptr<storage, ${type}> = access @in${i}, %id\n%${i}: ${type} = load %p${i}`).join('\n')}
      %r: ${result} = ${text}
      ${isBool ? `%r: ${stored} = convert %r` : ''}
      %o: ptr<storage, ${stored}> = access @out, %id
      store %o, %r
      return
    }`;
  const [native, lowered] = [parseModule(source), parseModule(source)];
  lowerOperations(lowered, WGSL_TARGET.features);
  validate(lowered);
  const op = opNamed(/\w+/.exec(text)?.[0] as string) as Op;
  const original = native.entry.body.last?.prev?.prev?.prev;
  const survives = someInst(
    lowered.entry.body,
    (inst) => inst.op === op && inst.args[0].type === (isBool ? original?.prev : original)?.args[0].type,
  );
  expect(survives).toBe(false);
  return [native, lowered].map((module) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map((seed) => {
      const out = new ArrayBuffer(512);
      const buffers = new Map(operands.map((_, i) => [i, new DataView(fill(8 * seed + i))]));
      dispatchModule(module, [1, 1, 1], buffers.set(9, new DataView(out)), { subgroupSize: 8 });
      return out;
    }),
  );
}

describe('lowered operations', () => {
  it.each([
    ['vec2<u32>', 'mulHigh %0, %1', ['vec2<u32>', 'vec2<u32>']],
    ['vec2<i32>', 'mulHigh %0, %1', ['vec2<i32>', 'vec2<i32>']],
    ['vec2<u32>', 'addCarry %0, %1', ['vec2<u32>', 'vec2<u32>']],
    ['u32', 'subBorrow %0, %1', ['u32', 'u32']],
    ['vec2<i32>', 'mod %0, %1', ['vec2<i32>', 'vec2<i32>']],
    ['vec4<bool>', 'isNan %0', ['vec4<f32>']],
    ['vec4<bool>', 'isInf %0', ['vec4<f32>']],
    ['i32', 'subgroupInclusiveScan[min] %0', ['i32']],
    ['vec2<u32>', 'subgroupExclusiveScan[and] %0', ['vec2<u32>']],
    ['i32', 'subgroupExclusiveScan[max] %0', ['i32']],
    ['u32', 'subgroupClusteredReduce[add] %0, 4u', ['u32']],
    ['bool', 'subgroupAllEqual %0', ['u32']],
  ])('%s = %s gives the same bits', (result, text, operands) => {
    const words = (seed: number) => {
      const below = randomNumbers(seed);
      return Uint32Array.from({ length: 128 }, () =>
        below(2) ? EDGE_WORDS[below(EDGE_WORDS.length)] : below(1 << 24) * 251,
      ).buffer;
    };
    const [native, lowered] = bothWays(result, text, operands, words).map((runs) =>
      runs.map((out) => [...new Uint32Array(out)]),
    );
    expect(lowered).toEqual(native);
  });

  it.each([
    ['vec2<f32>', 'mod %0, %1', ['vec2<f32>', 'vec2<f32>']],
    ['f32', 'normalize %0', ['f32']],
    ['f32', 'dot %0, %1', ['f32', 'f32']],
    ['f32', 'reflect %0, %1', ['f32', 'f32']],
    ['f32', 'refract %0, %1, %2', ['f32', 'f32', 'f32']],
    ['f32', 'faceForward %0, %1, %2', ['f32', 'f32', 'f32']],
    ['mat3x2<f32>', 'outerProduct %0, %1', ['vec2<f32>', 'vec3<f32>']],
    ['mat2x2<f32>', 'inverse %0', ['mat2x2<f32>']],
    ['mat3x3<f32>', 'inverse %0', ['mat3x3<f32>']],
    ['mat4x4<f32>', 'inverse %0', ['mat4x4<f32>']],
  ])('%s = %s gives the same numbers', (result, text, operands) => {
    const floats = (seed: number) => {
      const below = randomNumbers(seed);
      return Float32Array.from({ length: 128 }, () => (below(63) - 31.5) / 16).buffer;
    };
    const [native, lowered] = bothWays(result, text, operands, floats).map((runs) =>
      runs.flatMap((out) => [...new Float32Array(out)]),
    );
    expect(native.some((x) => x !== 0)).toBe(true);
    expect(lowered.filter((x, i) => !(Math.abs(x - native[i]) <= 1e-5 * Math.max(1, Math.abs(x))))).toEqual([]);
  });
});
