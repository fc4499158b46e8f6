import { expect, test } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { Op } from '../../../src/ir/op.js';
import { walk } from '../../../src/ir/walk.js';
import { build } from './front-end.js';

/** The results of `int f(int x)`, unoptimized, for each argument. */
function run(text: string, ...args: number[]): unknown[] {
  const source = `#version 450\n#extension GL_KHR_shader_subgroup_ballot : enable\n${text}\nvoid main() {}`;
  const shader = loadShader(source, { stage: 'compute', engine: 'interpreter', optimize: false });
  return args.map((x) => shader.call('f', x));
}

const repeat = (count: number, text: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => text(i)).join(' ');

test('cases fall through, and see the variables of earlier ones', () => {
  const body = 'case 0: int t = 5; r += t; default: r += 10; case 1: t = 100; r += t; break; case 2: return 7;';
  expect(run(`int f(int x) { int r = 0; switch (x) { ${body} } return r; }`, 0, 1, 2, 3)).toEqual([115, 100, 7, 110]);
});

test('a long run of fallthrough', () => {
  const body = repeat(40, (i) => `case ${i}: r++; ${i === 29 ? 'break;' : ''}`);
  expect(run(`int f(int x) { int r = 0; switch (x) { ${body} } return r; }`, 0, 29, 35, 99)).toEqual([30, 1, 5, 0]);
});

test('out parameters are copied back to places fixed before the call', () => {
  const text = `void g(inout int a, int b, out int c) { a += b; c = a * 2; }
int f(int x) { ivec3 v = ivec3(1, 2, 3); float w; g(v.zyx[x++], x, w); g(x, x++, v.y); return v.z * 1000 + int(w) * 100 + v.y * 10 + x; }`;
  expect(run(text, 0)).toEqual([4842]);
});

test('&& and ?: skip what they must', () => {
  expect(run('int f(int x) { int n = 0; bool b = x > 0 && n++ == 0; return b ? n + 10 : n--; }', 0, 1)).toEqual([
    0, 11,
  ]);
});

test('long ladders choose the first arm that holds', () => {
  expect(
    run(`int f(int x) { ${repeat(500, (i) => `if (x <= ${i}) return ${i}; else`)} return -1; }`, 321, 900),
  ).toEqual([321, -1]);
  expect(run(`int f(int x) { return ${repeat(500, (i) => `x <= ${i} ? ${i} :`)} -1; }`, 321, 900)).toEqual([321, -1]);
});

test('a local that is never assigned again needs no memory, unless its precision counts', () => {
  const body = 'float a = u * u, b = a, zero = 0.0, unused = a; b += a; precise float p = b; o = p + zero;';
  const inMemory = (version: string, fullPrecision: boolean): string => {
    const text = `#version ${version}\nprecision highp float; uniform float u; out float o; void main() { ${body} }`;
    const names: string[] = [];
    walk(build(text, { fullPrecision }).entry.body, ({ op, name }) => op === Op.var && names.push(name));
    return names.join(' ');
  };
  expect(inMemory('450', false)).toBe('b zero unused p');
  expect(inMemory('320 es', true)).toBe('b zero unused p');
  expect(inMemory('320 es', false)).toBe('a b zero unused p');
});

test('a local keeps its first value when the source of that changes', () => {
  expect(run('int f(int x) { int a = x; x *= 10; ivec2 v = ivec2(x, a); x = 0; return v.x + v[a]; }', 1)).toEqual([11]);
});

test('ballots are read bit by bit', () => {
  expect(run('int f(int x) { return int(subgroupBallotBitExtract(uvec4(1, 2, 0, 0), x)); }', 0, 32, 33)).toEqual([
    1, 0, 1,
  ]);
});

test('long chains do not recurse', () => {
  const calls = repeat(5000, (i) => `int f${i + 1}(int x) { return f${i}(x); }`);
  const main = `void main() { if (${repeat(5000, (i) => `u / 2 != ${i} &&`)} true) o = f5000(${repeat(12000, () => 'u +')} 1); }`;
  const { functions } = build(`#version 450\nuniform int u; out int o; int f0(int x) { return x; } ${calls} ${main}`);
  expect(functions).toHaveLength(5002);
});

test('a function is made once for each image format that it gets, and not at all if unreached', () => {
  const { functions } = build(`#version 450
layout(r32f) uniform image2D a; layout(rgba8) uniform image2D b;
void clear(image2D i) { imageStore(i, ivec2(0), vec4(0)); }
void unused() {}
void main() { clear(a); clear(b); clear(a); }`);
  expect(functions.map(({ name }) => name)).toEqual(['clear', 'clear', 'main']);
});

test('in ES, an array is evaluated for its length, and a missing return gives zero', () => {
  const source = `#version 310 es
layout(local_size_x = 1) in;
int calls;
int[2] pair() { calls++; return int[](1, 2); }
int partial(int x) { if (x > 0) return 5; }
int f(int x) { int n = pair().length(); return 100 * n + 10 * calls + partial(x); }
void main() {}`;
  expect(loadShader(source, { stage: 'compute', engine: 'interpreter' }).call('f', 0)).toBe(210);
  const { functions } = build(source, { stage: 'compute', exports: 'all' });
  expect(functions.find(({ name }) => name === 'partial')?.body.terminator.args[0].value).toBe(0);
});

test('a global that starts at -0 keeps its sign', () => {
  expect(run('float a = 0.0, b = -0.0; int f(int x) { return floatBitsToInt(x > 0 ? a : b); }', 1, 0)).toEqual([
    0,
    -(2 ** 31),
  ]);
});

test('in ES 1.00 a local may hide a parameter', () => {
  const source = 'int f(int x) { int y = x; int x = 3; return 10 * y + x; } void main() {}';
  expect(loadShader(source, { stage: 'vertex', engine: 'interpreter' }).call('f', 5)).toBe(53);
});

test('an empty list zeroes a shared variable', () => {
  const text = '#version 450\n#extension GL_EXT_null_initializer : require\nshared int s[2] = {}; void main() {}';
  expect(build(text, { stage: 'compute' }).variables[0].initializer?.value).toEqual([0, 0]);
});
