import { expect, it } from 'vitest';
import type { Reflection } from '../../src/index.js';
import { tepui } from './call.js';

/** So many that some want the same location. */
const NAMES = Array.from({ length: 9 }, (_, i) => `v${i * 37}`);
const VERTEX = `#version 420
#include "varyings.h"
layout(binding = 0) uniform Camera { vec4 p; }; void main() { gl_Position = p; }`;
const FRAGMENT = `#version 420
uniform vec2 tint; in vec2 ${NAMES.slice(3)}; out vec2 color; void main() { color = tint + ${NAMES.slice(3).join('+')}; }`;

it('pairs shaders whose names end in the words for their stages', async () => {
  const files = { 'vertex.glsl': VERTEX, 'fragment.glsl': FRAGMENT, 'varyings.h': `out vec2 ${NAMES};` };
  const { read } = await tepui('compile vertex.glsl fragment.glsl --out-dir out --reflect', files);
  expect(JSON.parse(read('out/fragment.wgsl.json')).bindings).toMatchObject([{ kind: 'uniforms', binding: 1 }]);
});

it.each([
  ['wgsl', 'mesh.vert', 'mesh.frag', 'sky.vert'],
  ['spirv', 'mesh.vert', 'mesh.frag', 'sky.vert'],
  ['wgsl', 'vertex/mesh-vs.vert', 'fragment/mesh-fs.frag', 'vertex/sky.vert'],
  ['wgsl', 'vertex/quad.vert', 'blur.frag', 'other.frag'],
])('fits a pair to one pipeline in %s: %s and %s', async (target, vertex, fragment, bystander) => {
  const { status, read } = await tepui(`compile . -I include --out-dir out --target ${target} --reflect`, {
    [vertex]: VERTEX,
    [fragment]: FRAGMENT,
    [bystander]: '#version 420\nvoid main() {}',
    'include/varyings.h': `out vec2 ${NAMES};`,
  });
  expect(status).toBe(0);
  const [{ outputs }, { inputs, bindings }] = [vertex, fragment].map(
    (name): Reflection => JSON.parse(read(`out/${name}.${target === 'spirv' ? 'spv' : target}.json`)),
  );
  expect(inputs.map(({ name }) => name)).toEqual(expect.arrayContaining(NAMES.slice(3)));
  expect(outputs).toEqual(expect.arrayContaining(inputs));
  expect(bindings).toMatchObject([{ kind: 'uniforms', binding: 1 }]);
});
