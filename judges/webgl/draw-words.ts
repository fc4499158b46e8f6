import { GL, type RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';

export const COVERING = `#version 300 es
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }`;

/** Draws one row with a shader that has one uniform, and gives each pixel's four bytes as a word. */
export async function drawWords(gl: RemoteGl, fragment: string, input: Uint32Array, width: number): Promise<number[]> {
  gl.reset();
  const program = await gl.link({ vertex: COVERING, fragment });
  gl.openWindow(width, 1, ['RGBA8']);
  for (const uniform of program.uniforms) gl.setUniform(program, uniform, input.slice());
  gl.call('drawArrays', GL('TRIANGLES'), 0, 3);
  return [...new Uint32Array(await gl.readPixels(width, 1))];
}
