import { expect, it } from 'vitest';
import { compileProgram } from '../../src/index.js';

const sources = {
  vertex: '#version 450\nvoid main() { gl_Position = vec4(0); }',
  fragment: `#version 450
    layout(constant_id = 3) const float GAIN = 1.0;
    layout(location = 0) out vec4 color;
    void main() { color = vec4(GAIN); }`,
};

it('specializes a constant that only one stage has', () => {
  expect(compileProgram(sources, { specialization: { GAIN: 0.25 } }).fragment.code).toContain('vec4f(0.25)');
});

it('refuses a constant that no stage has', () => {
  expect(() => compileProgram(sources, { specialization: { GIAN: 1 } })).toThrow("no specialization constant 'GIAN'");
});
