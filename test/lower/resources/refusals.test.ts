import { describe, expect, it } from 'vitest';
import { errorOf } from '../../link/lowered.js';

const FLOAT_ATOMICS = '#extension GL_EXT_shader_atomic_float : require\n';

/** The statement is on line 3. */
function shader(declarations: string, statement: string): string {
  const lines = declarations.includes('\n') ? declarations : `\n${declarations}`;
  return `${lines} layout(location = 0) out vec4 color; void main() { color = vec4(0);\n${statement}; }`;
}

describe('what WGSL lacks', () => {
  it.each([
    [
      'fragment',
      `${FLOAT_ATOMICS}buffer B { double n; };`,
      'atomicAdd(n, 1.0lf)',
      "has no atomic operations on 'double'",
    ],
    [
      'fragment',
      'uniform usamplerCube s;',
      'color = textureLod(s, vec3(1), 1.0)',
      'can sample an integer cube map only',
    ],
    ['fragment', 'uniform sampler2DMSArray s;', 'color = texelFetch(s, ivec3(0), 0)', 'has no multisampled arrays'],
    ['fragment', 'writeonly uniform image2D i;', 'imageStore(i, ivec2(0), color)', 'needs to know the format'],
    [
      'fragment',
      'layout(rg16f) uniform image2D i;',
      'imageStore(i, ivec2(0), imageLoad(i, ivec2(1)))',
      'cannot both read and write',
    ],
    ['vertex', 'out float gl_CullDistance[1];', 'gl_CullDistance[0] = 1.0', "has no 'gl_CullDistance'"],
    [
      'vertex',
      'layout(r32ui) uniform uimage2D i;',
      'imageAtomicAdd(i, ivec2(0), 1u)',
      'does not let a vertex shader write',
    ],
    ['fragment', '', 'color.xy = gl_PointCoord', "has no 'gl_PointCoord'"],
    ['fragment', 'in vec4 v;', 'color = interpolateAtSample(v, 1)', "has no 'interpolateAtSample'"],
    ['vertex', 'buffer B { int n; };', 'n = 1', 'does not let a vertex shader write'],
  ])('is named where a %s shader uses it: %s %s', (stage, declarations, statement, message) => {
    for (const optimize of [true, false]) {
      expect(errorOf({ [stage]: shader(declarations, statement) }, { optimize })).toContain(`3: WGSL ${message}`);
      expect(errorOf({ [stage]: shader(declarations, '') }, { optimize })).toBe('no error');
    }
  });

  it('may lie between two stages', () => {
    const vertex = 'buffer B { vec4 v; }; void main() { gl_Position = v; }';
    const fragment = shader('buffer B { vec4 v; };', 'v = color');
    expect(errorOf({ vertex, fragment })).toBe("2: in WGSL, one stage cannot write 'B' while another reads it");
  });

  it('may be a stage', () => {
    const geometry = 'layout(points) in; layout(points, max_vertices = 1) out; void main() {}';
    expect(errorOf({ geometry })).toBe('1: WGSL has no geometry shaders');
  });
});

it('refuses more combinations of resources than it can list', () => {
  const fragment = `uniform sampler2D a[300]; uniform int i, j, k; out vec4 color;
    vec4 f(sampler2D x, sampler2D y, sampler2D z) { return texture(x, texture(y, texture(z, vec2(0)).xy).xy); }
    void main() { color = f(a[i], a[j], a[k]); }`;
  expect(errorOf({ fragment })).toBe('3: WGSL cannot pick among more than 10000 combinations of resources');
});
