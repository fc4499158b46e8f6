import { describe, expect, it } from 'vitest';
import { loadShader, type RenderOptions } from '../../src/cpu/index.js';

const vertex = `#version 450
  in vec4 position;
  in float value;
  out float smoothValue;
  flat out float flatValue;
  void main() { gl_Position = position; gl_PointSize = smoothValue = flatValue = value; }`;
const fragment = `#version 450
  in float smoothValue;
  flat in float flatValue;
  out vec4 color;
  void main() { color = vec4(smoothValue, flatValue, gl_PointCoord); }`;

const channel = (data: ArrayLike<number>, index: number): number[] =>
  Array.from(data).filter((_, i) => i % 4 === index);

describe.each(['simd', 'interpreter'] as const)('on %s', (engine) => {
  const shader = loadShader({ vertex, fragment }, { engine, dialect: 'opengl' });

  /** Draws floats. `pixels` has the window coordinates of each vertex, with y counted from the bottom. */
  async function draw(pixels: number[][], value: number[], options: RenderOptions): Promise<ArrayLike<number>> {
    const data = pixels.flatMap(([x, y, z = 0]) => [(2 * x) / options.width - 1, (2 * y) / options.height - 1, z]);
    return (await shader.render({ format: 'float', attributes: { position: { data, size: 3 }, value }, ...options }))
      .data;
  }

  it('draws a point as a square, with coordinates from its top left', async () => {
    const data = await draw([[2, 2]], [2], { width: 3, height: 3, topology: 'point-list' });
    expect(channel(data, 2)).toEqual([0, 0.25, 0.75, 0, 0.25, 0.75, 0, 0, 0].map((x) => expect.closeTo(x)));
    expect(channel(data, 3)).toEqual([0, 0.25, 0.25, 0, 0.75, 0.75, 0, 0, 0].map((x) => expect.closeTo(x)));
  });

  it('gives a point at least one pixel, and drops one whose centre is clipped', async () => {
    const centres = [
      [0.5, 0.5],
      [1.5, 0.5, 2],
      [3.25, 0.5],
    ];
    const data = await draw(centres, [0.25, 1, 9], { width: 3, height: 1, topology: 'point-list' });
    expect(channel(data, 0)).toEqual([0.25, 0, 0]);
  });

  it('leaves out the last pixel of a line, and takes flat values from the provoking vertex', async () => {
    const ends = [
      [4.5, 0.5],
      [0.5, 0.5],
    ];
    const options = { width: 5, height: 1, topology: 'line-list' } as const;
    const data = await draw(ends, [5, 1], options);
    expect(channel(data, 0)).toEqual([0, 2, 3, 4, 5].map((x) => expect.closeTo(x)));
    expect(channel(data, 1)).toEqual([0, 1, 1, 1, 1]);
    expect(channel(await draw(ends, [5, 1], { ...options, convention: 'vulkan' }), 1)).toEqual([0, 5, 5, 5, 5]);
  });

  it('clips a line, and interpolates as if it were whole', async () => {
    const data = await draw(
      [
        [0, 0.5, 0],
        [4, 0.5, 1.9],
      ],
      [0, 8],
      { width: 4, height: 1, topology: 'line-list' },
    );
    expect(channel(data, 0)).toEqual([1, 3, 0, 0].map((x) => expect.closeTo(x)));
  });

  it('draws each pixel of a loop once', async () => {
    const corners = [
      [0.5, 0.5],
      [2.5, 0.5],
      [2.5, 2.5],
      [0.5, 2.5],
    ];
    const blend = { color: { dstFactor: 'one' } } as const;
    const data = await draw(corners, [1, 1, 1, 1], { width: 3, height: 3, topology: 'line-loop', blend });
    expect(channel(data, 0)).toEqual([1, 1, 1, 1, 0, 1, 1, 1, 1]);
  });

  it('tests depth without writing it', async () => {
    const points = [
      [0.5, 0.5, -0.5],
      [0.5, 0.5, 0.5],
    ];
    const options = { width: 1, height: 1, topology: 'point-list', depthTest: 'less' } as const;
    expect((await draw(points, [0.25, 0.5], options))[0]).toBe(0.25);
    expect((await draw(points, [0.25, 0.5], { ...options, depthWrite: false }))[0]).toBe(0.5);
  });

  it('writes zeros for an output that is never set, whatever was there', async () => {
    const source =
      '#version 300 es\nlayout(location = 0) out lowp vec4 a; layout(location = 1) out lowp vec4 b; void main() { a = vec4(1); }';
    const unset = loadShader(source, { engine, stage: 'fragment' });
    for (const clearColor of [[0], [1]]) {
      const { attachments } = await unset.render({ width: 1, height: 1, clearColor });
      expect(attachments.map((data) => data[0])).toEqual([255, 0]);
    }
  });

  describe('blending', () => {
    const outputs = loadShader(
      `#version 450
      layout(location = 0) out vec4 color;
      layout(location = 0, index = 1) out vec4 second;
      void main() { color = vec4(2, 0.5, 0.25, 0.5); second = vec4(0.25, 0.5, 1, 0.75); }`,
      { engine, stage: 'fragment' },
    );
    const blended = async (
      blend: RenderOptions['blend'],
      format: RenderOptions['format'] = 'float',
    ): Promise<number[]> => {
      const state = { blend, format, clearColor: [0.5, 1, 0, 0.75], blendConstant: [0.5, 0.25, 2, 1] };
      return [...(await outputs.render({ width: 1, height: 1, ...state })).data];
    };

    it.each([
      [{ srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' }, [1.25, 0.75, 0.125, 0.625]],
      [{ srcFactor: 'src-alpha-saturated' }, [0.5, 0.125, 0.0625, 0.5]],
      [{ srcFactor: 'constant', dstFactor: 'src1' }, [1.125, 0.625, 0.5, 1.0625]],
      [{ operation: 'reverse-subtract', dstFactor: 'one' }, [-1.5, 0.5, -0.25, 0.25]],
      [{ operation: 'max', srcFactor: 'zero' }, [2, 1, 0.25, 0.75]],
    ] as const)('computes %j', async (color, expected) => {
      expect(await blended({ color })).toEqual(expected);
    });

    it('clamps the source and the constant for bytes, and has an equation for alpha', async () => {
      const blend = { color: { srcFactor: 'constant' }, alpha: { srcFactor: 'zero', dstFactor: 'one' } } as const;
      expect(await blended(blend, 'rgba8')).toEqual([128, 32, 64, 191]);
    });

    it('takes a state for each location, and leaves integers alone', async () => {
      const source = `#version 450
        layout(location = 0) out float a; layout(location = 1) out float b; layout(location = 2) out int c;
        void main() { a = b = 1; c = 1; }`;
      const sum = { color: { dstFactor: 'one' } } as const;
      const options = {
        width: 1,
        height: 1,
        format: 'float',
        clearColor: [2, 3],
        blend: [undefined, sum, sum],
      } as const;
      const { attachments } = await loadShader(source, { engine, stage: 'fragment' }).render(options);
      expect(attachments.map((data) => [data[0], data[1]])).toEqual([
        [1, 3],
        [3, 3],
        [1, 3],
      ]);
    });

    it('refuses a state that it cannot follow', async () => {
      await expect(blended({ color: { srcFactor: 'alpha' as 'one' } })).rejects.toThrow(
        'blend.color.srcFactor must be one of',
      );
      await expect(blended({ srcFactor: 'one' } as never)).rejects.toThrow("'srcFactor' is unknown in blend");
      const options = { width: 1, height: 1, blend: { color: { dstFactor: 'src1' } } } as const;
      await expect(draw([], [], options)).rejects.toThrow('the shader has no second output');
    });
  });
});
