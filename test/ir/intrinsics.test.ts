/** An intrinsic needs only rows. These tests add some, and see that every part of the compiler goes by them. */

import { describe, expect, it } from 'vitest';
import { Uniformity } from '../../src/analysis/uniformity.js';
import { legalize } from '../../src/driver/legalize.js';
import { createContext } from '../../src/driver/options.js';
import { CHECK_INTRINSICS } from '../../src/features/check-intrinsics.js';
import type { Module } from '../../src/ir/module.js';
import { ALL_INTRINSICS } from '../../src/ir/opcodes/all-intrinsics.js';
import { Effect, fixed } from '../../src/ir/opcodes/info.js';
import { intrinsicRows } from '../../src/ir/opcodes/intrinsic-row.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { pointerTo, U32, VOID } from '../../src/ir/types.js';
import { validate } from '../../src/ir/validate.js';
import { walkModule } from '../../src/ir/walk.js';
import { Diagnostics } from '../../src/source/diagnostics.js';
import { Spv } from '../../src/spirv/enums.generated.js';
import { SPIRV_INTRINSICS } from '../../src/spirv/intrinsics.js';
import { IR_TARGET } from '../../src/targets/ir/index.js';
import { spirvTarget } from '../../src/targets/spirv/index.js';
import { checkEachPass, irToSpirv, irToWgsl } from '../support/run-ir.js';

Object.assign(
  ALL_INTRINSICS,
  intrinsicRows({
    hash: { ...fixed([U32], U32), effects: Effect.none },
    otherHash: { ...fixed([U32], U32), effects: Effect.none },
    coreId: { ...fixed([], U32), effects: Effect.none, varies: true },
    clock: { ...fixed([], U32), effects: Effect.reads },
    update: { ...fixed([pointerTo('function', U32)], VOID), effects: Effect.reads | Effect.writes },
  }),
);
for (const table of [SPIRV_INTRINSICS, spirvTarget({}).intrinsics])
  Object.assign(table, { hash: { opcode: Spv.BitReverse } });

/** The body leaves its result in `%r`. */
function shader(body: string): Module {
  return parseModule(`stage compute
    struct $Out (value: u32)
    workgroup 4, 1, 1
    global @out: storage $Out {"block":"Out","binding":0,"set":0,"layout":"std430"}
    entry @main() {
      ${body}
      %place: ptr<storage, u32> = access @out, 0
      store %place, %r
      return
    }`);
}

function optimized(module: Module): string {
  legalize([module], createContext({ afterPass: checkEachPass }, IR_TARGET));
  return printModule(module);
}

describe('an intrinsic', () => {
  it('is printed as it was parsed', () => {
    const text = printModule(parseModule('stage geometry\nentry @main() {\nintrinsic emitVertex[2]\nreturn\n}'));
    expect(text).toContain('intrinsic emitVertex[2]');
    expect(printModule(parseModule(text))).toBe(text);
    expect(() => shader('%r: u32 = intrinsic toString')).toThrow("unknown intrinsic 'toString'");
  });

  it.each([
    ['%r: u32 = intrinsic hash 1.0', 'hash(f32): u32 does not fit its signature'],
    ['intrinsic emitVertex\n%r: u32 = intrinsic clock', 'is in the wrong stage'],
  ])('is validated: %s', (body, complaint) => {
    expect(() => validate(shader(body))).toThrow(complaint);
  });

  it.each([
    ['merges equal pure ones', 'hash 1u', 'hash 1u', ['hash']],
    ['keeps different ones apart', 'hash 1u', 'otherHash 1u', ['hash', 'otherHash']],
    ['repeats one that reads', 'clock', 'clock', ['clock', 'clock']],
  ])('the optimizer %s', (_, first, second, expected) => {
    const body = `%a: u32 = intrinsic ${first}\n%b: u32 = intrinsic ${second}\n%r: u32 = mul %a, %b`;
    expect(optimized(shader(body)).match(/(?<=intrinsic )\w+/g)).toEqual(expected);
  });

  it('is removed if unused, unless it writes', () => {
    const text = optimized(
      shader(`%v: ptr<function, u32> = var
        store %v, 7u
        %unused: u32 = intrinsic clock
        intrinsic update %v
        %r: u32 = load %v`),
    );
    expect(text).toMatch(/store %v, 7u\s+intrinsic update %v\s+%r: u32 = load %v/);
    expect(text).not.toContain('clock');
  });

  it.each([
    ['%r: u32 = intrinsic hash 1u', false],
    ['%r: u32 = intrinsic coreId', true],
    ['%id: u32 = intrinsic coreId\n%r: u32 = intrinsic hash %id', true],
    ['%v: ptr<function, u32> = var\nintrinsic update %v\n%r: u32 = load %v', true],
  ])('varies as its row says: %s', (body, expected) => {
    const module = shader(body);
    const uniformity = Uniformity.of(module);
    const answers: boolean[] = [];
    walkModule(module, (inst) => inst.name === 'r' && answers.push(uniformity.varies(inst)));
    expect(answers).toEqual([expected]);
  });

  it('is written by a target that has a row for it', () => {
    expect(irToSpirv(shader('%r: u32 = intrinsic hash 1u'))).toContain((4 << 16) | Spv.BitReverse);
  });

  it.each([
    [irToSpirv, "Vulkan 1.1 has no 'clock'"],
    [irToWgsl, "WGSL has no 'clock'"],
  ])('is an error in a target that has none', (emit, message) => {
    expect(() => emit(shader('%r: u32 = intrinsic clock'))).toThrow(message);
  });

  it('is reported at its line', () => {
    const diagnostics = new Diagnostics();
    const module = parseModule('stage geometry\nentry @main() {\nintrinsic endPrimitive\nreturn\n}', diagnostics);
    CHECK_INTRINSICS.run(module, { emitVertex: true }, { diagnostics, targetName: 'the target' });
    expect(diagnostics.list).toMatchObject([{ line: 3, message: "the target has no 'endPrimitive'" }]);
  });
});
