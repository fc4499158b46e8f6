/** Draws a program in Chromium. Which uniforms and attributes there are to set is WebGL's word. */
import { DEFAULT_SAMPLER, type Sampler } from '../../src/cpu/texture.js';
import type { ActiveUniform } from '../../src/shader-test/webgl/page.js';
import { GL, type LinkedProgram, type RemoteGl, scalarCount } from '../../src/shader-test/webgl/remote-gl.js';
import { bindTexture } from '../../src/shader-test/webgl/textures.js';
import { randomNumbers } from '../../test/support/random-program.js';
import { BACKGROUND, CORNERS, type Picture, type Scene, SIZE, type Uniform } from '../pictures/scene.js';

/** For a vertex shader of the corpus: so many vertices, of triangles all over the picture. */
const VERTICES = 48;

export const FILTERED: Sampler = {
  ...DEFAULT_SAMPLER,
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
  wrap: ['repeat', 'repeat', 'repeat'],
};

/** The scenes go by GLSL's names for types. */
export function describeUniform(uniform: ActiveUniform): Uniform {
  const { name, length } = uniform;
  const type = uniform.type
    .toLowerCase()
    .replace(/^unsigned_int_?/, 'u')
    .replace(/^(?:float|(i)nt|(b)ool)_/, '$1$2')
    .replace('_cube', 'Cube');
  return { name, type, length, lanes: scalarCount(uniform) };
}

function noise(seed: string, length: number, low: number): Float32Array {
  const below = randomNumbers([...seed].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) | 0, 0));
  return Float32Array.from({ length }, () => low + ((1 - low) * below(256)) / 256);
}

export async function paint(gl: RemoteGl, program: LinkedProgram, scene: Scene, attachments: number): Promise<Picture> {
  gl.call('useProgram', program.handle);
  gl.openWindow(SIZE, SIZE, new Array(attachments).fill('RGBA32F'));
  let unit = 0;
  for (const uniform of program.uniforms) {
    const levels = scene.textures.get(uniform.name);
    const bind = (): number => {
      bindTexture(gl, unit, uniform, levels ?? [], FILTERED);
      return unit++;
    };
    const scalars = levels ? Array.from({ length: uniform.length }, bind) : scene.uniforms.get(uniform.name);
    // The optimizer may leave active what the browser's own compiler removes.
    if (!scalars) continue;
    const values = (uniform.type.startsWith('FLOAT') ? Float32Array : Int32Array).from(scalars);
    gl.setUniform(program, uniform, new Uint32Array(values.buffer));
  }
  for (const [index, { name, size }] of program.blocks.entries()) {
    gl.call('uniformBlockBinding', program.handle, index, index);
    gl.call('bindBufferBase', GL('UNIFORM_BUFFER'), index, gl.buffer('UNIFORM_BUFFER', noise(name, size / 4, 0.125)));
  }
  const isQuad = program.attributes.some(({ name }) => name === 'tepui_corner');
  for (const { name, location, type } of program.attributes) {
    if (location < 0) continue;
    for (let column = 0; column < Number(/MAT(\d)/.exec(type)?.[1] ?? 1); column++) {
      const floats = isQuad ? CORNERS : noise(`${name} ${column}`, 4 * VERTICES, -1);
      const isFloat = type.startsWith('FLOAT');
      gl.buffer('ARRAY_BUFFER', isFloat ? floats : Int32Array.from(floats, (x) => 4 * Math.abs(x)));
      gl.call('enableVertexAttribArray', location + column);
      if (isFloat) gl.call('vertexAttribPointer', location + column, isQuad ? 2 : 3, GL('FLOAT'), false, 0, 0);
      else gl.call('vertexAttribIPointer', location, 4, GL(type.startsWith('INT') ? 'INT' : 'UNSIGNED_INT'), 0, 0);
    }
  }
  for (let i = 0; i < attachments; i++) gl.call('clearBufferfv', GL('COLOR'), i, BACKGROUND);
  gl.call('drawArrays', GL(isQuad ? 'TRIANGLE_STRIP' : 'TRIANGLES'), 0, isQuad ? 4 : VERTICES);
  const picture = new Float32Array(4 * SIZE * SIZE * attachments);
  for (let i = 0; i < attachments; i++)
    picture.set(new Float32Array(await gl.readPixels(SIZE, SIZE, true, i)), 4 * SIZE * SIZE * i);
  return picture;
}
