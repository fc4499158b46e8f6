/** What GLSL ES 3.00 lacks, drawn in Chromium. */
import assert from 'node:assert/strict';
import { DEFAULT_SAMPLER } from '../../src/cpu/texture.js';
import type { CompileOptions } from '../../src/index.js';
import { GL, type LinkedProgram, type RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';
import { bindTexture } from '../../src/shader-test/webgl/textures.js';
import { compileProgram } from '../packed.js';
import { COVERING } from '../webgl/draw-words.js';
import { range } from './gpu.js';

type Options = Pick<CompileOptions, 'optimize' | 'minify'>;

const WIDTH = 12;
const [TEXTURE_WIDTH, TEXTURE_HEIGHT] = [11, 3];

/** Channel `c` of texel `i` is `4 * i + c`, plus the texture's unit. */
const texel = (i: number, unit = 0): number[] => range(4).map((c) => 4 * i + c + unit);

/** Links, and gives each sampler a texture. */
async function link(gl: RemoteGl, options: Options, fragment: string, vertex?: string): Promise<LinkedProgram> {
  const sources = {
    vertex: vertex ? `#version 450\n${vertex}` : COVERING.replace('300 es', '450'),
    fragment: `#version 450\n${fragment}`,
  };
  const compiled = compileProgram(sources, { ...options, target: 'glsl-es' });
  gl.reset();
  const program = await gl.link({ vertex: compiled.vertex.code, fragment: compiled.fragment.code });
  gl.openWindow(WIDTH, 1, ['RGBA8']);
  const textures = compiled.fragment.reflection.webgl?.textures ?? [];
  for (const [unit, { name }] of textures.entries()) {
    const uniform = { name, length: 1, type: 'SAMPLER_2D' };
    const data = Uint8Array.from(range(TEXTURE_WIDTH * TEXTURE_HEIGHT).flatMap((i) => texel(i, unit)));
    const level = { width: TEXTURE_WIDTH, height: TEXTURE_HEIGHT, depth: 1, data };
    const sampler = { ...DEFAULT_SAMPLER, wrap: ['repeat', 'repeat', 'repeat'] } as const;
    bindTexture(gl, unit, uniform, [level], sampler);
    gl.setUniform(program, uniform, Uint32Array.of(unit));
  }
  return program;
}

async function expectRow(gl: RemoteGl, pixel: (x: number) => number[]): Promise<void> {
  gl.call('drawArrays', GL('TRIANGLES'), 0, 3);
  assert.deepEqual([...new Uint8Array(await gl.readPixels(WIDTH, 1))], range(WIDTH).flatMap(pixel));
}

const shader = (declarations: string, body: string): string =>
  `${declarations} out vec4 color; void main() { int x = int(gl_FragCoord.x); ${body} }`;

export const ON_WEBGL: Record<string, (gl: RemoteGl, options: Options) => Promise<void>> = {
  async 'an array of texel buffers'(gl, options) {
    const body = 'color = texelFetch(rows[1], textureSize(rows[0]) - 1 - 2 * x);';
    await link(gl, options, shader('uniform samplerBuffer rows[2];', body));
    await expectRow(gl, (x) => texel(32 - 2 * x, 1));
  },

  async 'arrays of storage images and storage texel buffers that are only read'(gl, options) {
    const declarations = 'layout(rgba8) uniform image2D images[2]; layout(rgba8) uniform imageBuffer row;';
    const body = 'color = x < 4 ? imageLoad(images[x & 1], ivec2(x, 1)) : imageLoad(row, 2 * x);';
    await link(gl, options, shader(declarations, body));
    await expectRow(gl, (x) => (x < 4 ? texel(TEXTURE_WIDTH + x, x & 1) : texel(2 * x, 2)));
  },

  async 'components of attributes and colours, and the layer'(gl, options) {
    const vertex = `layout(location = 3) in vec2 position; layout(location = 3, component = 3) in float shade;
      flat out float given; void main() { given = shade; gl_Position = vec4(position, 0, 1); }`;
    const fragment = `flat in float given; layout(location = 0) out float red; layout(location = 0, component = 1) out vec3 rest;
      void main() { red = given / 255.0; rest = vec3(gl_FragCoord.x - 0.5, gl_Layer, 7) / 255.0; }`;
    await link(gl, options, fragment, vertex);
    gl.buffer('ARRAY_BUFFER', Float32Array.of(-1, -1, 9, 50, 3, -1, 9, 50, -1, 3, 9, 50));
    gl.call('enableVertexAttribArray', 3);
    gl.call('vertexAttribPointer', 3, 4, GL('FLOAT'), false, 0, 0);
    await expectRow(gl, (x) => [50, x, 0, 7]);
  },
};
