/**
 * Which extensions a target can honour. Only their macros are defined, so that a shader's `#ifdef` takes its fallback
 * instead of code that would be refused, be inexact, or leave work to the application. Any extension can still be
 * enabled, since a shader may use only the part that the target has.
 */

import type { Capabilities, Capability } from '../../../features/capabilities.js';
import { hasNatively } from '../../../features/needs.js';
import type { Stage } from '../../../ir/interface.js';

/** Extensions, and the capabilities that they need all of. What is not listed is native or lowered on every target. */
const NEEDED: readonly (readonly [extensions: RegExp, ...needed: Capability[]])[] = [
  [/_compute_shader$/, 'compute'],
  [/_geometry_(shader|point_size)$|^ARB_viewport_array$/, 'geometry'],
  [/_tessellation_(shader|point_size)$/, 'tessellation'],
  [/subgroup|_shader_(ballot|group_vote)$/, 'subgroups'],
  [/_maximal_reconvergence$|_uniform_control_flow$/, 'reconvergence'],
  [/_debug_printf$/, 'debugPrint'],
  [/_derivative_control$|_enhanced_layouts$|_gpu_shader5$|_memory_scope_semantics$/, 'beyondEs3'],

  [/_shader_(atomic_counter|storage_buffer_object|image_size|texture_image_samples)/, 'beyondEs3'],
  [/_texture_(cube_map_array|gather|multisample|query_levels)$/, 'beyondEs3'],
  [/_texture_(query_lod|shadow_lod|clamp)$/, 'beyondEs3', 'allImageOperands'],
  [/_texture_buffer$/, 'texelBuffers'],
  [/_multisample_2d_array$|^ARB_texture_multisample$/, 'allMultisampledImages'],
  [/_shader_image_(load_store|atomic)$/, 'imageAtomics'],
  [/_image_load_formatted$/, 'imageReadWithoutFormat'],
  [/_image_formats$/, 'beyondEs3', 'allImageFormats'],
  [/_atomic_int64$/, 'int64Atomics'],
  [/_atomic_float2?$/, 'floatAtomics'],
  [/_nonuniform_qualifier$/, 'resourceArrays', 'descriptorIndexing'],

  [/_shader_draw_parameters$|_base_vertex_base_instance/, 'drawParameters'],
  [/_fragment_coord_conventions$/, 'upperLeftOrigin'],
  [/_multiview2?$/, 'multiview'],
  [/_viewport_layer_array$|^AMD_vertex_shader_/, 'vertexLayers'],
  [/_fragment_layer_viewport$|_ES3_1_compatibility$|_demote_to_helper_invocation$/, 'beyondEs3', 'allBuiltins'],
  [/cull_distance$/, 'clipDistances'],
  // ANGLE's extension lets a device have no cull distances.
  [/^(ARB|EXT_clip)_cull_distance$/, 'allBuiltins'],
  [/_sample_(shading|variables)$/, 'sampleShading', 'allBuiltins'],
  [/_multisample_interpolation$|^ARB_gpu_shader5$/, 'sampleShading', 'interpolationFunctions'],
  [/_blend_func_extended$/, 'dualSourceBlending'],
];

export function canHonour(extension: string, target: Readonly<Capabilities>, stage: Stage): boolean {
  if (extension === 'ANGLE_multi_draw') return target.drawParameters || target.multiDraw;
  // WebGPU has no subgroups in vertex shaders.
  const has = (name: Capability): boolean =>
    hasNatively(target, name) && (name !== 'subgroups' || stage !== 'vertex' || target.allBuiltins);
  return NEEDED.every(([extensions, ...needed]) => !extensions.test(extension) || needed.every(has));
}
