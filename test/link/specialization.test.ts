import { expect, it } from 'vitest';
import { compile, compileProgram } from '../../src/index.js';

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

it('lets a workgroup be empty by default, but not for good', () => {
  const source = (body: string): string => `#version 450
    layout(constant_id = 0) const int N = 0; layout(local_size_x_id = 0) in;
    buffer B { int n; }; void main() { ${body} }`;
  const message = "the workgroup's size must be at least 1";
  expect(compile(source(''), { stage: 'compute' }).code).toContain('override N');
  expect(() => compile(source('int a[N + 1]; n = a[n];'), { stage: 'compute' })).toThrow(message);
  expect(() => compile(source(''), { stage: 'compute', target: 'spirv', specialization: { N: 0 } })).toThrow(message);
});
