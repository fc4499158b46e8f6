import { describe, expect, it } from 'vitest';
import { compile, compileProgram, type Reflection } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';

describe('uniforms whose precision differs between the stages', () => {
  const program = (version: string, declaration: string): { vertex: string; fragment: string } => ({
    vertex: `#version ${version}\n${declaration}\nvoid main() { gl_Position = light.tint; }`,
    fragment: `#version ${version}
      precision mediump float; ${declaration}
      out vec4 c; void main() { c = light.tint; }`,
  });
  const BLOCK = 'struct Light { vec4 tint; }; layout(std140) uniform Scene { Light light; };';

  /** Of `tint`, with the default spelled out. */
  const precisionIn = (code: string): string | undefined =>
    (/(\w+p) vec4 tint/.exec(code) ?? /precision (\w+) float/.exec(code))?.[1];

  it.each([
    ['300 es', BLOCK],
    ['310 es', BLOCK],
    ['330', 'struct Light { vec4 tint; }; uniform Light light;'],
  ])('are highp in both stages of a program in %s', (version, declaration) => {
    const { vertex, fragment } = compileProgram(program(version, declaration), { target: 'glsl-es' });
    expect([vertex.code, fragment.code].map(precisionIn)).toEqual(['highp', 'highp']);
    expect(fragment.code).not.toContain('_fragment');
  });

  it.each([
    ['330', 'highp'],
    ['310 es', 'highp'],
    ['300 es', 'mediump'],
  ])('in a stage of %s that is compiled alone are %s', (version, precision) => {
    const { code } = compile(program(version, BLOCK).fragment, { stage: 'fragment', target: 'glsl-es' });
    expect(precisionIn(code)).toBe(precision);
  });
});

describe('access in WGSL', () => {
  const accessOf = ({ bindings }: Reflection): unknown[] =>
    bindings.map((binding) =>
      'buffer' in binding ? binding.buffer.type : 'storageTexture' in binding && binding.storageTexture.access,
    );
  const BUFFERS = '#version 450\nlayout(binding = 0) buffer A { vec4 a; }; layout(binding = 1) buffer B { vec4 b; };';

  it('is what the author declared', async () => {
    const source = `${BUFFERS}
      layout(binding = 2) readonly buffer C { vec4 c; };
      layout(binding = 3, r32f) uniform image2D single;
      layout(binding = 4, rgba8) uniform image2D color;
      void main() { b = a + c + imageLoad(single, ivec2(0)) + imageLoad(color, ivec2(0)); }`;
    for (const stage of ['compute', 'fragment'] as const) {
      const { code, reflection } = compile(source, { stage });
      expect(accessOf(reflection)).toEqual(['storage', 'storage', 'read-only-storage', 'read-write', 'read-only']);
      expect(await wgslErrors(code)).toEqual([]);
    }
  });

  it('is read-only for what a vertex shader reads', () => {
    const vertex = `${BUFFERS} void main() { gl_Position = a; }`;
    const linked = compileProgram({ vertex, fragment: `${BUFFERS} void main() { b = a; }` });
    expect(accessOf(linked.fragment.reflection)).toEqual(['read-only-storage', 'storage']);
    const apart = compile(`${BUFFERS} layout(location = 0) out vec4 c; void main() { c = a; }`, { stage: 'fragment' });
    expect(accessOf(apart.reflection)[0]).toBe('read-only-storage');
  });
});
