import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { Spv } from '../../src/spirv/enums.generated.js';
import { computeShader } from '../front/spirv/assemble.js';
import { Decoded } from '../targets/spirv/decode.js';

/** The output for a source, and the output for that output. */
function twice(source: string | Uint32Array): Decoded[] {
  const first = compile(source, { stage: 'compute', target: 'spirv' });
  const second = compile(first.code, { target: 'spirv' });
  expect([...first.diagnostics, ...second.diagnostics]).toEqual([]);
  return [first, second].map(({ code }) => new Decoded(code));
}

it('makes nonprivate memory coherent', () => {
  const source = `#version 460
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 0) nonprivate buffer A { uint a; };
    layout(binding = 1) buffer B { nonprivate uint b; };
    layout(binding = 2) buffer C { uint c; };
    layout(binding = 3, r32ui) nonprivate uniform uimage2D image;
    void main() { a = b = c = imageLoad(image, ivec2(0)).x; }`;
  for (const module of twice(source)) expect(module.decorations().filter((one) => one === 'Coherent')).toHaveLength(3);
});

describe.each([
  ['maximal_reconvergence', 'maximally_reconverges', 'MaximallyReconvergesKHR'],
  ['subgroup_uniform_control_flow', 'subgroup_uniform_control_flow', 'SubgroupUniformControlFlowKHR'],
])('%s', (extension, attribute, mode) => {
  const shader = (value: string): string => `#version 460
    #extension GL_EXT_${extension} : require
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(binding = 0) buffer B { uint t; };
    void main() [[${attribute}]] {
      t = ${value};
    }`;

  it('stays in SPIR-V', () => {
    for (const module of twice(shader('1u'))) {
      expect(module.modes).toContain(mode);
      expect(module.extensions).toContain(`SPV_KHR_${extension}`);
    }
  });

  it('gets a warning in WGSL, if a subgroup operation could tell', () => {
    expect(compile(shader('subgroupAdd(t)'), { stage: 'compute' }).diagnostics).toMatchObject([{ line: 6 }]);
    expect(compile(shader('1u'), { stage: 'compute' }).diagnostics).toEqual([]);
  });
});

describe('float controls', () => {
  const code = `%x = Bitcast %float %a; %y = FMul %float %x %x; %z = FAdd %float %y %x
    %bits = Bitcast %uint %z; out 0 %bits`;

  it.each(['DenormPreserve', 'DenormFlushToZero', 'SignedZeroInfNanPreserve', 'RoundingModeRTE', 'RoundingModeRTZ'])(
    'keep %s in SPIR-V, and warn elsewhere',
    (mode) => {
      const words = computeShader({ annotations: `ExecutionMode %main ${mode} 32`, code });
      for (const module of twice(words)) {
        expect(module.modes).toContain(`${mode} 32`);
        expect(module.capabilities).toContain(mode);
        expect(module.extensions).toContain('SPV_KHR_float_controls');
      }
      expect(compile(words).diagnostics).toMatchObject([{ message: expect.stringContaining(mode) }]);
    },
  );

  it.each([
    ['RoundingModeRTZ', true],
    ['DenormFlushToZero', true],
    ['RoundingModeRTE', false],
  ])('with %s, leave arithmetic on constants to the device: %s', (mode, isLeft) => {
    const constants = `%x = Bitcast %float %1; %y = FMul %float %x %x; %bits = Bitcast %uint %y; out 0 %bits`;
    const words = computeShader({ annotations: `ExecutionMode %main ${mode} 32`, code: constants });
    for (const module of twice(words)) expect(module.code.includes('FMul')).toBe(isLeft);
  });

  it('keep a default for fast math, and do not fuse what it forbids to', () => {
    const words = computeShader({ annotations: 'ExecutionModeId %main FPFastMathDefault %float %0', code });
    for (const module of twice(words)) {
      expect(module.all(Spv.ExecutionModeId)).toHaveLength(1);
      expect(module.code).toEqual(expect.arrayContaining(['FMul', 'FAdd']));
      expect(module.decorations()).not.toContain('NoContraction');
    }
  });

  it.each([
    ['a default that allows all', 'ExecutionModeId %main FPFastMathDefault %float %all'],
    ['no default', 'Capability FloatControls2'],
  ])('keep a test for NaNs and a function from fast math, with %s', (_, mode) => {
    const words = computeShader({
      annotations: `${mode}; Decorate %sine FPFastMathMode 0; Decorate %bad FPFastMathMode 0`,
      declarations: `%all = Constant %uint ${0x7000f}`,
      code: `%x = Bitcast %float %a; %sine = ExtInst %float %std Sin %x; %bad = IsNan %bool %sine
        %flag = Select %uint %bad %1 %0; out 0 %flag`,
    });
    for (const module of twice(words))
      for (const opcode of [Spv.ExtInst, Spv.IsNan])
        expect(module.decorations(module.all(opcode)[0][1])).toEqual(['FPFastMathMode 0']);
  });

  const ABOVE_ONE = 1 + 2 ** -10;
  const INPUTS = [1.0007, -1.0007, 1.0001, 1e6, -1e6, 1e-9, Infinity, 1];

  it.each([
    ['toward zero', 1, [1, -1, 1, 65504, -65504, 0, Infinity, 1]],
    ['upwards', 2, [ABOVE_ONE, -1, ABOVE_ONE, Infinity, -65504, 2 ** -24, Infinity, 1]],
    ['downwards', 3, [1, -ABOVE_ONE, 1, 65504, -Infinity, 0, Infinity, 1]],
  ])('round a conversion %s', async (_, mode, expected) => {
    const shader = loadShader(
      computeShader({
        annotations: `Decorate %h FPRoundingMode ${mode}`,
        declarations: '%f16 = TypeFloat 16',
        code: `%x = Bitcast %float %a; %h = FConvert %f16 %x; %y = FConvert %float %h
          %bits = Bitcast %uint %y; out 0 %bits`,
      }),
    );
    const results: number[] = [];
    for (const input of INPUTS) {
      const output = new Float32Array(1);
      await shader.dispatch([1], { buffers: { 0: Float32Array.of(input, 0), 1: output } });
      results.push(output[0]);
    }
    expect(results).toEqual(expected);
  });

  it('refuse a rounding mode on the conversion of an integer', () => {
    const words = computeShader({ annotations: 'Decorate %x FPRoundingMode 1', code: '%x = ConvertUToF %float %a' });
    expect(() => compile(words)).toThrow(/rounding mode on a conversion from or to integers/);
  });
});
