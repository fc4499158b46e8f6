import { expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';

const size = { width: 1, height: 3, format: 'float' } as const;
const reds = ({ data }: { data: ArrayLike<number> }): number[] => [data[0], data[4], data[8]];

const glsl = (dialect: 'opengl' | 'vulkan') =>
  loadShader(
    `#version 450
    layout(binding = 0) uniform sampler2D last; layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
    void main() { color = texture(last, uv) + floor(3 * uv.y) + 0.5; }`,
    { stage: 'fragment', dialect },
  );

const wgsl = loadShader(`@group(0) @binding(0) var last: texture_2d<f32>;
  @fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return textureLoad(last, vec2i(p.xy), 0) + p.y; }`);

const blank = { last: { width: 1, height: 3, data: new Float32Array(12) } };

it.each([
  ['OpenGL', glsl('opengl'), {}, [5, 3, 1]],
  ['Vulkan', glsl('vulkan'), {}, [1, 3, 5]],
  ['WebGPU', wgsl, {}, [1, 3, 5]],
  ['another convention', glsl('vulkan'), { convention: 'opengl' }, [5, 3, 1]],
] as const)('a picture is a texture that is the right way up in %s', async (_, shader, settings, expected) => {
  const last = await shader.render({ ...size, ...settings, textures: blank });
  expect(reds(await shader.render({ ...size, ...settings, textures: { last } }))).toEqual(expected);
  await shader.render({ ...size, ...settings, textures: { last }, into: last });
  expect(reds(last)).toEqual(expected);
});

it('a picture is an image that is written in place', async () => {
  const image = await glsl('opengl').render({ ...size, textures: blank });
  const source = `#version 430
    layout(local_size_x = 1) in; layout(rgba32f) uniform image2D image;
    void main() { imageStore(image, ivec2(0), 10 * imageLoad(image, ivec2(0))); }`;
  await loadShader(source, { stage: 'compute' }).dispatch([1], { textures: { image } });
  expect(reds(image)).toEqual([2.5, 1.5, 5]);
});
