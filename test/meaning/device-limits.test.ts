import { expect, it } from 'vitest';
import { type CompileResult, compile } from '../../src/index.js';

const toEs = (head: string, value: string, version = '300 es'): CompileResult =>
  compile(
    `#version ${version}\nprecision highp float; uniform int k; out vec4 c;\n${head}\nvoid main() { c = vec4(${value}); }`,
    { stage: 'fragment', target: 'glsl-es' },
  );

it.each(['gl_MaxDrawBuffers', 'gl_MaxFragmentUniformVectors', 'gl_MinProgramTexelOffset'])(
  'leaves %s to the device',
  (name) => {
    const { code, diagnostics, reflection } = toEs('', name);
    expect(code).toContain(`float(${name})`);
    expect([diagnostics, reflection.inputs]).toEqual([[], []]);
  },
);

it('does so through constants and functions', () => {
  const { code } = toEs('const int N = gl_MaxDrawBuffers / 2; int g = N; int f() { return N + g; }', 'f()');
  expect(code).toMatch(/gl_MaxDrawBuffers[^}]* \/ 2/);
});

it('derives a limit that ES 3.00 does not name', () => {
  expect(toEs('', 'gl_MaxFragmentUniformComponents', '330').code).toMatch(/gl_MaxFragmentUniformVectors[^}]* \* 4/);
});

it('fixes a limit that sizes an array throughout the shader, and warns', () => {
  const value = 'a[k], gl_MaxDrawBuffers, gl_MaxVertexAttribs, 1';
  const { code, diagnostics } = toEs('uniform float a[gl_MaxDrawBuffers];', value);
  expect(code).toContain('a[8]');
  expect(code.match(/gl_Max\w+/g)).toEqual(['gl_MaxVertexAttribs']);
  expect(diagnostics).toMatchObject([{ line: 3, message: expect.stringContaining("'gl_MaxDrawBuffers' is 8") }]);
});

it('fixes one that labels a case', () => {
  const { code, diagnostics } = toEs('int f() { switch (k) { case gl_MaxDrawBuffers: return 1; } return 0; }', 'f()');
  expect(code).not.toContain('gl_Max');
  expect(diagnostics).toMatchObject([{ severity: 'warning', line: 3 }]);
});
