/** What people read. Each snapshot is also checked by Dawn, with and without optimization, and minified. */
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile } from '../../src/index.js';
import { stageOf } from '../../src/node/stages.js';
import { wgslErrors } from '../support/dawn.js';
import { checkEachPass } from '../support/run-ir.js';

async function validWgsl(source: string, options: CompileOptions): Promise<string> {
  const [plain, optimized] = [false, true].map(
    (optimize) => compile(source, { ...options, optimize, afterPass: checkEachPass }).code,
  );
  const minified = compile(source, { ...options, minify: true }).code;
  for (const code of [plain, optimized, minified]) expect(await wgslErrors(code), code).toEqual([]);
  return optimized;
}

const compute = (body: string, head = '') =>
  validWgsl(
    `#version 450\n${head}\nlayout(local_size_x = 8) in;\nlayout(binding = 0) buffer B { int n[8]; uint u[8]; float f[8]; };\nvoid main() {\n${body}\n}`,
    { stage: 'compute' },
  );

const fragment = (body: string) =>
  validWgsl(
    `#version 300 es\nprecision highp float;\nuniform sampler2D t;\nuniform float k;\nin vec2 uv;\nout vec4 c;\nvoid main() {\n${body}\n}`,
    { stage: 'fragment' },
  );

it.each(readdirSync('examples').filter((name) => /\.(vert|frag|comp)$/.test(name)))('the example %s', async (name) => {
  const code = await validWgsl(readFileSync(`examples/${name}`, 'utf8'), { stage: stageOf(name) });
  await expect(code).toMatchFileSnapshot(`examples/${name}.wgsl`);
});

describe('reads as it was written', () => {
  it.each([
    ['for (int i = 0; i < n[0]; i++) f[i] *= 2.0;', 'for (var i = 0; i < b.n[0]; i++) {\n    b.f[i] *= 2.0;'],
    ['int a = n[0]; while (a > n[1]) a /= 2; n[2] = a;', 'while a > b.n[1] {\n    a /= 2;'],
    ['if (n[0] == 1) f[0] = 1.0; else if (n[0] == 2) f[1] = 2.0; else f[2] = 3.0;', '} else if n == 2 {'],
    ['if (n[0] < 8 && f[n[0]] > 0.0 || u[0] == 1u) n[1] = 0;', 'if (n < 8 && b.f[n] > 0.0) || b.u[0] == 1u {'],
    ['float area = f[0] * f[1]; if (n[0] > 0) area += 1.0; f[2] = area;', 'var area = b.f[0] * b.f[1];'],
    ['f[0] = f[1] + -2.0;', 'b.f[1] - 2.0'],
    ['for (int i = 0; float(i) < f[0]; i++) f[1] += sin(float(i));', 'for (var i = 0; f32(i) < b.f[0]; i++) {'],
    [
      'float top = 0.0; for (int i = 0; i < n[0]; i++) { float old = top; top = max(top, f[i]); f[i] = top - old; } f[0] = top;',
      'for (var i = 0; i < b.n[0]; i++) {',
    ],
    ['f[0] = 0.1 * f[1] - (f[2] - f[3]);', '0.1 * b.f[1] - (b.f[2] - b.f[3])'],
  ])('%s', async (body, expected) => {
    expect(await compute(body)).toContain(expected);
  });
});

describe('avoids what naga gets wrong', () => {
  it('a constant that an operation is refused for, behind a let', async () => {
    expect(await compute('uint d = 0u; u[0] = u[1] / d;')).toMatch(/var (\w+) = 0u;\n.* \/ \1;/);
  });

  it.each(['LOOP', 'if (x < 0.0) return 1.0; else LOOP'])(
    'a function that ends in an endless loop: %s',
    async (body) => {
      const loop = 'for (;; x += f[0]) if (x > f[1]) return x;';
      const head = `float search(float x, float f[8]) { ${body.replace('LOOP', `{ ${loop} }`)} }`;
      const code = await compute('f[2] = search(f[3], f); f[4] = search(f[5], f);', head);
      expect(code).toContain('  }\n  return f32();\n}');
    },
  );

  it('a uniform matrix of two rows', async () => {
    const head = 'struct S { mat2 m; }; layout(push_constant) uniform P { S s; };';
    expect(await compute('f[0] = s.m[n[0]].x;', head)).not.toContain('mat2x2f,');
  });
});

describe('stays valid', () => {
  it('an array whose length is a specialization constant of 0', () =>
    compute('float a[N]; a[n[0]] = f[0]; f[1] = a[n[1]];', 'layout(constant_id = 0) const int N = 0;'));

  it.each([
    'n[0] = n[1] / 0 + n[2] % 0; u[0] = u[1] << 32; u[2] = -u[3];',
    'int i = 9; n[i] = 1; vec2 v = vec2(f[0], f[1]); f[2] = v[i];',
    'float z = 0.0; f[0] = 1.0 / z; f[1] = sqrt(z - 1.0); f[2] = pow(z, z); f[3] = normalize(vec2(z)).x; f[4] = log(z);',
    'f[0] = clamp(f[1], 1.0, 0.0) + smoothstep(1.0, 1.0, f[2]) + ldexp(f[3], 200);',
    'u[0] = bitfieldExtract(u[1], 30, 8) + bitfieldInsert(u[2], u[3], 32, 1);',
    'f[0] = 3.402823466e38 * f[1] + 1e-45; n[0] = n[1] * (-2147483647 - 1); n[2] = n[3] - -4;',
    'u[0] = uint(all(bvec2(n[0] < n[1], n[2] > n[3]))) + uint(n[4] < n[5] >> 1);',
    'if (n[0] > 0) for (;;) n[1]++;',
    'int _ = n[0]; int fn = n[1]; int vec2f = n[2]; int _1 = _ * fn; n[3] = _1 * _1 + _ * vec2f + fn * vec2f;',
  ])('%s', async (body) => {
    expect(await compute(body)).toContain('fn main');
  });

  it('a long chain of && and of calls', async () => {
    const tests = Array.from({ length: 700 }, (_, i) => `f[${i % 8}] > ${i}.0`).join(' && ');
    const calls = Array.from(
      { length: 300 },
      (_, i) => `float g${i + 1}(float x) { return g${i}(x * x) + sin(x); }`,
    ).join('\n');
    const code = await compute(`if (${tests}) f[0] = g300(f[1]);`, `float g0(float x) { return x; }\n${calls}`);
    expect(code).toContain('699.0');
    // Each function takes in its callees until it is large.
    expect(code.match(/fn g/g)?.length).toBeLessThan(30);
  });

  it('a sum of 2,000 terms and 500 else-ifs', async () => {
    const sum = Array.from({ length: 2000 }, (_, i) => `f[${i % 8}]`).join(' + ');
    const ladder = Array.from({ length: 500 }, (_, i) => `if (n[0] == ${i}) u[0] = ${i}u;`).join(' else ');
    expect(await compute(`f[0] = ${sum};\n${ladder}`)).toContain('499u');
  });
});

describe('uniformity', () => {
  it('is not switched off where it holds', async () => {
    expect(await fragment('if (k > 0.0) c = texture(t, uv); if (uv.x > 0.0) discard; c.a = dFdx(uv.x);')).not.toContain(
      'diagnostic',
    );
  });

  it.each([
    'if (uv.x > 0.0) c = texture(t, uv);',
    'if (uv.x > 0.0) return; c = texture(t, uv);',
    'for (float s = 0.0; s < k; s++) { c += texture(t, uv + s); if (c.a > 1.0) break; }',
  ])('is switched off for %s', async (body) => {
    expect(await fragment(body)).toContain('diagnostic(off, derivative_uniformity);');
  });

  it('is proved for a barrier in a loop whose bound is in a buffer', async () => {
    const code = await compute('for (int i = 0; i < n[0]; i++) { f[gl_LocalInvocationIndex] += 1.0; barrier(); }');
    expect(code).toContain('workgroupUniformLoad');
    expect(code).not.toContain('waiting');
  });

  it('is restored for a barrier after an early return, with no further barrier', async () => {
    const code = await compute(
      'if (gl_LocalInvocationIndex > u[0]) return; for (int i = 0; i < 4; i++) { f[i] += 1.0; barrier(); }',
    );
    expect(code).toContain('for (var i = 0; i < 4; i++) {');
    expect(code.match(/Barrier|UniformLoad/g)).toHaveLength(1);
  });

  it('is restored for a barrier in a loop that each invocation ends for itself', async () => {
    expect(
      await compute('for (uint i = gl_LocalInvocationIndex; i < 64u; i += 8u) { f[i & 7u] += 1.0; barrier(); }'),
    ).toContain('waiting');
  });
});

it('keeps calls whose results go to a variable that nothing reads', async () => {
  const source = `#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint d[]; };
uint bump(uint i) { d[i] = d[i] * 5u + (d[i + 1u] >> 3) + d[i + 2u] * d[i + 3u]; return d[i]; }
void main() { uint t; if (d[0] > 0u) t = bump(d[1]); else t = bump(d[2]); }`;
  expect((await validWgsl(source, { stage: 'compute' })).match(/^ +bump\(.*\);$/gm)).toHaveLength(2);
});

it('ends a loop that only discard leaves', async () => {
  expect(await fragment('float x = uv.x; while (x != 0.5) { if (x > 9.0) discard; x += 1.0; }')).toMatch(
    /while !discarded/,
  );
});

it('warns of what it must leave out', () => {
  const source = `#version 450\n#extension GL_EXT_debug_printf : enable\nlayout(local_size_x = 1) in;
    layout(binding = 0) buffer B { int n; };\nvoid main() {\n  n = 1;\n  memoryBarrierBuffer();\n  debugPrintfEXT("%d", n);\n}`;
  const { diagnostics } = compile(source, { stage: 'compute' });
  expect(diagnostics.map(({ severity, line }) => `${severity} ${line}`).sort()).toEqual(['warning 7', 'warning 8']);
});
