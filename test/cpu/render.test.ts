import { beforeAll, describe, expect, it } from 'vitest';
import { type LoadOptions, loadShader as load, type RenderOptions } from '../../src/cpu/index.js';

let engine: LoadOptions['engine'];
const loadShader: typeof load = (source, options) => load(source, { ...options, engine });

function describeOnBoth(name: string, body: () => void): void {
  describe.each(['simd', 'interpreter'] as const)(`${name}, on %s`, (chosen) => {
    beforeAll(() => {
      engine = chosen;
    });
    body();
  });
}

const glsl = (text: string): string => `#version 450\n${text}`;
const reds = (data: ArrayLike<number>): number[] => Array.from(data).filter((_, i) => i % 4 === 0);

/** The red channel that a lone fragment shader draws. */
async function shade(body: string, options: RenderOptions, declarations = ''): Promise<number[]> {
  const source = glsl(`${declarations} out vec4 color; void main() { ${body} }`);
  const shader = loadShader(source, { stage: 'fragment', dialect: 'opengl' });
  return reds((await shader.render({ format: 'float', ...options })).data);
}

/** The red channel of triangles that carry a varying `v`. */
async function draw(qualifier: string, options: RenderOptions, vertexBody = '', red = 'v'): Promise<number[]> {
  const vertex = glsl(`in vec4 position; in float value; ${qualifier} out float v;
    void main() { gl_Position = position; v = value; ${vertexBody} }`);
  const fragment = glsl(`${qualifier} in float v; out vec4 color; void main() { color = vec4(${red}); }`);
  return reds(
    (await loadShader({ vertex, fragment }, { dialect: 'opengl' }).render({ format: 'float', ...options })).data,
  );
}

const SQUARE = { data: [-1, -1, 1, -1, -1, 1, 1, 1], size: 2 };
const strip = (width: number, position: RenderOptions['attributes'][string], value: number[]): RenderOptions => ({
  width,
  height: 1,
  topology: 'triangle-strip',
  attributes: { position, value },
});

describeOnBoth('a lone fragment shader', () => {
  it('gives the top row first, whichever way its dialect counts', async () => {
    expect(await shade('color = gl_FragCoord.yyyy;', { width: 1, height: 2 })).toEqual([1.5, 0.5]);
    expect(await shade('color = gl_FragCoord.yyyy;', { width: 1, height: 2, convention: 'vulkan' })).toEqual([
      0.5, 1.5,
    ]);
    const upperLeft = 'layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;';
    expect(await shade('color = gl_FragCoord.yyyy;', { width: 1, height: 2 }, upperLeft)).toEqual([0, 1]);
  });

  it('has coordinates across the picture in its inputs, unless they are given', async () => {
    const body = 'color = vec4(uv.x + base);';
    expect(
      await shade(body, { width: 2, height: 1, attributes: { base: [10] } }, 'in vec2 uv; in float base;'),
    ).toEqual([10.25, 10.75]);
  });

  it('takes derivatives from helpers outside the picture and from discarded neighbours', async () => {
    const body = 'if (gl_FragCoord.x < 1.0) discard; color = vec4(dFdx(gl_FragCoord.x * gl_FragCoord.x));';
    expect(await shade(body, { width: 3, height: 1, clearColor: [-1, 0, 0, 0] })).toEqual([-1, 2, 6]);
  });

  it('ends a loop that only a discard ends', async () => {
    const body = 'for (;;) { if (gl_FragCoord.x > 1.0) break; discard; } color = vec4(fwidth(1.0) + 1.0);';
    expect(await shade(body, { width: 2, height: 1 })).toEqual([0, 1]);
  });

  it.each([
    ['dFdxFine', [0.5, 0.5, 1.5, 1.5]],
    ['dFdyFine', [0.5, 1.5, 0.5, 1.5]],
    ['dFdxCoarse', [0.5, 0.5, 0.5, 0.5]],
    ['fwidthFine', [1, 2, 2, 3]],
  ])('takes %s', async (derivative, expected) => {
    const options = { width: 2, height: 2, convention: 'vulkan' } as const;
    expect(await shade(`color = vec4(${derivative}(gl_FragCoord.x * gl_FragCoord.y));`, options)).toEqual(expected);
  });

  it('lets a fragment write nothing once a function has discarded it', async () => {
    const declarations = `layout(binding = 0) buffer Marks { uint marks[]; };
      void sift(uint x) { for (uint k = 0u; k < 2u; k++) { marks[x]++; if (x == k) discard; } }`;
    const marks = new Uint32Array(3);
    const body = 'uint x = uint(gl_FragCoord.x); sift(x); sift(x); color = vec4(1);';
    expect(await shade(body, { width: 3, height: 1, buffers: { 0: marks } }, declarations)).toEqual([0, 0, 1]);
    expect([...marks]).toEqual([1, 2, 4]);
  });

  it('writes several attachments, integer ones too', async () => {
    const source = glsl(`layout(location = 0) out vec4 color; layout(location = 1) out ivec2 id;
      void main() { color = vec4(2, 0.5, -1, 1); id = ivec2(-7, 9); }`);
    const { attachments } = await loadShader(source, { stage: 'fragment' }).render({ width: 1, height: 1 });
    expect(attachments).toEqual([Uint8ClampedArray.of(255, 128, 0, 255), Int32Array.of(-7, 9, 0, 0)]);
  });
});

describeOnBoth('the rasterizer', () => {
  it('shades each pixel of a fan once, though centres lie on its edges, and lets no helper write', async () => {
    const vertex = glsl('in vec4 position; void main() { gl_Position = position; }');
    const fragment = glsl(`layout(binding = 0) buffer Hits { uint hits[25]; }; out vec4 color;
      void main() { color = dFdx(gl_FragCoord); atomicAdd(hits[int(gl_FragCoord.y) * 5 + int(gl_FragCoord.x)], 1u); }`);
    const position = { size: 2, data: [0, 0, -1, -1, 0, -1, 1, -1, 1, 0, 1, 1, -1, 1, -1, 0, -1, -1] };
    const hits = new Uint32Array(100);
    const options = {
      width: 5,
      height: 5,
      topology: 'triangle-fan',
      attributes: { position },
      buffers: { 0: hits },
    } as const;
    await loadShader({ vertex, fragment }).render(options);
    expect([...hits.subarray(0, 25)]).toEqual(new Array(25).fill(1));
  });

  it.each([
    ['smooth', 0.25],
    ['noperspective', 0.5],
  ])('interpolates a %s varying', async (qualifier, expected) => {
    const position = [-1, -1, 0, 1, 3, -3, 0, 3, -1, 1, 0, 1, 3, 3, 0, 3];
    expect(await draw(qualifier, strip(1, position, [0, 1, 0, 1]))).toEqual([expected]);
  });

  it('takes flat varyings from the last vertex in OpenGL and from the first in Vulkan', async () => {
    const options = strip(2, SQUARE, [1, 2, 3, 4]);
    expect(await draw('flat', options)).toEqual([3, 4]);
    expect(await draw('flat', { ...options, convention: 'vulkan' })).toEqual([1, 2]);
  });

  it('clips to the range of depth, and behind the eye', async () => {
    const slanted = { size: 3, data: [-1, -1, -2, 1, -1, 2, -1, 1, -2, 1, 1, 2] };
    expect(await draw('', strip(4, slanted, [1, 1, 1, 1]))).toEqual([0, 1, 1, 0]);
    expect(await draw('', { ...strip(4, slanted, [1, 1, 1, 1]), convention: 'vulkan' })).toEqual([0, 0, 1, 0]);
    const behind = [0, -9, 0, 1, 0, 9, 0, 1, 1, 0, 0, -1];
    expect(await draw('', strip(4, behind, [1, 1, 1]))).toEqual([0, 0, 1, 1]);
  });

  it('clips by gl_ClipDistance', async () => {
    expect(await draw('', strip(4, SQUARE, [0, 8, 0, 8]), 'gl_ClipDistance[0] = 0.5 - position.x;')).toEqual([
      1, 3, 5, 0,
    ]);
  });

  it('knows front from back, and culls', async () => {
    const options = {
      ...strip(2, SQUARE, [0, 0, 0, 0]),
      topology: 'triangle-list',
      indices: [0, 1, 2, 1, 2, 3],
    } as const;
    expect(await draw('', options, '', 'gl_FrontFacing ? 1 : 2')).toEqual([1, 2]);
    expect(await draw('', { ...options, cull: 'back' }, '', '1')).toEqual([1, 0]);
  });

  it('keeps the nearest of instances by the depth test', async () => {
    const attributes = { position: SQUARE, value: { data: [0.5, -0.5, 0], perInstance: true } };
    const options = { ...strip(1, SQUARE, []), attributes, instanceCount: 3 };
    expect(await draw('', { ...options, depthTest: 'less' }, 'gl_Position.z = value;', 'gl_FragCoord.z')).toEqual([
      0.25,
    ]);
    expect(await draw('', options, 'gl_Position.z = value;', 'gl_FragCoord.z')).toEqual([0.5]);
  });

  it('leaves no depth behind where a fragment is discarded or masked', async () => {
    for (const leave of ['discard', 'gl_SampleMask[0] = 0']) {
      const masks = leave !== 'discard' ? 'gl_SampleMask[0] = 1;' : '';
      const source = glsl(
        `out vec4 color; void main() { ${masks} if (gl_FragCoord.x < 1.0) ${leave}; color = vec4(1); }`,
      );
      const shader = loadShader(source, { stage: 'fragment', dialect: 'opengl' });
      expect((await shader.render({ width: 2, height: 1, depthTest: 'less' })).depth).toEqual(Float32Array.of(1, 0.5));
    }
  });

  it('draws over an earlier picture', async () => {
    const source = glsl(
      'uniform float top; out vec4 color; void main() { if (gl_FragCoord.y > top) discard; color = vec4(top); }',
    );
    const shader = loadShader(source, { stage: 'fragment', dialect: 'opengl' });
    const into = await shader.render({ width: 1, height: 3, format: 'float', uniforms: { top: 2 } });
    await shader.render({ width: 1, height: 3, into, uniforms: { top: 1 } });
    expect(reds(into.data)).toEqual([0, 2, 1]);
  });

  it('says what is wrong with the attributes', async () => {
    await expect(draw('', { width: 1, height: 1, attributes: { position: SQUARE } })).rejects.toThrow("uses 'value'");
    await expect(draw('', strip(1, [1, 2, 3], [1]))).rejects.toThrow('not 4 for each vertex');
    await expect(draw('', { ...strip(1, SQUARE, [1, 1, 1, 1]), indices: [0, 1, 7] })).rejects.toThrow('no element 7');
  });
});

describeOnBoth('sampling', () => {
  const ramp = { width: 2, height: 2, data: Float32Array.of(0, 1, 2, 3), mipmaps: [Float32Array.of(10)] };
  const cube = { width: 1, data: Float32Array.of(0, 1, 2, 3, 4, 5) };
  const layers = { width: 1, depth: 2, data: Float32Array.of(2, 4) };
  const linear = { magFilter: 'linear', minFilter: 'linear' } as const;
  const trilinear = { mipmapFilter: 'linear' } as const;

  it.each([
    ['2D', 'texture(t, vec2(0.75, 0.25))', ramp, {}, 1],
    ['2D', 'texture(t, vec2(0.5))', ramp, linear, 1.5],
    ['2D', 'texture(t, vec2(1.25, 0))', ramp, { wrap: 'repeat' }, 0],
    ['2D', 'texture(t, vec2(1.25, -0.75))', ramp, { wrap: 'mirror-repeat' }, 3],
    ['2D', 'texture(t, vec2(1, 0.25))', ramp, { ...linear, wrap: 'clamp-to-border', border: [7, 0, 0, 0] }, 4],
    ['2D', 'textureProj(t, vec3(3, 1, 4))', ramp, {}, 1],
    ['2D', 'textureOffset(t, vec2(0.25), ivec2(0, 1))', ramp, {}, 2],
    ['2D', 'textureLod(t, vec2(0), 0.25)', ramp, trilinear, 2.5],
    ['2D', 'textureLod(t, vec2(0), 1.0)', ramp, { mipmapFilter: 'none' }, 0],
    ['2D', 'textureGrad(t, vec2(0), vec2(0), vec2(0, 1))', ramp, {}, 10],
    ['2D', 'texture(t, gl_FragCoord.xy - 0.5)', ramp, {}, 10],
    ['2D', 'texture(t, gl_FragCoord.xy - 0.5, -0.5)', ramp, trilinear, 5],
    ['2D', 'textureQueryLod(t, gl_FragCoord.xy * 4.0).y', ramp, {}, 3],
    ['2D', 'dot(textureGather(t, vec2(0.5)), vec4(1000, 100, 10, 1))', ramp, {}, 2310],
    ['2D', 'texelFetch(t, ivec2(0), 1) + texelFetch(t, ivec2(2, 0), 0)', ramp, {}, 10],
    ['2D', 'textureSize(t, 1).x + 10 * textureQueryLevels(t)', ramp, {}, 21],
    ['2DRect', 'texture(t, vec2(1.5, 1.5))', ramp, {}, 3],
    ['2DShadow', 'texture(t, vec3(0.5, 0.5, 0.5))', ramp, linear, 0.75],
    ['2DShadow', 'texture(t, vec3(0.5, 0.5, 0.5))', ramp, { ...linear, compare: 'greater' }, 0.25],
    ['2DArray', 'texture(t, vec3(0.5, 0.5, 0.6))', layers, linear, 4],
    ['1DArray', 'texture(t, vec2(0.5, -3))', layers, linear, 2],
    ['3D', 'texture(t, vec3(0.5))', layers, linear, 3],
    ['Cube', 'texture(t, vec3(0.1, -2, 1))', cube, {}, 3],
    ['Cube', 'texture(t, vec3(-1, 0, 1))', cube, linear, 2.5],
    ['Cube', 'texture(t, vec3(1, 1, 1))', cube, linear, 2],
  ])('sampler%s: %s', async (kind, expression, texture, sampler, expected) => {
    const options = { width: 1, height: 1, textures: { t: { ...texture, sampler } } } as RenderOptions;
    const [red] = await shade(`color = vec4(${expression});`, options, `uniform sampler${kind} t;`);
    expect(red).toBeCloseTo(expected, 5);
  });
});

describeOnBoth('names and bindings', () => {
  const PIXEL = { width: 1, height: 1, format: 'float' } as const;
  const corner = 'gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);';

  it.each([
    ['push_constant', { uniforms: { a: 1, b: 20 } }],
    ['binding = 0', { uniforms: { a: 1, b: 20 } }],
    ['binding = 0', { buffers: { B: Float32Array.of(1, 20) } }],
  ])('lets each stage have its own names for a block with %s', async (layout, bindings) => {
    const vertex = glsl(`layout(${layout}) uniform A { float a; };
      layout(location = 0) out float v; void main() { v = a; ${corner} }`);
    const fragment = glsl(`layout(${layout}) uniform B { layout(offset = 4) float b; };
      layout(location = 0) in float v; layout(location = 0) out vec4 color; void main() { color = vec4(v + b); }`);
    const { data } = await loadShader({ vertex, fragment }).render({ ...PIXEL, vertexCount: 3, ...bindings });
    expect(data[0]).toBe(21);
  });

  it("keeps a uniform apart from a block's member of the same name", async () => {
    const options = { ...PIXEL, uniforms: { 'block.x': 20, x: 1 } };
    const declarations = 'uniform float x; uniform Block { float x; } block;';
    expect(await shade('color = vec4(x + block.x);', options, declarations)).toEqual([21]);
  });

  it('takes the names that every JavaScript object has', async () => {
    const declarations = 'uniform float __proto__, constructor; uniform sampler2D valueOf;';
    const textures = { valueOf: { width: 1, data: Float32Array.of(4) } };
    const options = { ...PIXEL, uniforms: { ['__proto__']: 1 }, textures };
    const body = 'color = texture(valueOf, vec2(0)) + __proto__ + constructor;';
    expect(await shade(body, options, declarations)).toEqual([5]);
  });

  it('gives each element of an array input the coordinates', async () => {
    expect(await shade('color = vec4(v[0].x + v[1].y + v[1].w);', PIXEL, 'in vec4 v[2];')).toEqual([2]);
  });

  it('runs a long loop to its end in a pixel that only serves a derivative', async () => {
    const body = 'float s = 0; for (int i = 0; i < int(gl_FragCoord.x) * 1500; i++) s++; color = vec4(dFdx(s));';
    expect(await shade(body, PIXEL)).toEqual([1500]);
  });

  it.each([
    [{ uniform: { time: 1 } }, "'uniform' is unknown in the options of render"],
    [{ textures: { t: { width: 1, data: new Uint8Array(4), sampler: { filter: 'linear' } } } }, "'filter' is unknown"],
    [{ textures: { t: { width: 1, data: new Float64Array(1) } } }, 'of 8, 16 or 32 bits'],
    [{ attributes: { uv: 3 } }, "'uv' must be a list"],
    [{ clearColor: 'red' }, 'clearColor must be a list'],
    [{ into: { width: 1, height: 1 } }, 'into must be a picture'],
  ])('refuses %j', async (options, message) => {
    const drawn = shade('color = uv.xyxy;', { ...PIXEL, ...options } as never, 'uniform sampler2D t; in vec2 uv;');
    await expect(drawn).rejects.toThrow(message);
  });

  it('does not draw as if a geometry shader were not there', async () => {
    const shader = loadShader({
      vertex: glsl(`void main() { ${corner} }`),
      geometry: glsl('layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {}'),
      fragment: glsl('void main() {}'),
    });
    await expect(shader.render({ ...PIXEL, vertexCount: 3 })).rejects.toThrow('cannot draw with a geometry shader');
  });
});
