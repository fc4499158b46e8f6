import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile, compileProgram } from '../../src/index.js';
import { F32 } from '../../src/ir/types.js';
import { GLSL_SYNTAX } from '../../src/targets/glsl/emit/minify/index.js';
import { literal } from '../../src/targets/text/expression.js';
import { minify } from '../../src/targets/text/minify/index.js';
import { WGSL_SYNTAX } from '../../src/targets/wgsl/emit/minify.js';
import { wgslErrors } from '../support/dawn.js';

/** Names are printed as `$name$0`. Their short forms come back as A, B and so on, in the order first seen. */
function minified(printed: string, syntax = GLSL_SYNTAX): string {
  const letters = new Map<string, string>();
  return minify(printed.replace(/\$\w+/g, '«1:$&$$0»'), syntax).replace(/«1=\w+:(\w+)»/g, (_, name) => {
    if (!letters.has(name)) letters.set(name, String.fromCharCode(65 + letters.size));
    return letters.get(name) as string;
  });
}

describe('numbers', () => {
  it.each([
    ['0.5 + 1.0 + 0.0 + 100.0 + 1500.0', '.5+1.+0.+1e2+15e2'],
    ['0.001 * 0.0001 * 1.5e-7 * 1e+21 * 0.00123', '.001*1e-4*15e-8*1e21*.00123'],
    ['vec4(1.0, -2.0, -0.0, 3.0 / f(4.0))', 'vec4(1,-2,-0.,3./f(4.))'],
    ['2.0h * 0.5h * 0.0h', '2h*.5h*0h'],
    ['a + -0.5 * b - -c + -d', 'a-.5*b- -c+-d'],
  ])('%s', (given, expected) => expect(minified(`x = ${given};`)).toBe(`x=${expected};`));

  it('keep every bit', () => {
    const check = (x: number): void => {
      const text = minified(`x = ${literal(F32, x).text};`).slice(2, -1);
      expect(text).toMatch(/[.e]/);
      expect(Math.fround(Number(text))).toBe(x);
    };
    fc.assert(fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), check), { seed: 1, numRuns: 1000 });
  });
});

describe('GLSL', () => {
  it.each([
    ['(a && b) || (c && (d || e))', 'a&&b||c&&(d||e)'],
    ['(a + b) << (c * d)', 'a+b<<c*d'],
    ['((a & b) | c) == (d < e)', '(a&b|c)==d<e'],
    ['a - (b - c) * (d / e)', 'a-(b-c)*(d/e)'],
    ['(a ? b : c) ? (d ? e : f) : g', '(a?b:c)?d?e:f:g'],
    ['-(-a) * (-b).x * -(c * d)', '- -a*(-b).x*-(c*d)'],
    ['float[2](f((a < b), c), d)[0]', 'float[2](f(a<b,c),d)[0]'],
  ])('needs only some parentheses in %s', (given, expected) =>
    expect(minified(`return ${given};`).replace(/^return ?/, '')).toBe(`${expected};`),
  );

  it.each([
    ['if (a) { if (b) { x(); } } else { y(); }', 'if(a){if(b)x();}else y();'],
    ['if (a) { while (c) { if (b) { x(); } } } else { y(); }', 'if(a){while(c)if(b)x();}else y();'],
    ['if (a) { if (b) { x(); } else { z(); } } else { y(); }', 'if(a)if(b)x();else z();else y();'],
    ['switch (n) { case 1: { x(); break; } default: { y(); break; } }', 'switch(n){case 1:x();break;default:y();}'],
    ['switch (n) { case 1: { int $a; x($a); } default: { break; } }', 'switch(n){case 1:{int A;x(A);}default:break;}'],
    ['int $a = p; int $b = $a * (q + $a); int $c = $b * q + r; x($c);', 'int A=p;A*=q+A;A=A*q+r;x(A);'],
    ['int $a = p; x($a); int $b; lowp int $c = q; x($b, $c);', 'int A=p;x(A);int B;lowp int C=q;x(B,C);'],
    ['int $a = p; while (q) { int $b = $a + 1; x($b); }', 'int A=p;while(q){int B=A+1;x(B);}'],
    ['int $a = p, z; x($a); if (q) { bool $b = r; x($b); }', 'int A=p,z;x(A);if(q){bool A=r;x(A);}'],
    ['int $a = p; for (; q; $a++) { x(); bool $b = r; x($b); }', 'int A=p;for(;q;A++){x();bool B=r;x(B);}'],
  ])('shortens %s', (given, expected) => expect(minified(`void main() { ${given} }`)).toBe(`void main(){${expected}}`));
});

it('keeps apart the tokens of WGSL that would read as one', () => {
  expect(minified('var a: array<i32, 2> = f(b / *p, c - -d,);', WGSL_SYNTAX)).toBe(
    'var a:array<i32,2> =f(b/ *p,c- -d);',
  );
});

const VERTEX = `#version 100
  attribute vec3 position; uniform mat4 camera; varying vec2 e;
  void main() { e = position.xy; gl_Position = camera * vec4(position, 1); }`;
const FRAGMENT = `#version 100
  precision highp float;
  struct Light { vec3 direction; float power; };
  struct Surface { vec3 normal; float shine; };
  uniform Light sun; uniform sampler2D albedo; uniform float o; varying vec2 e;
  float lambert(Surface surface, vec3 toward) {
    for (int bounce = 0; bounce < 9; bounce++) if (surface.shine < o) surface.shine *= length(toward);
    return pow(max(dot(surface.normal, toward), 0.0), surface.shine);
  }
  void main() {
    Surface ground = Surface(texture2D(albedo, e).xyz, sun.power);
    gl_FragColor = vec4(lambert(ground, sun.direction), lambert(ground, ground.normal), 0, 1);
  }`;

describe.each([true, false])('a program, with optimize: %s', (optimize) => {
  const sources = { vertex: VERTEX, fragment: FRAGMENT };

  it.each(['wgsl', 'glsl-es'] as const)('keeps the names of its interface in %s, and no others', (target) => {
    const { vertex, fragment } = compileProgram(sources, { target, optimize, minify: true });
    const words = new Set(`${vertex.code} ${fragment.code}`.split(/\W+/));
    for (const name of 'main position camera e sun direction power albedo o'.split(' ')) expect(words).toContain(name);
    for (const name of 'lambert Surface surface normal shine toward bounce ground'.split(' '))
      expect(words).not.toContain(name);
  });

  it('is valid WGSL, with the same reflection', async () => {
    const [readable, short] = [false, true].map((minify) => compileProgram(sources, { optimize, minify }));
    for (const stage of ['vertex', 'fragment'] as const) {
      expect(await wgslErrors(short[stage].code)).toEqual([]);
      expect(short[stage].reflection).toEqual(readable[stage].reflection);
    }
  });

  it('is valid GLSL, with the interface that reflection says', () => {
    const { vertex, fragment } = compileProgram(sources, { target: 'glsl-es', optimize, minify: true });
    const again = compileProgram(
      { vertex: vertex.code, fragment: fragment.code },
      { target: 'glsl-es', dialect: 'es' },
    );
    const [{ name, location }] = again.fragment.reflection.outputs;
    expect(fragment.reflection.renamed).toEqual([{ name: 'gl_FragColor', to: name }]);
    expect(location).toBe(fragment.reflection.outputs[0].location);
    expect(again.fragment.reflection.uniforms).toEqual(expect.arrayContaining(fragment.reflection.uniforms ?? [0]));
  });
});

it('has names for thousands of values that are all alive', async () => {
  const each = (text: (i: number) => string): string => Array.from({ length: 3000 }, (_, i) => text(i)).join('');
  const source = `#version 300 es\nprecision highp float; in float x; out vec4 color;
    void main() { ${each((i) => `float v${i} = x * ${i}.5;`)} color = vec4(0.0${each((i) => `+v${i}`)}, 1.0${each((i) => `*v${i}`)}, 0, 0); }`;
  const options = { stage: 'fragment', minify: true } as const;
  expect(await wgslErrors(compile(source, options).code)).toEqual([]);
  const { code } = compile(source, { ...options, target: 'glsl-es' });
  expect(compile(code, { stage: 'fragment', dialect: 'es' }).code).toContain('2999.5');
});
