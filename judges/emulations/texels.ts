/** Texel buffers, and the images and lookups that WGSL has no form for. */
import assert from 'node:assert/strict';
import { readTexture } from '../../src/shader-test/webgpu/dawn.js';
import { type Checks, range } from './gpu.js';

const kernel = (count: number, declarations: string, body: string): { compute: string } => ({
  compute: `layout(local_size_x = ${count}) in; ${declarations} void main() { int i = int(gl_GlobalInvocationID.x); ${body} }`,
});

/** The texel of a cube map that a direction hits, by table 8.19 of OpenGL 4.6. Faces follow one another. */
function texelOnCube([x, y, z]: readonly number[], side: number): number {
  const faces = [
    [x, -z, -y],
    [-x, z, -y],
    [y, x, z],
    [-y, x, -z],
    [z, x, -y],
    [-z, -x, -y],
  ];
  const face = faces.findIndex(([major]) => faces.every(([other]) => other <= major));
  const [major, ...axes] = faces[face];
  const [s, t] = axes.map((axis) => Math.floor(((axis / major + 1) / 2) * side));
  return (face * side + t) * side + s;
}

export const TEXELS: Checks = {
  async 'a sampled texel buffer is a texture of any width'(gpu) {
    await gpu.load(
      kernel(
        21,
        'layout(binding = 0) uniform samplerBuffer bytes; layout(binding = 1) buffer B { int size; vec4 read[21]; }; vec4 at(samplerBuffer from, int i) { return texelFetch(from, i); }',
        'read[i] = round(255.0 * at(bytes, 20 - i)); if (i == 0) size = textureSize(bytes);',
      ),
    );
    assert.equal(gpu.binding('bytes').emulates, 'texel-buffer');
    gpu.set({ bytes: gpu.texture('rg8unorm', [7, 3], Uint8Array.from(range(42))) });
    gpu.fill('B', {});
    await gpu.dispatch(1);
    assert.deepEqual(await gpu.read('B'), { size: 21, read: range(21).map((i) => [40 - 2 * i, 41 - 2 * i, 0, 255]) });
  },

  async 'a storage texel buffer of words is a storage buffer'(gpu) {
    await gpu.load(
      kernel(
        8,
        `layout(binding = 0, rg32f) readonly uniform imageBuffer pairs; layout(binding = 1, rgba32i) writeonly uniform iimageBuffer quads;
        layout(binding = 2, r32ui) uniform uimageBuffer counts;`,
        'imageStore(quads, i - 1, ivec4(imageLoad(pairs, i))); imageAtomicAdd(counts, i % 3, uint(imageSize(pairs)));',
      ),
    );
    assert.equal(gpu.binding('quads').emulates, 'texel-buffer');
    gpu.fill('pairs', { texels: range(6) });
    gpu.fill('quads', { texels: new Array(12).fill(-1) });
    gpu.fill('counts', { texels: [100, 200] });
    await gpu.dispatch(1);
    assert.deepEqual((await gpu.read('quads')).texels.flat(), [2, 3, 0, 1, 4, 5, 0, 1, 0, 0, 0, 0]);
    assert.deepEqual((await gpu.read('counts')).texels, [109, 209]);
  },

  async 'a storage texel buffer of bytes is a storage texture'(gpu) {
    await gpu.load(
      kernel(
        15,
        'layout(binding = 0, rgba8) writeonly uniform imageBuffer colors;',
        'imageStore(colors, i, vec4(4 * i + ivec4(0, 1, 2, 3)) / 255.0);',
      ),
    );
    const colors = gpu.texture('rgba8unorm', [5, 3], undefined, GPUTextureUsage.STORAGE_BINDING);
    gpu.set({ colors });
    await gpu.dispatch(1);
    assert.deepEqual([...(await readTexture(gpu.device, colors, 4))], range(60));
  },

  async 'an image of two words is read and written'(gpu) {
    await gpu.load(
      kernel(
        6,
        'layout(binding = 0, rg32f) uniform image2D field;',
        'ivec2 p = ivec2(i % 3, i / 3); imageStore(field, p, imageLoad(field, p).yxzw + vec4(p, 0, 0));',
      ),
    );
    assert.equal(gpu.binding('field').emulates, 'read-write-image');
    gpu.fill('field', { size: [3, 2, 1], texels: range(12) });
    await gpu.dispatch(1);
    assert.deepEqual(
      (await gpu.read('field')).texels,
      range(6).map((i) => [2 * i + 1 + (i % 3), 2 * i + Math.floor(i / 3)]),
    );
  },

  async 'an integer cube map is sampled'(gpu) {
    const side = 4;
    // Directions to every texel, close to the edges and corners of the faces, and along the axes.
    const steps = [-0.999, -0.501, -0.499, 0, 0.2, 0.999];
    const directions = steps.flatMap((s) =>
      steps.flatMap((t) =>
        [1, -1].flatMap((n) => [
          [n, s, t],
          [s, n, t],
          [s, t, n],
        ]),
      ),
    );
    await gpu.load(
      kernel(
        directions.length,
        `layout(binding = 0) uniform usamplerCube cube; layout(binding = 1) buffer B { vec3 directions[${directions.length}]; uint hit[]; };`,
        'hit[i] = textureLod(cube, 4.0 * directions[i], 0.0).x;',
      ),
    );
    gpu.set({ cube: gpu.texture('r8uint', [side, side, 6], Uint8Array.from(range(6 * side * side))) });
    gpu.fill('B', { directions, hit: directions.map(() => 0) });
    await gpu.dispatch(1);
    assert.deepEqual(
      (await gpu.read('B')).hit,
      directions.map((direction) => texelOnCube(direction, side)),
    );
  },
};
