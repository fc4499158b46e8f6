/** The compute shaders that call a library's functions with numbers from one buffer, and put the results in another. */
import type { NumberType, Signature } from './lygia.js';

/** How many times each function is called. */
export const CALLS = 16;
/** The floats that one call may read, and those that it may write. */
export const INPUTS = 64;
export const OUTPUTS = 16;

/** A function, with the name that the code calls it by. */
export type Callee = readonly [name: string, signature: Signature];

function statements(callees: readonly Callee[], language: 'glsl' | 'wgsl'): string {
  const float = language === 'glsl' ? 'float' : 'f32';
  const blocks = callees.map(([name, { parameters, result }], k) => {
    let read = 0;
    const argument = (type: NumberType): string => {
      const numbers = Array.from({ length: type.columns * type.rows }, () => `given[n * ${INPUTS} + ${read++}]`);
      return `${type[language]}(${numbers}${type.glsl === 'int' ? ' * 5.0 + 1.0' : ''})`;
    };
    const { columns, rows } = result;
    const stores = Array.from({ length: columns * rows }, (_, i) => {
      const path = (columns > 1 ? `[${Math.floor(i / rows)}]` : '') + (rows > 1 ? `[${i % rows}]` : '');
      return `results[(${k * CALLS} + n) * ${OUTPUTS} + ${i}] = ${float}(value${path});`;
    });
    return `{ ${language === 'glsl' ? result.glsl : 'let'} value = ${name}(${parameters.map(argument)}); ${stores.join(' ')} }`;
  });
  return blocks.join('\n');
}

export function glslCaller(version: string, library: string, callees: readonly Callee[]): string {
  return `#version ${version}
${library}
precision highp float;
layout(local_size_x = ${CALLS}) in;
layout(std430, binding = 0) buffer Given { float given[]; };
layout(std430, binding = 1) buffer Results { float results[]; };
void main() {
  int n = int(gl_LocalInvocationIndex);
  ${statements(callees, 'glsl')}
}`;
}

export function wgslCaller(libraries: readonly string[], callees: readonly Callee[]): string {
  return `@group(0) @binding(0) var<storage, read_write> given: array<f32>;
@group(0) @binding(1) var<storage, read_write> results: array<f32>;
${libraries.join('\n')}
@compute @workgroup_size(${CALLS})
fn main(@builtin(local_invocation_index) n: u32) {
  ${statements(callees, 'wgsl')}
}`;
}
