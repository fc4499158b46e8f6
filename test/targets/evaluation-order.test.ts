/** An expression that is printed in place must keep its order with the effects around it. */
import { expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';

/** Each is called once more at the start, so that it is not inlined. */
const HEAD = `#version 300 es
precision highp float;
precision highp int;
uniform int n;
out vec4 color;
int total = 1;
int count() { if (n > 0) total += n; return total; }
int step3(inout int x) { if (n > 0) x += 3; return x; }
int tally(int x) { if (n > 0) total += x; return 1; }
int scale(inout int x, int by) { if (n > 0) x *= by; return 1; }
void main() {
  int x = n;
  x += count();
  tally(step3(x) & 1);
  x += scale(x, n) & 1;
`;

async function red(source: string): Promise<number> {
  const shader = loadShader(source, { stage: 'fragment', engine: 'interpreter', optimize: false });
  return (await shader.render({ width: 1, height: 1, uniforms: { n: 1 } })).data[0];
}

it.each([
  ['a global is read after a call on the left of &&', 'bool t = count() > 0 && x < total; int r = total + int(t);'],
  [
    'a global is read after a call in a chain of ||',
    'bool t = count() < 0 || x < total || x > total; int r = total + int(t);',
  ],
  ['a variable is read after a call within a call', 'int t = tally(step3(x)); int r = x + t;'],
  ['an inout argument is read after a call', 'int t = step3(x); scale(x, t); int r = x;'],
  [
    'an inout argument is read after a call on the right of &&',
    'bool t = n > 0 && step3(x) > 0; scale(x, int(t)); int r = x;',
  ],
])('%s', async (_, body) => {
  const source = `${HEAD}${body}\ncolor = vec4(float(r) / 255.0);\n}`;
  const { code } = compile(source, { stage: 'fragment', target: 'glsl-es', minify: true });
  expect(await red(code), code).toBe(await red(source));
});

it('a lookup stays before a call that may discard', () => {
  const source = `#version 300 es
precision highp float;
uniform sampler2D image;
in vec4 v;
out vec4 color;
void clip(float x) { if (x < 0.0) discard; }
void main() { vec4 texel = texture(image, v.xy); clip(v.z); clip(v.w); color = texel; }`;
  const { code } = compile(source, { stage: 'fragment', target: 'glsl-es', minify: true });
  expect(code).toMatch(/texture\(.*\(v\.z\)/);
});

it('a minified continuing block takes no name from the body of its loop', async () => {
  const source = `#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int n[8]; };
void main() {
  do {
    if (n[0] > 0) continue;
    int a = n[1] + 1, b = n[2] + 2;
    n[3] = a * a + b * b;
  } while (n[4]++ < n[5]++ && n[6]++ < n[7]++);
}`;
  const { code } = compile(source, { stage: 'compute', minify: true });
  expect(code).toContain('continuing');
  expect(await wgslErrors(code)).toEqual([]);
});
