import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile } from '../../src/index.js';
import { validate } from '../../src/ir/validate.js';
import { disassemble } from '../../src/spirv/assembly/disassemble.js';
import { Spv } from '../../src/spirv/enums.generated.js';
import { Decoded } from '../targets/spirv/decode.js';

const BODY_LINE = 15;

const shader = (body: string, declarations = ''): string => `#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#define MAT(T, USE) coopmat<T, gl_ScopeSubgroup, N, 16, gl_MatrixUse##USE>
#define SUM(T) MAT(T, Accumulator)
#define LOAD(m, array) coopMatLoad(m, array, 0, 16, gl_CooperativeMatrixLayoutRowMajor)
#define STORE(m, array) coopMatStore(m, array, 0, 16, gl_CooperativeMatrixLayoutRowMajor)
layout(constant_id = 0) const int N = 16;
layout(binding = 0) buffer Data { float x; float data[]; };
layout(binding = 1) readonly buffer Fixed { float fixedData[]; };
${declarations}
void main() { SUM(float) m;
${body}
}`;

const SETTINGS = { stage: 'compute', target: 'spirv', vulkan: '1.3' } as const;

function build(source: string | Uint32Array, options: CompileOptions = {}): Uint32Array {
  return compile(source, { ...options, ...SETTINGS, afterPass: (_, module) => validate(module) }).code;
}

/** The instructions of the output, which must also come back from the output itself and from the IR's text. */
function codeOf(body: string, declarations = ''): string {
  const source = shader(body, declarations);
  const words = build(source);
  const { code } = new Decoded(words);
  expect(new Decoded(build(words)).code).toEqual(code);
  const ir = compile(source, { stage: 'compute', target: 'ir', optimize: false }).code;
  expect(new Decoded(build(ir, { language: 'ir' })).code).toEqual(code);
  const shown = code.filter((name) => !/^(Function|Label|AccessChain|Return)/.test(name));
  return shown.join(' ').replace(/CooperativeMatrix(\w+)KHR/g, 'Matrix$1');
}

describe('cooperative matrices', () => {
  it('keep their sizes open, and bring the Vulkan memory model', () => {
    const source = shader('STORE(SUM(float)(2), data);');
    const text = disassemble(build(source, { debug: 'names' }));
    expect(text).toContain('OpTypeCooperativeMatrixKHR %float %uint_3 %N %uint_16 %uint_2');
    expect(text).toMatch(/OpConstantComposite %\d+ %float_2\n/);
    expect(text).toMatch(/"SPV_KHR_cooperative_matrix".*OpMemoryModel Logical Vulkan/s);
    expect(disassemble(build(source, { specialization: { N: 8 } }))).toContain('%uint_3 %uint_8 %uint_16');
  });

  it.each([
    ['LOAD(m, data); STORE(-(m + m) / (m * m - m), data);', 'MatrixLoad FAdd FNegate FMul FSub FDiv MatrixStore'],
    ['LOAD(m, data); m *= 2; STORE(x * m, data);', 'MatrixLoad MatrixTimesScalar Load MatrixTimesScalar MatrixStore'],
    ['SUM(int8_t) i; LOAD(i, data); STORE(SUM(uint)(i / i), data);', 'MatrixLoad SDiv SConvert Bitcast MatrixStore'],
    ['SUM(uint8_t) u; LOAD(u, data); STORE(SUM(float)(u / u), data);', 'MatrixLoad UDiv ConvertUToF MatrixStore'],
    ['STORE(SUM(float)(x), data);', 'Load CompositeConstruct MatrixStore'],
    ['LOAD(m, data); x = m[1] + m.length();', 'MatrixLoad CompositeExtract MatrixLength ConvertSToF FAdd Store'],
    ['m[2] = x; STORE(m, data);', 'Variable Store Load Store Load MatrixStore'],
  ])('compile %s', (body, code) => expect(codeOf(body)).toBe(code));

  it('are optimized as values', () => {
    const body = 'SUM(float) unused; LOAD(unused, data); LOAD(m, data); STORE(twice(m) * twice(m), data);';
    expect(codeOf(body, 'SUM(float) twice(SUM(float) a) { return a + a; }')).toBe('MatrixLoad FAdd FMul MatrixStore');
  });

  it('read and write more than the element that they start at', () => {
    const body = 'tile[5] = x; LOAD(m, tile); tile[5] = 1; STORE(m, tile); x = tile[5];';
    expect(codeOf(body, 'shared float tile[256];')).toBe('Load Store MatrixLoad Store MatrixStore Load Store');
  });

  it('load through a buffer reference, with its alignment', () => {
    const reference = 'layout(buffer_reference) buffer R { float v[]; }; layout(push_constant) uniform P { R r; };';
    const source = shader('LOAD(m, r.v); STORE(m, data);', reference);
    for (const words of [build(source), build(build(source))])
      expect(disassemble(words)).toMatch(/OpCooperativeMatrixLoadKHR .* Aligned 16\n/);
  });

  it('take the signs of a product from its types', () => {
    const body = `MAT(int8_t, A) a; MAT(uint8_t, B) b; SUM(int) sum;
      STORE(coopMatMulAdd(a, b, sum, gl_MatrixOperandsSaturatingAccumulation), data);`;
    const words = build(build(shader(body)));
    expect(new Decoded(words).all(Spv.CooperativeMatrixMulAddKHR).map((operands) => operands.at(-1))).toEqual([
      0b11101,
    ]);
  });

  it('branch on a layout that is computed from specialization constants', () => {
    expect(codeOf('coopMatStore(m, data, 0, 16, N > 8 ? 1 : 0);').match(/MatrixStore/g)).toHaveLength(2);
  });

  it.each([
    ['coopmat<bool, 3, 8, 8, 0> b;', "no 'coopmat' of 'bool'"],
    ['coopmat<float, 3, 8, 8> b;', 'takes a type, a scope, the rows, the columns and a use'],
    ['coopmat<float, 3, 0, 8, 0> b;', 'must have rows and columns'],
    ['coopmat<float, 1, 8, 8, 0> b;', 'must be the subgroup or the workgroup'],
    ['coopmat<float, 3, 8, int(x), 0> b;', "must be a constant 'int' or 'uint'"],
    ['coopmat b;', "expected '<'"],
    ['m + 1.0;', "'+' cannot take 'coopmat<float, 3, N, 16, 2>' and 'float'"],
    ['m == m;', "'==' cannot take"],
    ['MAT(float, A)(m);', 'of the same scope, size and use'],
    ['coopMatMulAdd(m, m, m);', 'no function matches'],
    ['float own[256]; LOAD(m, own);', "must be in a buffer, or 'shared'"],
    ['STORE(m, fixedData);', "'readonly'"],
    ['coopMatLoad(m, data, 0, 16, int(x));', 'the layout must be a constant expression'],
    ['float a[m.length()];', 'too complex'],
  ])('refuse %s', (body, message) => {
    expect(() => build(shader(body))).toThrow(message);
    expect(() => build(shader(body))).toThrow(`shader:${BODY_LINE}:`);
  });

  it.each(['shared SUM(float) s;', 'layout(binding = 2) buffer B { SUM(float) s[2]; };'])(
    'refuse %s',
    (declaration) => {
      expect(() => build(shader('', declaration))).toThrow(/:13:.*coopmat<float/);
    },
  );

  it.each(['cooperativeMatrices', 'float16', 'vulkanMemoryModel'])('need the capability %s', (name) => {
    const source = shader('STORE(SUM(float16_t)(1), data);');
    for (const input of [source, build(source)])
      expect(() => build(input, { capabilities: { [name]: false } })).toThrow(`lacks the capability '${name}'`);
    expect(() => compile(source, { stage: 'compute' })).toThrow(
      /:14:.*WGSL lacks the capability 'cooperativeMatrices'/,
    );
  });
});
