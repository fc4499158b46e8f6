import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { type CompileOptions, compile, type Stage } from '../../../src/index.js';

const TARGETS = ['wgsl', 'glsl-es', 'spirv'] as const;

const ES = '300 es';
const IMAGE = 'layout(r32ui) uniform highp uimage2D image;';
const MAP = 'uniform highp sampler2D map; in vec2 uv;';

/** An extension, the targets that define its macro, the version, and declarations and a `float` that use it. */
type Use = [extension: string, targets: string, version: string, declarations: string, value: string, stage?: Stage];

const USES: Use[] = [
  ['ARB_texture_query_lod', 'spirv', '330', MAP, 'textureQueryLOD(map, uv).y'],
  ['ARB_texture_query_levels', 'wgsl spirv', '330', MAP, 'float(textureQueryLevels(map))'],
  ['ARB_texture_gather', 'wgsl spirv', '330', 'uniform samplerCube sky;', 'textureGather(sky, vec3(1)).x'],
  ['ARB_texture_cube_map_array', 'wgsl spirv', '330', 'uniform samplerCubeArray s;', 'texture(s, vec4(1)).x'],
  ['ARB_texture_multisample', 'spirv', '130', 'uniform sampler2DMSArray s;', 'texelFetch(s, ivec3(0), 0).x'],
  ['ARB_sparse_texture_clamp', 'spirv', '450', MAP, 'textureClampARB(map, uv, 1.0).x'],
  ['EXT_texture_shadow_lod', 'spirv', '330', 'uniform samplerCubeShadow s;', 'textureLod(s, vec4(1), 2.0)'],
  ['EXT_texture_buffer', 'spirv', '310 es', 'uniform highp samplerBuffer s;', 'texelFetch(s, 0).x'],
  ['ARB_shader_image_load_store', 'spirv', '330', IMAGE, 'float(imageAtomicAdd(image, ivec2(0), 1u))'],
  ['OES_shader_image_atomic', 'spirv', '310 es', IMAGE, 'float(imageAtomicAdd(image, ivec2(0), 1u))'],
  ['ARB_shader_storage_buffer_object', 'wgsl spirv', '330', 'buffer B { float x; };', 'x'],
  ['EXT_shader_atomic_float', 'spirv', '450', 'buffer B { float x; };', 'atomicAdd(x, 1.0)'],
  ['EXT_nonuniform_qualifier', 'spirv', '450', 'uniform sampler2D s[]; flat in int i;', 'texture(s[i], vec2(0)).x'],
  ['ARB_gpu_shader5', 'spirv', '330', MAP, 'interpolateAtSample(uv, 1).x + textureGather(map, uv, 1).x'],
  ['ARB_derivative_control', 'wgsl spirv', '330', MAP, 'dFdxFine(uv.x)'],
  [
    'ARB_fragment_coord_conventions',
    'wgsl spirv',
    '130',
    'layout(origin_upper_left) in vec4 gl_FragCoord;',
    'gl_FragCoord.y',
  ],
  ['ARB_fragment_layer_viewport', 'wgsl glsl-es spirv', '330', '', 'float(gl_Layer)'],
  ['ARB_cull_distance', 'glsl-es spirv', '330', 'in float gl_CullDistance[1];', 'gl_CullDistance[0]'],
  ['ARB_ES3_1_compatibility', 'spirv', '440', '', 'float(gl_HelperInvocation)'],
  ['EXT_demote_to_helper_invocation', 'spirv', '450', '', 'float(helperInvocationEXT())'],
  ['KHR_shader_subgroup_arithmetic', 'wgsl spirv', '450', MAP, 'subgroupAdd(uv.x)'],
  ['KHR_shader_subgroup_basic', 'spirv', '450', '', 'float(gl_SubgroupSize)', 'vertex'],
  ['ARB_shader_ballot', 'wgsl spirv', '450', MAP, 'readFirstInvocationARB(uv.x)'],
  ['EXT_maximal_reconvergence', 'spirv', '450', '', '1.0'],
  ['ARB_shader_group_vote', 'wgsl spirv', '330', MAP, 'float(anyInvocationARB(uv.x > 0.0))'],
  ['ARB_shader_draw_parameters', 'spirv', '330', '', 'float(gl_BaseVertexARB)', 'vertex'],
  ['ARB_shader_viewport_layer_array', 'spirv', '410', '', 'float(gl_Layer = 1)', 'vertex'],
  ['ANGLE_multi_draw', 'glsl-es spirv', ES, '', 'float(gl_DrawID)', 'vertex'],
  ['ANGLE_base_vertex_base_instance', 'spirv', ES, '', 'float(gl_BaseInstance)', 'vertex'],
  ['OVR_multiview2', 'glsl-es spirv', ES, 'layout(num_views = 2) in;', 'float(gl_ViewID_OVR)', 'vertex'],
  ['OES_sample_variables', 'glsl-es spirv', ES, '', 'gl_SamplePosition.x'],
  ['OES_shader_multisample_interpolation', 'glsl-es spirv', ES, MAP, 'interpolateAtSample(uv, 1).x'],
  ['ANGLE_clip_cull_distance', 'wgsl glsl-es spirv', ES, '', '(gl_ClipDistance[0] = 1.0)', 'vertex'],
  ['NV_shader_noperspective_interpolation', 'wgsl glsl-es spirv', ES, 'noperspective in float t;', 't'],
  ['ARB_gpu_shader_int64', 'wgsl glsl-es spirv', '400', 'uniform uint64_t n;', 'float(n >> 40)'],
  ['ARB_gpu_shader_fp64', 'wgsl glsl-es spirv', '330', 'uniform double d;', 'float(d * d)'],
  ['EXT_gpu_shader4', 'wgsl glsl-es spirv', '330', MAP, 'texelFetch2D(map, ivec2(uv), 0).x'],
  ['AMD_shader_trinary_minmax', 'wgsl glsl-es spirv', '330', MAP, 'mid3(uv.x, uv.y, 0.5)'],
];

function withFallback([extension, , version, declarations, value, stage]: Use): string {
  const output = stage === 'vertex' ? 'gl_Position' : 'color';
  return `#version ${version}
    #extension GL_${extension} : enable
    precision highp float;
    out vec4 color;
    #ifdef GL_${extension}
    ${declarations}
    void main() { ${output} = vec4(${value}); }
    #else
    uniform float fallback;
    void main() { ${output} = vec4(fallback); }
    #endif`;
}

function takesFallback(use: Use, options: CompileOptions): boolean {
  const { reflection } = compile(withFallback(use), { stage: use[5] ?? 'fragment', ...options });
  return JSON.stringify(reflection).includes('"fallback"');
}

const useOf = (extension: string): Use => USES.find(([name]) => name === extension) as Use;

describe("an extension's macro", () => {
  it.each(USES)('%s is defined for %s', (...use) => {
    expect(TARGETS.filter((target) => !takesFallback(use, { target })).join(' ')).toBe(use[1]);
  });

  it.each(['simd', 'interpreter'] as const)('leads to code that %s loads', (engine) => {
    for (const use of USES.filter(([, , , , , stage]) => !stage))
      expect(() => loadShader(withFallback(use), { stage: 'fragment', engine }), use[0]).not.toThrow();
  });

  it.each([
    ['KHR_shader_subgroup_arithmetic', { target: 'spirv', vulkan: '1.0' }],
    ['ARB_shader_draw_parameters', { target: 'spirv', capabilities: { drawParameters: false } }],
    ['OVR_multiview2', { target: 'glsl-es', capabilities: { multiview: false } }],
    ['ANGLE_multi_draw', { target: 'glsl-es', capabilities: { multiDraw: false } }],
    ['ANGLE_clip_cull_distance', { target: 'glsl-es', capabilities: { clipDistances: false } }],
    ['OES_sample_variables', { target: 'glsl-es', capabilities: { sampleShading: false } }],
  ] as const)('%s is not defined with %j', (extension, options) => {
    expect(takesFallback(useOf(extension), options)).toBe(true);
  });

  it.each(TARGETS)('need not be defined for %s to let a shader require the extension', (target) => {
    const directives = USES.filter(([, , version]) => !version.endsWith('es')).map(
      ([extension]) => `#extension GL_${extension} : require\n`,
    );
    const source = `#version 450\n${directives.join('')}void main() {}`;
    expect(compile(source, { stage: 'fragment', target }).diagnostics).toEqual([]);
  });

  it('of ANGLE_multi_draw waits for its directive, as three.js expects', () => {
    const body = `
      #if !defined(GL_ANGLE_multi_draw)
      #define gl_DrawID _gl_DrawID
      uniform int _gl_DrawID;
      #endif
      void main() { gl_Position = vec4(gl_DrawID); }`;
    const directive = '#extension GL_ANGLE_multi_draw : require\n';
    const uniformsWith = (start: string): unknown => {
      const options = { stage: 'vertex', target: 'glsl-es', include: () => directive } as const;
      return compile(`#version 300 es\n${start}${body}`, options).reflection.uniforms?.map(({ name }) => name) ?? [];
    };
    expect(uniformsWith('')).toEqual(['_gl_DrawID']);
    expect(uniformsWith(directive)).toEqual([]);
    expect(uniformsWith('#include "prefix"\n')).toEqual([]);
    expect(uniformsWith(`#ifdef GL_ANGLE_multi_draw\n${directive}#endif`)).toEqual([]);
  });
});
