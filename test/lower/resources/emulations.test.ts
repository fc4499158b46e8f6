import { describe, expect, it } from 'vitest';
import { compile, compileProgram } from '../../../src/index.js';
import { draw, lower } from '../../link/lowered.js';
import { wgslErrors } from '../../support/dawn.js';

const HEADER = '#version 450\n#extension GL_EXT_shader_atomic_float : require\n';

describe('a resource that stands in for what WebGPU lacks', () => {
  it.each([
    ['buffer r { float sum; };', 'atomicAdd(sum, 1.0)', 'storage-block', 'float-atomics'],
    ['buffer r { float sum; layout(row_major) dmat2 wide; };', 'atomicAdd(sum, 1.0)', 'storage-block', 'float-atomics'],
    ['buffer r { float sum; int n; };', 'sum = atomicAdd(n, 1)', 'storage-block', undefined],
    ['layout(r32f) uniform image2D r;', 'imageAtomicAdd(r, ivec2(-1), 1.0)', 'storage-block', 'image-atomics'],
    [
      'layout(r32f) uniform image2D r;',
      'imageStore(r, ivec2(0), imageLoad(r, ivec2(1)))',
      'storage-texture',
      undefined,
    ],
    [
      'layout(rg32f) uniform image2D r;',
      'imageStore(r, ivec2(0), imageLoad(r, ivec2(1)))',
      'storage-block',
      'read-write-image',
    ],
    ['layout(rg32f) uniform image2D r;', 'imageStore(r, ivec2(0), vec4(1))', 'storage-texture', undefined],
    ['layout(r32f) writeonly uniform imageBuffer r;', 'imageStore(r, -1, vec4(1))', 'storage-block', 'texel-buffer'],
    ['layout(rgba8) uniform imageBuffer r;', 'imageStore(r, 9, vec4(1))', 'storage-texture', 'texel-buffer'],
    ['uniform samplerBuffer r; buffer z { vec4 v; };', 'v = texelFetch(r, 9)', 'texture', 'texel-buffer'],
  ])('is valid, and reported: %s %s', async (declarations, statement, kind, emulates) => {
    for (const optimize of [true, false]) {
      const source = `${HEADER}${declarations} void main() { ${statement}; }`;
      const { code, reflection } = compile(source, { stage: 'compute', optimize });
      const binding = reflection.bindings.find(({ name }) => name === 'r');
      expect([binding?.kind, binding?.emulates]).toEqual([kind, emulates]);
      expect(await wgslErrors(code)).toEqual([]);
      // naga refuses this index, though the code never reaches it.
      expect(code).not.toContain('[4294967295u]');
    }
  });

  it('has the members that the application fills', () => {
    const source = `${HEADER}layout(r32i) uniform iimage2D r; void main() { imageAtomicMax(r, ivec2(1), 2); }`;
    expect(compile(source, { stage: 'compute' }).reflection.bindings).toMatchObject([
      {
        buffer: { type: 'storage' },
        members: [
          { name: 'size', type: 'uvec3', offset: 0 },
          { name: 'rowLength', type: 'uint', offset: 12 },
          { name: 'texels', type: 'int', offset: 16, array: [{ length: 0, stride: 4 }] },
        ],
      },
    ]);
  });

  it('is of one kind in both stages', () => {
    const image = `${HEADER}layout(r32ui) uniform uimage2D r;`;
    const { vertex } = compileProgram({
      vertex: `${image} void main() { gl_Position = vec4(1); }`,
      fragment: `${image} void main() { imageAtomicAdd(r, ivec2(0), 1u); }`,
    });
    expect(vertex.reflection.bindings).toMatchObject([{ kind: 'storage-block', emulates: 'image-atomics' }]);
  });
});

describe('cull distances', () => {
  const sources = {
    vertex: `in vec2 position; in float distance; out float gl_CullDistance[2];
      void main() { gl_Position = vec4(position, 0, 1); gl_CullDistance = float[](1.0, distance); }`,
    fragment: 'out vec4 color; void main() { color = vec4(gl_CullDistance[0]); }',
  };

  it.each([
    [[-1, -2, -3], 0],
    [[-1, -2, 0], 1],
    [[4, -2, -3], 1],
  ])('of %j give the colour %d', (distances, color) => {
    const attributes = { position: { data: [-1, -1, 3, -1, -1, 3], size: 2 }, distance: { data: distances, size: 1 } };
    expect(draw(sources, { attributes, vertexCount: 3 })[0][0]).toBe(color);
  });

  it('need no feature of the device', () => {
    expect(lower(sources).reflections.flatMap(({ features }) => features)).toEqual([]);
  });
});
