/** Coherent and volatile memory in WGSL, where only atomic accesses are sure to see other invocations' writes. */
import { expect, it } from 'vitest';
import { type CompileOptions, compile } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';

function compiled(declarations: string, body: string, stage: CompileOptions['stage'] = 'compute') {
  const source = `#version 450
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    ${declarations}
    void main() { ${body} }`;
  const { code, diagnostics } = compile(source, { stage });
  return { code, warnings: diagnostics.map(({ line, message }) => `${line}: ${message}`) };
}

const buffer = (qualifier: string, type = 'uint'): string =>
  `layout(binding = 0) ${qualifier} buffer B { ${type} flag, data; };`;
const WAIT = 'while (uint(flag) == 0u) {} data = flag;';

it.each([
  buffer('volatile'),
  buffer('coherent', 'float'),
  buffer('coherent', 'bool'),
  buffer('coherent', 'float16_t'),
  buffer('coherent', 'uint8_t'),
  'volatile shared uint flag, data; void unused() { flag = 1u; }',
  'layout(binding = 0) coherent readonly buffer A { uint flag; }; layout(binding = 0) buffer B { uint data; };',
])('waits with atomic loads for %s', async (declarations) => {
  const { code, warnings } = compiled(declarations, declarations.includes('shared') ? `flag = data; ${WAIT}` : WAIT);
  expect(code).toMatch(/(while|loop \{\n).*atomicLoad\(/);
  expect([warnings, await wgslErrors(code)]).toEqual([[], []]);
});

it.each([
  ['is not coherent', buffer(''), 'data = flag;'],
  ['is coherent only with its workgroup', buffer('workgroupcoherent'), 'data = flag;'],
  ['is only written', buffer('coherent'), 'data = 1u;'],
])('keeps plain accesses to a buffer that %s', (_, declarations, body) => {
  expect(compiled(declarations, body).code).not.toContain('atomic');
});

it('keeps plain loads in a fragment shader that orders nothing, since its helper invocations need their values', () => {
  expect(compiled(buffer('coherent'), 'data = flag;', 'fragment').code).not.toContain('atomic');
  expect(compiled(buffer('coherent'), 'memoryBarrier(); data = flag;', 'fragment').code).toContain('atomicLoad');
});

it('warns of a fence that publishes data to other workgroups, but not of one that serves a barrier', () => {
  const publish = 'data += 1u; memoryBarrierBuffer(); barrier();';
  expect(compiled(buffer('coherent'), publish).warnings).toEqual([]);
  expect(compiled(buffer('coherent'), `${publish} atomicAdd(flag, 1u);`).warnings).toEqual([
    "4: in WGSL a memory barrier orders accesses to 'B' only within a workgroup",
  ]);
});

it('warns of a coherent image that is both read and written', () => {
  const image = 'layout(binding = 0, r32f) coherent uniform image2D depths;';
  expect(compiled(image, 'imageStore(depths, ivec2(0), vec4(1));').warnings).toEqual([]);
  expect(compiled(image, 'imageStore(depths, ivec2(0), imageLoad(depths, ivec2(1)));').warnings).toEqual([
    "4: in WGSL the image 'depths' is coherent only within a workgroup",
  ]);
});
