/** The known GLSL extensions, by their names without `GL_`. */
import type { Capability } from '../../../features/capabilities.js';
import { ALWAYS, DESKTOP, type Gate } from './gates.js';
import { isListed, wordsIn } from './lists.js';

const subgroups = (parts: string): string => parts.replace(/\w+/g, 'KHR_shader_subgroup_$&');
const sized = (prefix: string, types: string): string => types.replace(/\w+/g, `${prefix}_$&`);
const EXPLICIT = 'EXT_shader_explicit_arithmetic_types';
const EXPLICIT_PARTS = sized(EXPLICIT, 'int8 int16 int32 int64 float16 float32 float64');
const SUBGROUP_PARTS = subgroups('vote arithmetic ballot shuffle shuffle_relative clustered quad');

/** The extensions, by the gate under which they can be enabled and have their macros defined. */
const supportedWhere = (): [Gate, string][] => [
  [
    ALWAYS,
    `GOOGLE_include_directive GOOGLE_cpp_style_line_directive EXT_control_flow_attributes EXT_control_flow_attributes2
    EXT_debug_printf EXT_function_control_attributes`,
  ],
  [
    DESKTOP,
    `ARB_arrays_of_arrays ARB_compatibility ARB_compute_shader ARB_conservative_depth AMD_conservative_depth
    ARB_cull_distance ARB_derivative_control ARB_draw_buffers ARB_draw_instanced ARB_enhanced_layouts
    ARB_explicit_attrib_location ARB_explicit_uniform_location ARB_fragment_coord_conventions
    ARB_fragment_layer_viewport ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_sample_shading
    ARB_separate_shader_objects ARB_shader_atomic_counters ARB_shader_atomic_counter_ops ARB_shader_bit_encoding
    ARB_shader_draw_parameters ARB_shader_group_vote ARB_shader_image_load_store ARB_shader_image_size
    ARB_shader_precision ARB_shader_storage_buffer_object ARB_shader_texture_image_samples ARB_shader_texture_lod
    ARB_shader_viewport_layer_array ARB_shading_language_420pack ARB_shading_language_include
    ARB_shading_language_packing ARB_tessellation_shader ARB_texture_cube_map_array ARB_texture_gather
    ARB_texture_multisample ARB_texture_query_levels ARB_texture_query_lod ARB_texture_rectangle
    ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array ARB_ES3_1_compatibility EXT_texture_array
    AMD_gpu_shader_half_float AMD_gpu_shader_int16 AMD_vertex_shader_layer AMD_vertex_shader_viewport_index
    NV_shader_atomic_int64 EXT_shader_image_load_formatted EXT_gpu_shader4 AMD_shader_trinary_minmax ARB_shader_ballot
    ARB_blend_func_extended`,
  ],
  [
    '130 es300',
    'MESA_shader_integer_functions EXT_shader_integer_mix EXT_texture_shadow_lod OVR_multiview OVR_multiview2',
  ],
  [
    '140 es310',
    `${EXPLICIT} ${EXPLICIT_PARTS} ${subgroups('basic')} ${SUBGROUP_PARTS}
    ${sized('EXT_shader_subgroup_extended_types', 'int8 int16 int64 float16')} EXT_shader_8bit_storage
    EXT_shader_16bit_storage EXT_scalar_block_layout EXT_nonuniform_qualifier EXT_samplerless_texture_functions
    EXT_multiview EXT_integer_dot_product EXT_shader_atomic_int64 EXT_shader_atomic_float EXT_shader_atomic_float2
    KHR_memory_scope_semantics KHR_vulkan_glsl EXT_demote_to_helper_invocation EXT_terminate_invocation
    EXT_null_initializer EXT_subgroup_uniform_control_flow EXT_maximal_reconvergence ARB_sparse_texture_clamp`,
  ],
  [
    '<es300',
    'OES_standard_derivatives OES_texture_3D EXT_shader_texture_lod EXT_frag_depth EXT_draw_buffers EXT_shadow_samplers',
  ],
  [
    'es100',
    `OES_EGL_image_external EXT_separate_shader_objects EXT_shader_non_constant_global_initializers
    EXT_blend_func_extended ANGLE_multi_draw ANGLE_base_vertex_base_instance
    ANGLE_base_vertex_base_instance_shader_builtin`,
  ],
  [
    'es300',
    `OES_EGL_image_external_essl3 OES_sample_variables OES_shader_multisample_interpolation EXT_clip_cull_distance
    ANGLE_clip_cull_distance EXT_conservative_depth NV_shader_noperspective_interpolation`,
  ],
  [
    'es310',
    `EXT_shader_implicit_conversions OES_shader_image_atomic OES_texture_storage_multisample_2d_array NV_image_formats
    ${['EXT', 'OES']
      .map((vendor) =>
        sized(
          vendor,
          `geometry_shader geometry_point_size tessellation_shader tessellation_point_size gpu_shader5 shader_io_blocks
          texture_buffer texture_cube_map_array`,
        ),
      )
      .join(' ')}`,
  ],
];

/** The extensions that each extension implies. Of equivalent extensions, gates name only the implied one. */
const IMPLIED: [string, string][] = [
  [EXPLICIT, EXPLICIT_PARTS],
  [SUBGROUP_PARTS, subgroups('basic')],
  ...wordsIn('int8 int16 int64 float16').map((type): [string, string] => [
    `EXT_shader_subgroup_extended_types_${type}`,
    `${EXPLICIT}_${type}`,
  ]),
  ['OES_geometry_shader', 'EXT_geometry_shader'],
  ['OES_tessellation_shader', 'EXT_tessellation_shader'],
  [
    'OES_shader_io_blocks OES_geometry_shader EXT_geometry_shader OES_tessellation_shader EXT_tessellation_shader',
    'EXT_shader_io_blocks',
  ],
  ['OES_gpu_shader5', 'EXT_gpu_shader5'],
  ['OES_texture_buffer', 'EXT_texture_buffer'],
  ['OES_texture_cube_map_array', 'EXT_texture_cube_map_array'],
  ['OES_EGL_image_external_essl3', 'OES_EGL_image_external'],
  ['ANGLE_clip_cull_distance', 'EXT_clip_cull_distance'],
  ['AMD_conservative_depth EXT_conservative_depth', 'ARB_conservative_depth'],
  ['OVR_multiview2', 'OVR_multiview'],
  ['ANGLE_base_vertex_base_instance_shader_builtin', 'ANGLE_base_vertex_base_instance'],
  ['EXT_gpu_shader4', 'EXT_texture_array'],
  ['NV_shader_atomic_int64', 'EXT_shader_atomic_int64'],
  ['EXT_shader_atomic_float2', 'EXT_shader_atomic_float'],
  ['EXT_control_flow_attributes2', 'EXT_control_flow_attributes'],
];

/** A feature that tepui lacks, unless it is among the `AddedExtensions`. A shader may enable its extension, and only the first use is an error. */
export type UnsupportedFeature = readonly [feature: string, extensions: RegExp, wordsOfItsUse: RegExp];

/** The first row that matches counts. A vendor's form of a feature comes before the common one, which it leaves usable. */
const UNSUPPORTED: UnsupportedFeature[] = [
  ["NVIDIA's ray tracing or mesh extensions", /^NV_(ray|mesh)_/, /NV$/],
  ["NVIDIA's barycentric extension", /^NV_fragment_shader_barycentric$/, /NV$/],
  ["a vendor's cooperative matrices or vectors", /^(NV|QCOM)_.*cooperative_/, /^(.?coop|tensor)\w*(NV|QCOM)$/],
  ['ray queries', /_ray_query$/, /^(rayQuery|accelerationStructure|gl_Ray)/],
  [
    'ray tracing',
    /_ray_/,
    /^(accelerationStructure|rayPayload|hitAttribute|callableData|traceRay|gl_(Launch|Ray|Hit))/,
  ],
  ['mesh shaders', /_mesh_shader$/, /^(perprimitive|taskPayload|SetMeshOutputs|EmitMeshTasks|gl_Mesh|max_primitives)/],
  ['buffer references', /^EXT_buffer_reference/, /^buffer_reference/],
  ['descriptor heaps', /^EXT_descriptor_heap$/, /^descriptor_(heap|stride)$/],
  ['sparse images', /^ARB_sparse_texture2$/, /^sparse(Tex|Image)\w+ARB$/],
  ['cooperative matrices', /_cooperative_matrix/, /^coopmat$/],
  ['subroutines', /^ARB_shader_subroutine$/, /^subroutine$/],
  ['fragment shading rates', /^EXT_fragment_shading_rate$/, /^gl_(Primitive)?ShadingRate/],
  ['barycentric coordinates', /_fragment_shader_barycentric$/, /^(gl_BaryCoord|pervertexEXT$)/],
  ['fragment shader interlock', /_fragment_shader_interlock$/, /InvocationInterlock|_interlock_/],
  ['framebuffer fetch', /_shader_framebuffer_fetch/, /^gl_LastFrag/],
  ['pixel local storage', /_shader_pixel_local_storage/, /^([iu]?pixelLocal\w*ANGLE|__pixel_local\w*EXT)$/],
  ['stencil export', /_shader_stencil_export$/, /^gl_FragStencilRef/],
  ['shader clocks', /_shader_(realtime_)?clock$/, /^clock\w*(ARB|EXT)$/],
  ['bindless textures', /_bindless_texture$/, /^bindless_(sampler|image)$/],
  ['64-bit images', /^EXT_shader_image_int64$/, /^[iu]64image/],
  ['bfloat16 and 8-bit floats', /^EXT_(bfloat16|float_e\dm\d)$/, /^(bfloat16_t|bf16vec\d|floate\dm\d_t|fe\dm\dvec\d)$/],
  ['SPIR-V intrinsics', /^EXT_spirv_intrinsics$/, /^spirv_/],
];

/** An extension that is not in this file, because only some bundles have it. */
export interface AddedExtension {
  /** Where it can be enabled. */
  readonly gate: Gate;
  readonly implies: readonly string[];
  /** Its macro is defined only for a target that has this. */
  readonly capability: Capability | undefined;
}

export interface AddedExtensions {
  extension(name: string): AddedExtension | undefined;
}

let gates: Map<string, Gate> | undefined;

function supported(): Map<string, Gate> {
  gates ??= new Map(supportedWhere().flatMap(([gate, names]) => wordsIn(names).map((name) => [name, gate] as const)));
  return gates;
}

/** Returns the gate under which an extension is supported, or undefined if it never is. */
export function extensionGate(name: string): Gate | undefined {
  return supported().get(name);
}

export function extensionNames(): string[] {
  return [...supported().keys()];
}

export function impliedExtensions(name: string): string[] {
  return IMPLIED.filter(([by]) => isListed(name, by)).flatMap(([, implied]) => wordsIn(implied));
}

export function unsupportedFeature(name: string): UnsupportedFeature | undefined {
  return UNSUPPORTED.find(([, extensions]) => extensions.test(name));
}
