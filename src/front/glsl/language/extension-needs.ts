/**
 * Which extensions a target can honour. Only their macros are defined, so that a shader's `#ifdef` takes its fallback
 * instead of code that would be refused, be inexact, or leave work to the application. Any extension can still be
 * enabled, since a shader may use only the part that the target has.
 */

import type { Capabilities, Capability } from '../../../features/capabilities.js';
import type { Stage } from '../../../ir/interface.js';

/** Extensions, and the capabilities that each needs. Unlisted extensions are native or lowered on every target. */
const NEEDED: readonly (readonly [extensions: RegExp, ...needed: Capability[]])[] = [
  [/_compute_shader$/, 'compute'],
  [/_geometry_(shader|point_size)$|^ARB_viewport_array$/, 'geometry'],
  [/_tessellation_(shader|point_size)$/, 'tessellation'],
  [/subgroup|_shader_(ballot|group_vote)$/, 'subgroups'],
  [/_maximal_reconvergence$|_uniform_control_flow$/, 'reconvergence'],
  [/_debug_printf$/, 'debugPrint'],

  [/_shader_(atomic_counter|storage_buffer_object|image_size)|_memory_scope_semantics$/, 'storageResources'],
  [/_texture_buffer$/, 'texelBuffers'],
  [/_multisample_2d_array$|^ARB_texture_multisample$/, 'allMultisampledImages'],
  [/_shader_image_(load_store|atomic)$/, 'storageResources', 'imageAtomics'],
  [/_image_load_formatted$/, 'imageReadWithoutFormat'],
  [/_image_formats$/, 'storageResources'],
  [/_atomic_int64$/, 'int64', 'int64Atomics'],
  [/_atomic_float2?$/, 'floatAtomics'],
  [/_nonuniform_qualifier$/, 'resourceArrays', 'descriptorIndexing'],

  [/_shader_draw_parameters$|_base_vertex_base_instance/, 'drawParameters'],
  [/_multiview2?$/, 'multiview'],
  [/_viewport_layer_array$|^AMD_vertex_shader_/, 'vertexLayers'],
  [/cull_distance$/, 'clipDistances'],
  [/_sample_(shading|variables)$/, 'sampleShading'],
  [/_multisample_interpolation$|^ARB_gpu_shader5$/, 'sampleShading', 'interpolationFunctions'],
  [/_blend_func_extended$/, 'dualSourceBlending'],
];

export interface ExtensionTarget {
  readonly capabilities: Readonly<Capabilities>;
  /** Whether an extension needs what the target's language lacks, whatever the capabilities. */
  readonly lacksExtension?: (name: string, stage: Stage) => boolean;
}

export function canHonour(
  extension: string,
  { capabilities: has, lacksExtension }: ExtensionTarget,
  stage: Stage,
): boolean {
  if (extension === 'ANGLE_multi_draw') return has.drawParameters || has.multiDraw;
  if (lacksExtension?.(extension, stage)) return false;
  return NEEDED.every(([extensions, ...needed]) => !extensions.test(extension) || needed.every((name) => has[name]));
}
