import { describe, expect, it } from 'vitest';
import { compile } from '../../../src/index.js';
import { disassemble } from '../../../src/spirv/assembly/disassemble.js';
import { numberText } from '../../../src/spirv/assembly/numbers.js';
import { Spv } from '../../../src/spirv/enums.generated.js';
import { MAGIC } from '../../../src/spirv/grammar.js';
import { stringWords } from '../../../src/targets/spirv/emit/words.js';

/** The lines of a module of these instructions, after its header. */
function linesOf(...instructions: number[][]): string[] {
  const words = instructions.flatMap(([opcode, ...rest]) => [((rest.length + 1) << 16) | opcode, ...rest]);
  const text = disassemble(Uint32Array.of(MAGIC, 0x10300, 0, 99, 0, ...words));
  return text
    .split('\n')
    .slice(5, -1)
    .map((line) => line.trim());
}

describe('the disassembler', () => {
  it('spells masks with their operands, extended instructions and specialized operations', () => {
    const source = `#version 450
      layout(constant_id = 3) const int N = -2;
      layout(binding = 0) uniform sampler2D map;
      layout(location = 0) out vec4 color;
      void main() { color = sqrt(textureLodOffset(map, gl_FragCoord.xy, float(N * 3), ivec2(1))); }`;
    const text = disassemble(compile(source, { stage: 'fragment', target: 'spirv', debug: 'names' }).code);
    expect(text).toMatch(/^; SPIR-V\n; Version: 1.3\n/);
    expect(text).toContain('OpEntryPoint Fragment %main "main" ');
    expect(text).toContain('%N = OpSpecConstant %int -2');
    expect(text).toContain('OpSpecConstantOp %int IMul %N %int_3');
    expect(text).toMatch(/OpImageSampleExplicitLod %v4float %\w+ %\w+ Lod\|ConstOffset %\w+ %\w+\n/);
    expect(text).toMatch(/OpExtInst %v4float %\d+ Sqrt %\d+\n/);
  });

  it('gives each id a name of its own, and keeps text within its quotes', () => {
    const names = ['a', 'a', 'a_1', '7', 'x"\\é'].map((name, i) => [Spv.Name, i + 1, ...stringWords(name)]);
    expect(linesOf(...names)).toEqual([
      'OpName %a "a"',
      'OpName %a_1 "a"',
      'OpName %a_1_1 "a_1"',
      'OpName %_7 "7"',
      'OpName %x___ "x\\"\\\\é"',
    ]);
  });

  it("reads a switch's labels as wide as its selector", () => {
    const lines = linesOf([Spv.TypeInt, 1, 64, 1], [Spv.Undef, 1, 2], [Spv.Switch, 2, 3, -1, -1, 4, 0, 1, 5]);
    expect(lines[2]).toBe('OpSwitch %2 %3 -1 %4 4294967296 %5');
  });

  it.each([
    [32, 0x3dcccccdn, '0.1'],
    [32, 0x80000000n, '-0'],
    [32, 0x7f7fffffn, '3.4028235e+38'],
    [32, 0xff800000n, '-0x1p+128'],
    [32, 0x7fc00001n, '0x1.800002p+128'],
    [32, 0x00000003n, '0x1.8p-148'],
    [16, 0x2e66n, '0.0999755859375'],
    [16, 0x0001n, '0x1p-24'],
    [64, 0x3fb999999999999an, '0.1'],
  ])('spells the %i-bit float %s as %s', (bits, value, text) => {
    expect(numberText({ class: 'float', bits }, value)).toBe(text);
  });

  it('refuses what does not fit the grammar', () => {
    expect(() => linesOf([0xfff0])).toThrow('at word 5: the grammar has no Op 65520');
    expect(() => linesOf([Spv.Return, 1])).toThrow('its length does not fit');
    expect(() => disassemble(Uint32Array.of(MAGIC, 0, 0, 0, 0, 0))).toThrow('its length does not fit');
  });
});
