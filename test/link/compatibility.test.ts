import { expect, it } from 'vitest';
import { INTERPRETER_TARGET } from '../../src/targets/interpreter/index.js';
import { spirvTarget } from '../../src/targets/spirv/index.js';
import { draw, lower, QUAD } from './lowered.js';

const PROGRAM = {
  vertex: '#version 120\nattribute vec4 p; void main() { gl_Position = p; gl_TexCoord[0] = p + 2.0; }',
  fragment:
    '#version 120\nvoid main() { gl_FragColor = gl_Color + gl_TexCoord[0] + gl_TexCoord[2] + gl_FogFragCoord; }',
};

it.each([true, false])('leaves Vulkan no input without an output, with optimize: %s', (optimize) => {
  const [{ outputs }, { inputs }] = lower(PROGRAM, { target: spirvTarget({}), optimize }).reflections;
  expect(inputs.map(({ location }) => location)).toEqual(outputs.map(({ location }) => location));
  expect(draw(PROGRAM, { attributes: { p: QUAD } }, { target: INTERPRETER_TARGET, optimize })[0]).toEqual([2, 2, 2, 3]);
});
