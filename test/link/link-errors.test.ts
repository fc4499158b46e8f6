import { describe, expect, it } from 'vitest';
import { errorOf } from './lowered.js';

function link(version: string, vertex: string, fragment: string, reads = ''): string {
  const head = `#version ${version}\nprecision highp float;`;
  return errorOf(
    {
      vertex: `${head} ${vertex} void main() { gl_Position = vec4(0); }`,
      fragment: `${head} ${fragment} void main() { ${reads}; }`,
    },
    { dialect: version.endsWith('es') ? 'es' : 'opengl' },
  ).replace('2: the vertex and fragment shaders disagree: ', '');
}

describe('the linker', () => {
  it.each([
    ['330', 'out vec3 v;', 'in vec2 v;', "'v' is vec3 in one and vec2 in the other"],
    ['330', 'out float v[2];', 'in float v[3];', "'v' is float[2] in one and float[3] in the other"],
    ['330', 'flat out float v;', 'in float v;', "'v' is flat in one and smooth in the other"],
    ['440', 'flat out float v;', 'in float v;', 'no error'],
    ['330', 'out B { vec2 a; } x;', 'in B { vec3 a; } y;', "'B.a' is vec2 in one and vec3 in the other"],
    ['330', 'out B { vec2 a; } x;', 'in B { vec2 a; };', 'no error'],
    [
      '450',
      'layout(location = 1) out vec2 a;',
      'layout(location = 1) in vec3 b;',
      "'location 1' is vec2 in one and vec3 in the other",
    ],
    ['330', 'uniform int u;', 'uniform float u;', "'u' is int in one and float in the other"],
    ['330', 'uniform int u = 1;', 'uniform int u = 2;', "'u' has different initializers"],
    ['330', 'uniform int u = 1;', 'uniform int u;', 'no error'],
    ['330', 'uniform B { mat2 m; };', 'uniform B { layout(row_major) mat2 m; };', "'B.m' is row_major in only one"],
    [
      '450',
      'layout(binding = 1) uniform sampler2D s;',
      'layout(binding = 2) uniform sampler2D s;',
      "'s' is at binding 1 in one and at binding 2 in the other",
    ],
    ['300 es', 'uniform float u;', 'uniform mediump float u;', "'u' is highp in one and mediump in the other"],
  ])('in GLSL %s, of %s and %s says: %s', (version, vertex, fragment, expected) => {
    expect(link(version, vertex, fragment)).toBe(expected);
  });

  it('wants an output for each input that is read', () => {
    expect(link('330', '', 'in float v;')).toBe('no error');
    expect(link('330', '', 'in float v;', 'float x = v')).toBe(
      "2: 'v' is read, but the vertex shader has no output of that name",
    );
  });

  it('keeps compute shaders, and versions of GLSL ES, apart', () => {
    const vertex = 'void main() { gl_Position = vec4(0); }';
    expect(errorOf({ vertex, compute: 'layout(local_size_x = 1) in; void main() {}' })).toMatch(/cannot be linked/);
    expect(errorOf({ vertex: `#version 100\n${vertex}`, fragment: '#version 300 es\nvoid main() {}' })).toMatch(
      /must be the same/,
    );
  });

  it('asks old GLSL for a position only in a program', () => {
    const sources = { vertex: '#version 120\nvoid main() {}' };
    expect(errorOf(sources)).toBe('no error');
    expect(errorOf(sources, { program: true })).toMatch(/must write 'gl_Position'/);
  });
});
