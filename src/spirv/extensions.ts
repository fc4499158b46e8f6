/** Derives the SPIR-V extensions that a target supports from its capabilities. */
import type { Capabilities, Capability } from '../features/capabilities.js';
import { SPIRV_FEATURES } from './features.js';
import { extensionFor } from './grammar.js';

/** The extensions that do not follow from `SPIRV_FEATURES`, each with the capabilities that it needs. */
const EXTENSIONS: readonly (readonly [name: string, ...needed: Capability[]])[] = [
  ['SPV_EXT_demote_to_helper_invocation', 'demote'],
  ['SPV_EXT_descriptor_indexing', 'resourceArrays', 'descriptorIndexing'],
  ['SPV_EXT_shader_atomic_float16_add', 'floatAtomics', 'float16'],
  ['SPV_EXT_shader_atomic_float_add', 'floatAtomics'],
  ['SPV_EXT_shader_atomic_float_min_max', 'floatAtomics'],
  ['SPV_EXT_shader_image_int64', 'int64', 'int64Images'],
  ['SPV_EXT_shader_viewport_index_layer', 'vertexLayers'],
  ['SPV_KHR_16bit_storage', 'storage16'],
  ['SPV_KHR_8bit_storage', 'storage8'],
  ['SPV_KHR_device_group', 'deviceGroups'],
  ['SPV_KHR_float_controls', 'floatControls'],
  ['SPV_KHR_float_controls2', 'floatControls'],
  ['SPV_KHR_maximal_reconvergence', 'reconvergence'],
  ['SPV_KHR_multiview', 'multiview'],
  ['SPV_KHR_non_semantic_info', 'debugPrint'],
  ['SPV_KHR_shader_draw_parameters', 'drawParameters'],
  ['SPV_KHR_subgroup_uniform_control_flow', 'reconvergence'],
  ['SPV_KHR_variable_pointers', 'variablePointers'],
  ['SPV_KHR_vulkan_memory_model', 'vulkanMemoryModel'],
];

/** The names of the SPIR-V extensions that a target with these capabilities supports natively, sorted. */
export function spirvExtensions(capabilities: Readonly<Partial<Capabilities>>): string[] {
  const listed = EXTENSIONS.filter(([, ...needed]) => needed.every((name) => capabilities[name])).map(([name]) => name);
  const derived = SPIRV_FEATURES.filter(([name]) => capabilities[name]).flatMap(([, ...parts]) =>
    parts.flatMap((part) => extensionFor(part, 0) ?? []),
  );
  return [...new Set([...listed, ...derived])].sort();
}
