import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { Decoded } from '../targets/spirv/decode.js';

/** Which of the test and the read comes first in the output. */
function firstOf(read: string, instruction: string): string | undefined {
  const source = `#version 460
    #extension GL_EXT_ray_tracing : require
    #extension GL_EXT_ray_tracing_position_fetch : require
    layout(binding = 0) uniform Light { float power; } sun;
    layout(binding = 1) uniform Lights { float power; } lights[4];
    layout(binding = 2) buffer List { float items[]; } list;
    layout(binding = 3) buffer Lists { float items[]; } lists[4];
    layout(location = 0) rayPayloadInEXT float result;
    void main() { float x = 0.0; if (gl_HitKindEXT > 1u) x = ${read}; result = x; }`;
  const { code } = new Decoded(compile(source, { stage: 'closest_hit', target: 'spirv' }).code);
  return code.slice(code.indexOf('Load') + 1).find((name) => name === 'BranchConditional' || name === instruction);
}

test.each([
  ['sun.power', 'Load'],
  ['list.items.length()', 'ArrayLength'],
])('%s is always there, so it is read without a branch', (read, instruction) => {
  expect(firstOf(read, instruction)).toBe(instruction);
});

test.each([
  ['lights[1].power', 'Load'],
  ['lists[gl_PrimitiveID].items.length()', 'ArrayLength'],
  ['gl_HitTriangleVertexPositionsEXT[0].x', 'Load'],
])('%s may not be there, so it is read only behind its test', (read, instruction) => {
  expect(firstOf(read, instruction)).toBe('BranchConditional');
});
