import { expect, it } from 'vitest';
import { compileProgram } from '../../../src/index.js';

function link(declarations: string, vertexBody: string, color: string, options = {}) {
  const declare = (storage: string) =>
    `#version 300 es\nprecision highp float;\n${declarations.replaceAll('@', storage)}\n`;
  const vertex = `${declare('out')}in vec4 p; void main() { gl_Position = p; ${vertexBody} }`;
  const fragment = `${declare('in')}out vec4 color; void main() { color = ${color}; }`;
  const program = compileProgram({ vertex, fragment }, options);
  const names = (list) => list.filter(({ builtin }) => !builtin).map(({ name }) => name);
  return {
    sent: names(program.vertex.reflection.outputs),
    received: names(program.fragment.reflection.inputs),
    code: program.fragment.code,
  };
}

it('drops a varying that is unread, constant, or the same as another', () => {
  const { sent, received, code } = link(
    '@ vec4 unread; @ vec4 constant; @ vec4 first; @ vec4 twin;',
    'unread = sin(p); constant = vec4(0.375); first = p; twin = p;',
    'constant + first * twin',
  );
  expect([sent, received]).toEqual([['first'], ['first']]);
  expect(code).toContain('0.375');
});

it.each([
  ['is interpolated in another way', '@ vec4 a; flat @ vec4 b;', 'a = p; b = p;'],
  ['may be written again', '@ vec4 a; @ vec4 b;', 'a = p; b = p; if (p.x > 0.0) b = -p;'],
  ['is constant on one path only', '@ vec4 a; @ vec4 b;', 'a = p; b = p.yzwx; if (p.x > 0.0) return; b = vec4(1.0);'],
])('keeps a varying that %s', (_, declarations, body) => {
  expect(link(declarations, body, 'a * b')).toMatchObject({ sent: ['a', 'b'], received: ['a', 'b'] });
});

it('keeps outputs on WebGL, where transform feedback may ask for them by name', () => {
  expect(link('@ vec4 a; @ vec4 b;', 'a = p; b = sin(p);', 'a', { target: 'glsl-es' }).sent).toEqual(['a', 'b']);
});
