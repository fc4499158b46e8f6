import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile, compileProgram } from '../../src/index.js';
import { F16, F32 } from '../../src/ir/types.js';
import { NO_SPAN } from '../../src/source/files.js';
import { minifyGlsl } from '../../src/targets/glsl/emit/minify/index.js';
import { GlslRenderer } from '../../src/targets/glsl/emit/render.js';
import { ifStatement } from '../../src/targets/text/control-flow.js';
import {
  call,
  conditional,
  type Expression,
  element,
  infix,
  leaf,
  member,
  postfix,
  prefix,
  template,
  word,
} from '../../src/targets/text/expression.js';
import { literal } from '../../src/targets/text/literals.js';
import type { Mapping } from '../../src/targets/text/output.js';
import type { RendererClass } from '../../src/targets/text/renderer.js';
import { Declaration, type Loop, type Statement, simple } from '../../src/targets/text/statements.js';
import type { Minifier } from '../../src/targets/text/style.js';
import type { Item } from '../../src/targets/text/tree.js';
import { minifyWgsl } from '../../src/targets/wgsl/emit/minify.js';
import { WgslRenderer } from '../../src/targets/wgsl/emit/render.js';
import { wgslErrors } from '../support/dawn.js';

/** The short names of symbols come back as A, B and so on, in the order in which they are first seen. */
function minified(item: Item, minify: Minifier = minifyGlsl, Renderer: RendererClass = GlslRenderer): string {
  const tree = [[item]];
  const out = minify(tree);
  const mappings: Mapping[] = [];
  out.mappings = mappings;
  new Renderer(out).module(tree);
  const tokens = mappings.map(({ offset }, i) => out.text.slice(offset, mappings[i + 1]?.offset));
  const names = [...new Set(tokens.filter((_, i) => mappings[i].name))];
  return tokens.map((token, i) => (mappings[i].name ? 'ABC'[names.indexOf(token)] : token)).join('');
}

function minifiedBody(body: Statement[]): string {
  const result = { qualifiers: [], type: word('void') };
  const text = minified({ kind: 'function', span: NO_SPAN, name: word('main'), parameters: [], result, body });
  return text.slice('void main(){'.length, -1);
}

function minifiedValue(value: Expression): string {
  return minifiedBody([simple('assign', infix(word('x'), '=', value))]).slice('x='.length, -1);
}

const [a, b, c, d, e, f, g, n, p, q, r] = [...'abcdefgnpqr'].map(word);
const float = (value: number): Expression => literal(F32, value);
const chain = (operator: string, operands: Expression[]): Expression =>
  operands.reduce((left, right) => infix(left, operator, right));
const negative = (operand: Expression): Expression => prefix('-', operand);

describe('numbers', () => {
  it.each([
    ['.5+1.+0.+1e2+15e2', chain('+', [0.5, 1, 0, 100, 1500].map(float))],
    ['.001*1e-4*15e-8*1e21*.00123', chain('*', [0.001, 0.0001, 1.5e-7, 1e21, 0.00123].map(Math.fround).map(float))],
    [
      'vec4(1,-2,-0.,3./f(4.))',
      call('vec4', [float(1), float(-2), float(-0), infix(float(3), '/', call(f, [float(4)]))]),
    ],
    [
      '2h*.5h*0h',
      chain(
        '*',
        [2, 0.5, 0].map((value) => literal(F16, value)),
      ),
    ],
    ['a-.5*b- -c+-d', infix(infix(infix(a, '+', infix(float(-0.5), '*', b)), '-', negative(c)), '+', negative(d))],
  ])('%s', (expected, given) => expect(minifiedValue(given)).toBe(expected));

  it('are shortened for each place where one node stands', () => {
    const [one, product] = [float(1), infix(float(-2), '*', b)];
    expect(minifiedValue(call('vec3', [one, infix(a, '+', product), infix(product, '/', one)]))).toBe(
      'vec3(1,a-2.*b,-2.*b/1.)',
    );
  });

  it('keep every bit', () => {
    const check = (x: number): void => {
      const text = minifiedValue(float(x));
      expect(text).toMatch(/[.e]/);
      expect(Math.fround(Number(text))).toBe(x);
    };
    fc.assert(fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), check), { seed: 1, numRuns: 1000 });
  });
});

describe('GLSL', () => {
  it.each([
    ['a&&b||c&&(d||e)', infix(infix(a, '&&', b), '||', infix(c, '&&', infix(d, '||', e)))],
    ['a+b<<c*d', infix(infix(a, '+', b), '<<', infix(c, '*', d))],
    ['(a&b|c)==d<e', infix(infix(infix(a, '&', b), '|', c), '==', infix(d, '<', e))],
    ['a-(b-c)*(d/e)', infix(a, '-', infix(infix(b, '-', c), '*', infix(d, '/', e)))],
    ['(a?b:c)?d?e:f:g', conditional(conditional(a, b, c), conditional(d, e, f), g)],
    ['- -a*(-b).x*-(c*d)', chain('*', [negative(negative(a)), member(negative(b), 'x'), negative(infix(c, '*', d))])],
    ['float[2](f(a<b,c),d)[0]', element(call(element(word('float'), 2), [call(f, [infix(a, '<', b), c]), d]), 0)],
  ])('needs only some parentheses in %s', (expected, given) => expect(minifiedValue(given)).toBe(expected));

  const [A, B, C] = [...'ABC'].map((name) => leaf('symbol', name));
  const run = (name: string, ...args: Expression[]): Statement => simple('evaluate', call(name, args));
  const [x, y, z, BREAK] = [run('x'), run('y'), run('z'), simple('break')];
  const int = (name: Expression, value?: Expression, ...qualifiers: string[]): Statement =>
    new Declaration(qualifiers.map(word), name, word('int'), value);
  const bool = (name: Expression, value: Expression): Statement => new Declaration([], name, word('bool'), value);
  const when = (test: Expression, then: Statement[], otherwise: Statement[] = []): Statement =>
    ifStatement(NO_SPAN, test, () => prefix('!', test), then, otherwise);
  const loop = (condition: Expression, ...body: Statement[]): Loop => ({
    kind: 'loop',
    span: NO_SPAN,
    condition,
    body,
    continuing: [],
  });
  const choose = (one: Statement[], otherwise: Statement[]): Statement => ({
    kind: 'switch',
    span: NO_SPAN,
    selector: n,
    cases: [
      { labels: [word('1')], body: one },
      { labels: [word('default')], body: otherwise },
    ],
  });

  it.each<[string, Statement[]]>([
    ['if(a){if(b)x();}else y();', [when(a, [when(b, [x])], [y])]],
    ['if(a){while(c)if(b)x();}else y();', [when(a, [loop(c, when(b, [x]))], [y])]],
    ['if(a)if(b)x();else z();else y();', [when(a, [when(b, [x], [z])], [y])]],
    ['switch(n){case 1:x();break;default:y();}', [choose([x, BREAK], [y, BREAK])]],
    ['switch(n){case 1:{int A;x(A);}default:break;}', [choose([int(A), run('x', A)], [BREAK])]],
    [
      'int A=p;A*=q+A;A=A*q+r;x(A);',
      [int(A, p), int(B, infix(A, '*', infix(q, '+', A))), int(C, infix(infix(B, '*', q), '+', r)), run('x', C)],
    ],
    ['int A=p;x(A);int B;lowp int C=q;x(B,C);', [int(A, p), run('x', A), int(B), int(C, q, 'lowp'), run('x', B, C)]],
    ['int A=p;while(q){int B=A+1;x(B);}', [int(A, p), loop(q, int(B, infix(A, '+', word('1'))), run('x', B))]],
    [
      'int A=p,z;x(A);if(q){bool A=r;x(A);}',
      [int(A, p), int(word('z')), run('x', A), when(q, [bool(B, r), run('x', B)])],
    ],
    [
      'int A=p;for(;q;A++){x();bool B=r;x(B);}',
      [int(A, p), { ...loop(q, x, bool(B, r), run('x', B)), step: simple('assign', postfix(A, '++')) }],
    ],
  ])('shortens a body to %s', (expected, given) => expect(minifiedBody(given)).toBe(expected));
});

it('keeps apart the tokens of WGSL that would read as one', () => {
  const value = call(f, [infix(b, '/', prefix('*', p)), infix(c, '-', negative(d))]);
  const item = new Declaration([word('var')], a, template('array', 'i32', 2), value);
  expect(minified(item, minifyWgsl, WgslRenderer)).toBe('var a:array<i32,2> =f(b/ *p,c- -d);');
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

it("never hides a struct behind a loop's counter, after which Mesa would not find it", () => {
  const source = `#version 300 es
    struct Cell { int n; };
    uniform int count;
    void main() {
      Cell cells[3];
      for (int i = 0; i < count; i++) cells[i].n = i;
      cells[count] = Cell(2);
      gl_Position = vec4(cells[count - 1].n);
    }`;
  const { code } = compile(source, { stage: 'vertex', target: 'glsl-es', minify: true });
  const [struct, counter] = [/struct (\w+)/, /for\(int (\w+)/].map((pattern) => pattern.exec(code)?.[1]);
  expect([struct, counter]).toEqual([expect.any(String), expect.any(String)]);
  expect(counter).not.toBe(struct);
});
