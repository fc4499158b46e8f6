import { describe, expect, test } from 'vitest';
import { Flag } from '../../../src/ir/nodes.js';
import { build, errorsOf, folded } from './front-end.js';

describe('constant expressions', () => {
  test.each([
    ['int', '2147483647 + 1', -2147483648],
    ['vec3', 'vec3(4e-9, 010, 0x1e)', [Math.fround(4e-9), 8, 30]],
    ['uint', '0x10001u * 0x10001u', 0x20001],
    ['int', '-7 / 2 + (-8 >> 1u)', -7],
    ['float', 'mod(-1.0, 3)', 2],
    ['vec2', 'mat2(1, 2, 3, 4) * vec2(1, 10)', [31, 42]],
    ['vec3', 'mat3(mat2(2))[2] + mat3(vec2(1, 2), vec4(3, 4, 5, 6), 7, 8, 9)[1]', [4, 5, 7]],
    ['vec3', 'mat2x3(1, 2u, true, 4.5, -5, false)[1]', [4.5, -5, 0]],
    ['vec2', '(8.0 / mat2(1, 2, 4, 8))[1]', [2, 1]],
    ['bool', 'int[](1, 2) != int[2](1, 3) && mat2(1) == mat2(1, 0, 0, 1)', true],
    ['ivec2', 'findMSB(uvec2(0, 256))', [-1, 8]],
    ['vec2', 'mix(vec2(1), vec2(2), bvec2(false, true)).yx', [2, 1]],
  ])('%s %s', (type, expression, value) => {
    expect(folded(type, expression)).toEqual(value);
  });
});

const OPEN = 'layout(constant_id = 0) const int N = 2; ';
const INT64 = '#extension GL_ARB_gpu_shader_int64 : require\n';
const CLAMP = '#extension GL_ARB_sparse_texture_clamp : require\n';

describe('errors', () => {
  test.each([
    ['300 es', 'void main() { highp float x = 1; }', 'GLSL ES has no implicit conversions'],
    ['300 es', 'float x; void main() {}', 'no default precision'],
    ['120', 'void main() { int x = 1 % 2; }', 'needs GLSL 1.30'],
    ['330', 'void main() { bitCount(1); }', 'GL_MESA_shader_integer_functions'],
    [
      '300 es',
      '#extension GL_MESA_shader_integer_functions : require\nvoid main() { uint u = 1; highp float x = u; }',
      "'uint' to 'float'",
    ],
    ['450', 'layout(location = 0, component = 2) in vec3 v; void main() {}', 'does not fit in a location'],
    ['450', 'layout(location = 0, component = 0) in mat2 m; void main() {}', "cannot have a 'component'"],
    ['450', 'layout(location = 0, index = 2) out vec4 c; void main() {}', '0 or 1'],
    ['450', 'uniform sampler2D s; void main() { textureGather(s, vec2(0), 4); }', '0, 1, 2 or 3'],
    ['450', 'layout(constant_id = 0) const int N = 1; float a[N - 2]; void main() {}', 'must be positive'],
    ['450', 'layout(binding = 0) uniform atomic_uint n; void main() { atomicCounter((0, n)); }', "given by ','"],
    ['450', 'in B { float a; layout(location = 1) float b; }; void main() {}', 'all members have one or none'],
    ['450', 'layout(location = 0, xfb_offset = 0) in vec4 v; void main() {}', 'only outputs'],
    ['450', 'layout(xfb_buffer = 0) in B { vec4 v; }; void main() {}', "with 'xfb_buffer'"],
    ['450', 'uniform sampler2D s; void main() { textureOffset(s, vec2(0), ivec2(-8, 8), 1.0); }', 'from -8 to 7'],
    ['450', 'uniform sampler1D s; void main() { texelFetchOffset(s, 0, 0, -9); }', 'from -8 to 7'],
    ['450', 'void main() { mat2x3 m[2][3] = isampler2DMSArray(1); }', "'isampler2DMSArray' is constructed from"],
    ['450', 'void main() { dmat2x3 m[2][3] = 1; }', "to 'dmat2x3[2][3]'"],
    ['450', 'layout(push_constant) uniform P { vec4 a; } p[2]; void main() {}', 'cannot be an array'],
    ['450', 'layout(std430) uniform; uniform U { float a[2]; }; void main() {}', 'EXT_scalar_block_layout'],
    ['450', 'layout(align = 1 << 30) uniform U { vec4 a, b, c, d, e; }; void main() {}', 'limit of 4 GiB'],
    ['450', `${INT64}layout(binding = 1l << 32) uniform sampler2D s; void main() {}`, 'limit of 4294967295'],
    ['450', `${OPEN}struct S { int a[N]; } s; void main() { s == s; }`, 'cannot be compared'],
    ['450', `${OPEN}const int a[N] = {1, 2}; void main() { a[2]; }`, 'out of range'],
    ['450', 'readonly uniform image2D i; void f(image2D j) {} void main() { f(i); }', "'i' is 'readonly'"],
    ['450', 'void f(image2D j[2]) {} void g(writeonly image2D i[2]) { f(i); } void main() {}', "'i' is 'writeonly'"],
    ['450', `${CLAMP}uniform sampler2D s; void main() { textureLodClampARB(s, vec2(0), 1, 2); }`, 'no function'],
    ['300 es', 'void f(int k) { int k; } void main() {}', 'already declared'],
    ['450', 'in int i; void main() {}', 'cannot be interpolated'],
    ['450', 'void main() { vec2 v; v.xx = v; }', 'repeats a component'],
    ['450', 'readonly buffer B { int n; }; void main() { n++; }', "'readonly'"],
    ['450', 'writeonly buffer B { int n; }; void main() { int m = n; }', "'writeonly'"],
    ['450', 'void g(); void f() { g(); } void g() { f(); } void main() {}', 'recursive'],
    ['450', 'void f(); void main() { f(); }', 'never defined'],
    ['450', 'void f(float a, int b) {} void f(int a, float b) {} void main() { f(1, 1); }', 'ambiguous'],
    ['460', '#extension GL_EXT_ray_query : require\nvoid main() { rayQueryEXT q; }', 'ray queries'],
    ['450', `void main() { int x = ${'('.repeat(500)}1${')'.repeat(500)}; }`, 'limit of 200'],
  ])('%#: GLSL %s', (version, text, message) => {
    expect(errorsOf(`#version ${version}\n${text}`)).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    ['vertex', 'layout(xfb_offset = 2) out vec4 a;', 'multiple of 4'],
    ['vertex', 'layout(xfb_offset = 0) out B { vec4 a, b; }; layout(xfb_offset = 28) out float c;', 'overlaps'],
    ['vertex', 'layout(xfb_offset = 0) out vec4 a; layout(xfb_stride = 8) out; out vec4 b;', 'at least 16'],
    ['vertex', 'out B { layout(xfb_buffer = 1, xfb_offset = 0) vec4 a; };', 'of its block'],
    ['vertex', 'out gl_PerVertex { layout(location = 3) vec4 gl_Position; };', "with 'location'"],
    ['vertex', `${CLAMP}uniform sampler2D s; vec4 a = textureClampARB(s, vec2(0), 1.0);`, 'a fragment shader'],
    ['compute', 'uvec3 a = gl_WorkGroupSize; layout(local_size_x = 8) in;', 'before the workgroup size'],
    ['compute', 'layout(local_size_x = 8) in; uvec3 a = gl_WorkGroupSize; layout(local_size_y = 8) in;', 'after'],
    ['compute', 'layout(local_size_x = 8) in; uvec3 a = gl_WorkGroupSize; layout(local_size_x_id = 0) in;', 'after'],
    ['compute', 'shared int a = 0;', 'EXT_null_initializer'],
    ['compute', 'shared int a = 1;', 'cannot have an initializer'],
  ] as const)('%#: a %s shader', (stage, text, message) => {
    expect(errorsOf(`#version 450\n${text} void main() {}`, { stage })).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    ['330', 'float f() { return 1; }', 'needs GLSL 4.20'],
    ['400', 'void f(float x) { x *= x; precise x; }', 'before it is used'],
  ])('%#: what drivers let through is a fault of GLSL %s only under a dialect', (version, text, message) => {
    const source = `#version ${version}\n${text} void main() {}`;
    expect(errorsOf(source)).toEqual([]);
    expect(errorsOf(source, { dialect: 'opengl' })).toEqual([expect.stringContaining(message)]);
  });

  test('each mistake gives one message', () => {
    const text = `#version 450
void main() {
  Missing m = Missing(1);
  float a = m.x + 1.0, b = a;
  if (1 + ) { int c = 1.5; }
  for (int i = 0; i < nothing; i++) a += i;
}`;
    expect(errorsOf(text).map((error) => error.split(':')[1])).toEqual(['3', '5', '5', '6']);
  });
});

test('a name that only looks like a type is a name', () => {
  const names = 'vec5, imat2, vec2x2, hvec5, sampler3DShadow, isampler, textureMS, int128_t, subpassInput2D';
  expect(errorsOf(`#version 450\nint ${names}; void main() {}`)).toEqual([]);
});

describe('the interface', () => {
  test('a precise member makes each variable precise that holds it', () => {
    const structs = 'struct A { precise float x; }; struct B { A a[2]; }; struct C { float x; };';
    const { variables } = build(`#version 450\n${structs} B b; C c; buffer D { A a; } d; void main() {}`);
    expect(variables.map(({ pointer }) => pointer.flags)).toEqual([Flag.precise, Flag.none, Flag.precise]);
  });

  test('an array with no length takes it from all shaders of the stage', () => {
    const first = '#version 120\nuniform float a[]; float f(); void main() { gl_FragData[1] = vec4(a[1] + f()); }';
    const { variables } = build([first, '#version 120\nuniform float a[]; float f() { return a[4]; }']);
    expect(variables.map(({ name, type }) => [name, type.kind === 'array' && type.length])).toEqual([
      ['a', 5],
      ['gl_FragData', 2],
    ]);
    expect(errorsOf([first, '#version 120\nuniform int a; float f() { return 1.0; }'])).toHaveLength(1);
  });

  test('two names of a built-in are one variable', () => {
    const text = '#version 450\nvoid main() { gl_PointSize = gl_VertexIndex + gl_VertexID; }';
    expect(build(text, { stage: 'vertex' }).variables.map(({ name }) => name)).toEqual([
      'gl_PointSize',
      'gl_VertexIndex',
    ]);
  });

  test("'shared' memory is read and written", () => {
    const text = '#version 450\nshared readonly int least; void main() { atomicMin(least, 1); }';
    expect(errorsOf(text, { stage: 'compute' })[0]).toContain("a 'shared' variable cannot be 'readonly'");
  });

  test('a workgroup has a limit', () => {
    const text = '#version 450\nlayout(local_size_x = 8, local_size_y = 1 << 30) in; void main() {}';
    expect(errorsOf(text, { stage: 'compute' })).toEqual([expect.stringMatching(/:2:.*limit of 65536/)]);
  });

  test('with no dialect, each declaration may give some axes of the workgroup', () => {
    const text = '#version 310 es\nlayout(local_size_x = 8) in; layout(local_size_y = 4) in; void main() {}';
    expect(build(text, { stage: 'compute' }).modes.workgroupSize).toEqual([8, 4, 1]);
  });

  test('a redeclared built-in keeps its length, and takes the qualifiers of its block', () => {
    expect(build('#version 450\nout int gl_SampleMask[]; void main() {}').variables[0].type).toMatchObject({
      length: 1,
    });
    const text = '#version 450\ninvariant out gl_PerVertex { vec4 gl_Position; }; void main() {}';
    expect(build(text, { stage: 'vertex' }).variables[0].decorations.invariant).toBe(true);
  });

  test('members lie where their qualifiers say', () => {
    const block = 'uniform U { float a; layout(row_major) mat2x3 m; layout(offset = 128) vec2 v; float s[2]; };';
    const [{ decorations }] = build(`#version 450\n${block} void main() {}`).variables;
    expect(decorations.layout?.members?.map(({ offset }) => offset)).toEqual([0, 16, 128, 144]);
  });

  test('a length over a specialization constant stays a formula until it is given', () => {
    const text = `#version 450
layout(constant_id = 3) const int N = 4;
layout(local_size_x_id = 0) in;
shared float tile[N * 2 + gl_WorkGroupSize.x];
void main() { tile[tile.length() - 1] = 0.0; }`;
    const tile = (specialization = {}) => build(text, { stage: 'compute', specialization }).variables[0].type;
    expect(tile()).toMatchObject({ length: 9, override: { value: 9 } });
    expect(tile({ N: 10, 0: 64 })).toMatchObject({ length: 84, override: undefined });
    expect(errorsOf(text, { stage: 'compute', specialization: { N: 1.5 } })).toHaveLength(1);
  });

  test('with no dialect, the forms that a shader uses decide its origin', () => {
    const lowerLeft = (text: string) => build(`${text} void main() {}`).modes.originLowerLeft;
    expect(lowerLeft('#version 450\n')).toBeUndefined();
    expect(lowerLeft('#version 450\nin vec4 gl_FragCoord;')).toBeUndefined();
    expect(lowerLeft('#version 330\nin vec4 gl_FragCoord;')).toBe(true);
    expect(lowerLeft('#version 450\nuniform float time; uniform sampler2D sampler;')).toBe(true);
    expect(lowerLeft('#version 330\nlayout(set = 0, binding = 0) uniform texture2D t;')).toBeUndefined();
  });
});

describe("a missing ';'", () => {
  test.each([
    ['a declaration', 'void main() {\n  float a = 1.0\n\n  float b = a;\n}', '3:16'],
    ['an expression before a comment', 'void main() {\n  gl_FragDepth = 1.0 // far\n}', '3:21'],
    ['a macro', '#define PI 3.14159265\nfloat a = PI /* about */\nvoid main() {}', '3:13'],
    ['a call of a macro', '#define F(x) x\nfloat a = F(1.0)\r\nvoid main() {}', '3:17'],
    ['a return', 'void main() {\n  return\n}', '3:9'],
    ['a member', 'struct S {\n  float x\n};\nvoid main() {}', '3:10'],
    ['a struct', 'struct S { float x; }\n\nvoid main() {}', '2:22'],
    ['a block', 'uniform B { float x; }\n\nvoid main() {}', '2:23'],
    ['a layout', 'layout(early_fragment_tests) in\n\nvoid main() {}', '2:32'],
    ['a token that does not belong', 'float a = (1.0) );\nvoid main() {}', '2:17'],
  ])('is marked on the line of %s', (_, source, place) => {
    expect(errorsOf(`#version 450\n${source}`)).toEqual([expect.stringMatching(`^s0:${place} expected ';'`)]);
  });
});

describe('a name with many overloads', () => {
  const indices = Array.from({ length: 40 }, (_, i) => i);
  const declare = (body: string): string =>
    `#version 450\n${indices.map((i) => `struct S${i} { int a; }; ivec2[${i + 1}] f(S${i} s, vec2 v)${body.replace('N', `${i + 1}`)}`).join('\n')}\n`;
  const defined = declare('{ ivec2 all[N]; return all; }');
  const main = (statements: string): string => `void main() { ${statements} }`;

  test('finds each, exactly or with conversions, in this shader or in another', () => {
    const calls = indices.map((i) => `ivec2 r${i}[${i + 1}] = f(S${i}(1), ${i % 2 ? 'ivec2' : 'vec2'}(0));`).join('');
    expect(errorsOf(defined + main(calls))).toEqual([]);
    expect(errorsOf([declare(';') + main(calls), defined])).toEqual([]);
  });

  test.each([
    ['void f(S3 s, vec2 v);', '', "was declared to return 'ivec2[4]'"],
    ['', 'f(S30(1), vec3(0));', "no function matches 'f(S30, vec3)'"],
    ['void f(S30 s, uvec2 v) {}', 'f(S30(1), ivec2(0));', 'is ambiguous'],
  ])('reports %s%s', (declaration, statement, message) => {
    expect(errorsOf(defined + declaration + main(statement))).toEqual([expect.stringContaining(message)]);
  });
});
