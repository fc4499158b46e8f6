/** Kernels that are specialized on their textures and samplers, against the interpreter. */
import { describe, expect, it } from 'vitest';
import { loadShader, type RenderOptions } from '../../../src/cpu/index.js';
import { F32 } from '../../../src/ir/types.js';
import { Draws, LANES } from '../../support/random-textures.js';

const ROUNDS = 6;

describe('a kernel with textures', () => {
  it.each([
    ['sampler2D', '2d', 'texture(t, a.xy) + textureLodOffset(t, b.xy * 99, a.z, ivec2(-3, 1))'],
    ['sampler2DArrayShadow', '2d', 'vec4(texture(t, a))'],
    ['samplerCube', 'cube', 'textureLod(t, a.xyz, b.x)'],
  ] as const)('follows each state that a %s is bound to', async (type, dim, expression) => {
    const source = `#version 460
      layout(binding = 1) buffer Operands { vec4 operands[][3]; };
      uniform ${type} t; out vec4 color;
      void main() {
        int lane = 4 * (int(gl_FragCoord.x) / 2) + int(gl_FragCoord.x) % 2 + 2 * int(gl_FragCoord.y);
        vec4 a = operands[lane][0], b = operands[lane][1];
        color = ${expression};
      }`;
    const shaders = (['interpreter', 'simd'] as const).map((engine) =>
      loadShader(source, { engine, stage: 'fragment', dialect: 'opengl' }),
    );
    for (let round = 0; round < ROUNDS; round++) {
      const draws = new Draws(round);
      const { texture, sampler } = draws.handle({ dim, arrayed: type.includes('Array'), texel: F32 });
      const [first, ...rest] = texture.levels;
      // Every other round has the state of the common case.
      const common =
        round % 2 ? {} : { magFilter: 'linear', wrap: [0, 1].map(() => draws.one(['repeat', 'clamp-to-edge'])) };
      const t = { ...first, mipmaps: rest.map(({ data }) => data), sampler: { ...sampler, ...common } };
      const options = {
        width: LANES / 2,
        height: 2,
        format: 'float',
        buffers: { 1: draws.operands(round >> 1) },
        textures: { t },
      };
      const [expected, actual] = await Promise.all(shaders.map((shader) => shader.render(options as RenderOptions)));
      expect([...actual.data], `round ${round}`).toEqual([...expected.data].map((x) => expect.closeTo(x, 3.7)));
    }
  });

  it('gives each byte exactly at the centre of its texel', async () => {
    const source = `#version 450
      uniform sampler2D t; in vec2 uv; out vec4 color; void main() { color = texture(t, vec2(gl_FragCoord.x / 64, 0.5)); }`;
    const t = {
      width: 64,
      data: new Uint8Array(256).map((_, i) => i),
      sampler: { magFilter: 'linear', minFilter: 'linear' },
    } as const;
    const shader = loadShader(source, { engine: 'simd', stage: 'fragment', dialect: 'opengl' });
    const { data } = await shader.render({ width: 64, height: 1, format: 'float', textures: { t } });
    expect(data).toEqual(Float32Array.from(t.data, (byte) => byte / 255));
  });
});
