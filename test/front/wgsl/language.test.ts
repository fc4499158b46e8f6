/** The rules of WGSL that the parser and the checker enforce. `judges/wgsl-validation.ts` has the wide sweep. */
import { describe, expect, it } from 'vitest';
import { checkWgsl } from '../../../src/front/wgsl/index.js';
import type { Program } from '../../../src/front/wgsl/tree/program.js';
import { typeName } from '../../../src/front/wgsl/types/queries.js';
import { type CompileOptions, check } from '../../../src/index.js';
import { Diagnostics } from '../../../src/source/diagnostics.js';

/** Each diagnostic as `line:column message (hint)`. */
function errorsOf(text: string, options: CompileOptions = {}): string[] {
  return check(text, { language: 'wgsl', ...options }).map(
    ({ line, column, message, hint }) => `${line}:${column} ${message}${hint ? ` (${hint})` : ''}`,
  );
}

const programOf = (text: string): Program => checkWgsl({ name: 'a.wgsl', text }, {}, new Diagnostics());
const inFunction = (body: string): string => `fn f() { ${body} }`;
const RESOURCE = '@group(0) @binding(0) var';

describe('constants', () => {
  it.each([
    ['0x7fffffffffffffff', 'abstract-int', 2n ** 63n - 1n],
    [`0x${'0'.repeat(40)}1u`, 'u32', 1],
    ['0x1e+2', 'abstract-int', 32n],
    ['1e+2', 'abstract-float', 100],
    ['.1f', 'f32', Math.fround(0.1)],
    ['0x1.8f', 'abstract-float', 1 + 0x8f / 256],
    ['0x1.8p1f', 'f32', 3],
    ['0x1p-1074', 'abstract-float', Number.MIN_VALUE],
    ['0x0.0001p1039', 'abstract-float', 2 ** 1023],
    ['2--3*4', 'abstract-int', 14n],
    ['2---3', 'abstract-int', -1n],
    ['1 + 2 * 3 - 4 < 4 && true', 'bool', true],
    ['8 - 4 - 2', 'abstract-int', 2n],
    ['vec4(1, 2, 3, 4u).wzy.gr', 'vec2<u32>', [3, 4]],
    ['array(1, 2.5)[0]', 'abstract-float', 1],
    ['array<i32, select(1, 2, 3 > 4)>()', 'array<i32, 1>', [0]],
    ['array<vec2<bool>,1<<1>()[1].y', 'bool', false],
    ['false && 1 / 0 == array(1)[2]', 'bool', false],
  ])('%s is a %s', (text, type, value) => {
    const [{ value: constant }] = programOf(`const c = ${text};`).constants;
    expect([typeName(constant.type), constant.detail]).toEqual([type, value]);
  });
});

describe('valid modules', () => {
  it.each([
    'fn f() -> T { return g(); } fn g() -> T { return T(N); } struct T { a: A } alias A = i32; const N = 1;',
    'fn f(f32: f32) { let f = f32; { var f = f; f = 1; } }',
    'alias vec3f = i32; var<private> a: vec3f = 1;',
    inFunction('let a: vec2<f32>=vec2(1); let b = 1; if b < 2 || 3 > b {}'),
    inFunction('var v = vec4f(); let p = &v; p.zyx.yx = v.xy; (*p).xy[1] += 1; *&v = v;'),
    inFunction('loop { let a = 1; if true { continue; } continuing { break if a > 0; } }'),
    inFunction('loop { continuing { switch 1 { default { break; } } break if true; } }'),
    inFunction('switch 1 { case 4000000000u, default,: {} }'),
    inFunction('_ = 1 << 40;'),
    'override n = 4; var<workgroup> a: array<f32, n>; fn g(p: ptr<workgroup, array<f32, n>>) {} fn f() { g(&a); }',
    `${RESOURCE}<storage> a: buffer<16>; fn g(p: ptr<storage, buffer<8>>, q: ptr<storage, buffer>) {} fn f() { g(&a, &a); }`,
    `${RESOURCE}<uniform> a: f32; ${RESOURCE}<uniform> b: f32; @fragment fn f() { _ = a; } @fragment fn g() { _ = b; }`,
    'diagnostic(off, other.tool); enable f16, subgroups,; requires subgroup_id;',
    '\uFEFF/* a /* nested */ comment */ const größe = 1; // ends here\u2028const 𐰓 = größe;\r\n',
  ])('%s', (text) => expect(errorsOf(text)).toEqual([]));
});

describe('one mistake gives one error', () => {
  it.each([
    ['/* /* */', "1:1 this comment has no closing '*/' (comments nest"],
    ['// \0', '1:4 the character U+0000'],
    ['const\u00a0a = 1;', '1:6 the character U+00A0'],
    ['const a = 1\nconst b = 2;', "1:12 expected ';'"],
    ['const a = 1 & 2 == 0;', "'&' and '==' cannot be combined"],
    ['const a = true && true || true;', "'&&' and '||' cannot be combined"],
    ['const a = 1 + 1 << 2;', "'+' and '<<' cannot be combined"],
    ['const __a = 1;', 'two underscores'],
    ['const a = 010;', 'cannot start with 0'],
    ['const a = 2147483648i;', 'i32(-2147483648)'],
    ['const a = 1e39f;', "does not fit in 'f32'"],
    ['const a = 0x1.0000001p0f;', 'cannot hold this number exactly'],
    ['const a = 1h; const b = vec2h();', "start the module with 'enable f16;'"],
    ['const a = 1; enable f16;', 'before all declarations'],
    ['enable subgroup;', "did you mean 'subgroups'?"],
    ['diagnostic(off, a.b); diagnostic(info, a.b);', "sets 'a.b' to 'off'"],
    ['const a = b; const b = a; const c = a;', "'a' depends on itself, through 'b'"],
    ['fn f() { g(); } fn g() { f(); }', 'WGSL has no recursion'],
    ['fn f() {} fn f(a: i32) {}', '1:14'],
    ['fn f(a: i32) { var a = 1; }', 'already declared in this scope'],
    ['struct S { a: Nothing } var<private> s: S; fn f() { _ = s.a; }', "'Nothing' is not declared"],
    ['const max = 1; const a = max(1, 2);', 'hides the predeclared one'],
    [inFunction('{ let a = 1; }\n_ = a;'), 'on line 1 is not in scope here'],
    [inFunction('let a = 1; const b = 2 * a;'), "1:35 the value of 'b' must be a const-expression ('a' is a 'let'"],
    [inFunction('let a = 1; a++;'), "declare it with 'var'"],
    [inFunction('var a = 1.0; a *= vec2(1.0);'), "'*=' gives 'vec2<f32>'"],
    [inFunction('var a = 1; a /= 0;'), 'zero'],
    [inFunction('var v = vec3f(); v.xx = v.yz;'), 'cannot repeat'],
    [inFunction('var v = vec3f(); let p = &v[0];'), 'components of a vector'],
    [inFunction('var v = vec2f(); _ = v.xz;'), "no component 'z'"],
    [inFunction('var a = array(1, 2); _ = a[2];'), 'out of the range 0 to 1'],
    [inFunction('_ = false && array<i32, 1 / 0>()[0] == 0;'), 'zero'],
    [inFunction('abs(1);'), 'must be used'],
    [inFunction('loop { continue; let a = 1; continuing { break if a > 0; } }'), '1:17'],
    [inFunction('loop { continuing { if true { break; } } }'), "end the block with 'break if'"],
    [inFunction('switch 1 { case 1, 2 - 1, default {} }'), "already has 'case 1'"],
    [inFunction('switch 1u { case 1i, default {} }'), "must be 'u32'"],
    [inFunction('switch 1 { case 1 {} }'), "needs a 'default'"],
    ['const_assert 1 > 2;', 'does not hold'],
    ['struct S { a: array<f32>, b: f32 }', 'before the last'],
    ['struct S { @align(4) a: vec4f }', 'at least 16'],
    ['struct S { @size(2) a: f32 }', 'at least 4'],
    ['@id(1) override a = 1; @id(1) override b = 1;', "'a' already has '@id(1)'"],
    ['override n = 1; var<private> a: array<f32, n>;', "use 'workgroup'"],
    [
      'override n = 1; var<workgroup> a: array<f32, n + 1>; fn g(p: ptr<workgroup, array<f32, n + 1>>) {} fn f() { g(&a); }',
      'must be',
    ],
    [`${RESOURCE}<uniform> a: vec2<bool>;`, "use 'u32'"],
    [`${RESOURCE}<storage> a: atomic<u32>;`, 'must be writable'],
    [`${RESOURCE}<storage> a: f32; fn f() { a = 1; }`, "'a' is read-only"],
    [`${RESOURCE}<storage> a: array<f32>; fn f() { let b = a; }`, 'cannot be used as a value'],
    ['var t: texture_2d<f32>;', "needs '@group' and '@binding'"],
    [`${RESOURCE} a: sampler; ${RESOURCE} b: sampler; @fragment fn f() { _ = a; _ = b; }`, "uses 'a' and 'b'"],
    [
      'fn g() { discard; } @compute @workgroup_size(1) fn f() { g(); }',
      "1:10 a compute shader cannot use 'discard' (the compute",
    ],
    ['var<workgroup> w: f32;\n@fragment fn f() { _ = w; }', "2:24 a fragment shader cannot use 'w'"],
    ['@compute @workgroup_size(1i, 1u) fn f() {}', "must be 'i32'"],
    ['@fragment fn f(@location(0) a: u32) {}', '@interpolate(flat)'],
    ['@fragment fn f(@location(0) a: f32, @location(0) b: f32) {}', "already has '@location(0)'"],
    ['@fragment fn f(@builtin(vertex_index) a: u32) {}', 'is a vertex input'],
    ['@vertex fn f() {}', '@builtin(position)'],
    ['@fragment fn f() {} fn g() { f(); }', 'is an entry point'],
    ['fn f(@location(0) a: f32) {}', '1:6'],
  ])('%s', (text, error) => expect(errorsOf(text)).toEqual([expect.stringContaining(error)]));
});

describe('habits from other languages get a hint', () => {
  it.each([
    ['float a = 1.0;', 'var a: type'],
    ['let a = true ? 1 : 2;', 'select('],
    ['if (true) return;', 'braces'],
    ['for (var i = 0; i < 2; ++i) {}', "'i++;'"],
    ['do {} while (true);', 'break if'],
    ['var a: f32[2];', 'array<type, length>'],
    ['var a: ivec3;', "'vec3i'"],
    ['_ = inversesqrt(2.0);', "'inverseSqrt'"],
    ['_ = gl_FragCoord;', '@builtin(position)'],
    ['let count = 1; let a: f32 = count;', "'f32(…)'"],
  ])('%s', (body, hint) => expect(errorsOf(inFunction(body))).toEqual([expect.stringContaining(hint)]));
});

const linesOf = (text: string): number[] => errorsOf(text).map((error) => Number.parseInt(error, 10));

it('goes on after an error of syntax', () => {
  const text = 'struct S { a: f32; }\nfn f() {\n  let a = ;\n  if true { let b = (1; }\n  a = 1\n}\nconst c;';
  expect(linesOf(text)).toEqual([1, 3, 4, 5, 7]);
});

it('reports errors in the order of the source, though callees are checked first', () => {
  const text = 'fn f(a: Wrong) {\n  if 1 {\n    g(1);\n  }\n  _ = a;\n}\nfn g() {\n  _ = missing;\n}';
  expect(linesOf(text)).toEqual([1, 2, 3, 8]);
});

it('lays structs out with their attributes', () => {
  const [{ members, size, align }] = programOf(
    'struct S { a: f32, b: vec3f, c: f32, @size(20) d: vec2f, @align(32) e: array<vec3f, 2>, f: mat3x2f }',
  ).structs;
  expect([members.map(({ offset }) => offset), size, align]).toEqual([[0, 16, 28, 32, 64, 96], 128, 32]);
});

it('finds what an entry point uses through types, initializers and calls, but not through hidden names', () => {
  const [{ uses }] = programOf(`override a = 1; override b = a; override hidden = 1; override c = 1;
    alias Tile = array<f32, b>; var<workgroup> tile: Tile;
    fn g() { let hidden = 1; tile[hidden] = 1; }
    @compute @workgroup_size(c) fn f() { if false { g(); } }`).entryPoints;
  const names = [...uses.overrides, ...uses.variables, ...uses.functions].map(({ name }) => name);
  expect(names.sort()).toEqual(['a', 'b', 'c', 'g', 'tile']);
});

it('keeps the positions of comments', () => {
  const text = '// one\nconst a /* two /* three */ */ = 1;';
  const comments = programOf(text).comments.map(({ span, end }) => text.slice(span - 1, end - 1));
  expect(comments).toEqual(['// one', '/* two /* three */ */']);
});

describe('with a specialization, check finds the errors of a pipeline', () => {
  const text = `enable subgroup_size_control; override n: i32; override lanes = 4; var<private> a: array<f32, 4>;
    @compute @workgroup_size(8) @subgroup_size(lanes) fn f() { a[n] = 1; }`;
  it.each([
    [undefined, []],
    [{ n: 3 }, []],
    [{}, ["'n' has no default"]],
    [{ n: 4 }, ['index 4']],
    [{ n: 0, lanes: 6 }, ['power of 2']],
    [{ n: 0, lanes: 16 }, ['multiple of the subgroup size']],
  ])('%j', (specialization, errors) => {
    expect(errorsOf(text, { specialization })).toEqual(errors.map((error) => expect.stringContaining(error)));
  });
});
