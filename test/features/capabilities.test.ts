import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile, profiles, spirvExtensions } from '../../src/index.js';
import { computeShader } from '../front/spirv/assemble.js';

describe('extensions', () => {
  it('follow from capabilities', () => {
    expect(spirvExtensions({ multiview: true, drawParameters: true, storage16: false })).toEqual([
      'SPV_KHR_multiview',
      'SPV_KHR_shader_draw_parameters',
    ]);
    expect(spirvExtensions(profiles.spirv)).toEqual(
      expect.arrayContaining(['SPV_KHR_variable_pointers', 'SPV_KHR_16bit_storage']),
    );
    expect(spirvExtensions(profiles['glsl-es'])).toEqual(['SPV_KHR_multiview']);
    expect(spirvExtensions(profiles.wgsl)).not.toContain('SPV_KHR_multiview');
  });

  it('are none for a capability that belongs to none', () => {
    expect(spirvExtensions({ float64: true, int64: true, tessellation: true })).toEqual([]);
  });
});

it('names the capability beside a message in the terms of the shader', () => {
  const source = `#version 450
    #extension GL_EXT_multiview : require
    layout(binding = 0) uniform samplerBuffer rows[2];
    void main() { gl_Position = texelFetch(rows[1], gl_ViewIndex); }`;
  expect(() => compile(source, { stage: 'vertex', target: 'wgsl' })).toThrow(
    /WGSL has no 'gl_ViewIndex'.*'multiview'/s,
  );
  expect(() => compile(source, { stage: 'vertex', target: 'spirv', capabilities: { multiview: false } })).toThrow(
    /'multiview'/,
  );
});

describe('a capability that a module declares', () => {
  const warnings = (capability: string, options: CompileOptions): string[] =>
    compile(computeShader({ annotations: `Capability ${capability}`, code: 'out 0 %a' }), options).diagnostics.map(
      ({ severity, message }) => `${severity}: ${message}`,
    );

  it('is a warning if it is unused and the target lacks it', () => {
    expect(warnings('Float64', { target: 'wgsl' })).toEqual([
      expect.stringMatching(/^warning: .*Float64.* not used.* WGSL/),
    ]);
    expect(warnings('MultiView', { target: 'spirv', capabilities: { multiview: false } })).toEqual([
      expect.stringContaining('Vulkan 1.1'),
    ]);
    expect(warnings('UntypedPointersKHR', { target: 'spirv' })).toEqual([
      expect.stringContaining('UntypedPointersKHR'),
    ]);
  });

  it('is nothing to speak of if the target has it', () => {
    expect([...warnings('Float64', { target: 'spirv' }), ...warnings('ImageQuery', { target: 'wgsl' })]).toEqual([]);
  });
});

it.each([
  ['subgroups', '#extension GL_KHR_shader_subgroup_basic : require\n', 'b = int(subgroupElect());'],
  [
    'imageWriteWithoutFormat',
    '\nlayout(binding = 1) writeonly uniform image2D target;',
    'imageStore(target, ivec2(b), vec4(1));',
  ],
  [
    'storage8',
    '#extension GL_EXT_shader_8bit_storage : require\nlayout(binding = 1) buffer C { int8_t c; };',
    'b = int(c);',
  ],
  [
    'descriptorIndexing',
    '#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 1) buffer C { int c; } all[];',
    'b = all[b].c;',
  ],
])('the lack of %s is an error that names it, the target and the place', (capability, head, body) => {
  const source = `#version 450\n${head}\nlayout(binding = 0) buffer B { int b; };\nvoid main() {\n${body}\n}`;
  expect(compile(source, { stage: 'compute', target: 'spirv' }).diagnostics).toEqual([]);
  expect(() => compile(source, { stage: 'compute', target: 'spirv', capabilities: { [capability]: false } })).toThrow(
    new RegExp(`^shader:6:\\d+: error: Vulkan 1.1 lacks the capability '${capability}'`),
  );
});
