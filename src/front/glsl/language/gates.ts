/**
 * A gate is the condition under which a GLSL feature is available, and is "open" when the condition holds. It lists
 * alternatives, separated by spaces, and `&` joins terms that must all hold.
 *
 *   130, es300      this version or a later one      <420, <es300    an earlier version
 *   ARB_gpu_shader5 the extension is enabled         compat          the compatibility profile
 *   vulkan, opengl  that API's forms are accepted    fragment, ...   the stage
 *
 * `compute` holds in task and mesh shaders too, which have all that compute shaders do.
 */
import type { Api } from '../../../ir/conventions.js';
import { wordsIn } from './lists.js';

export type Gate = string;

/** Restricts every alternative of a gate to a stage, or to any other term. */
export function inStage(stage: string, gate: Gate): Gate {
  return `${stage}&${gate.replaceAll(' ', ` ${stage}&`)}`;
}

export const ALWAYS: Gate = '110 es100';
export const DESKTOP: Gate = '110';
export const V120: Gate = '120 es300';
export const V130: Gate = '130 es300';
export const SHADER4: Gate = 'EXT_gpu_shader4';
/** Unsigned types, bitwise operators, integer textures, and integers as inputs and outputs. */
export const FULL_INTEGERS: Gate = `${V130} ${SHADER4}`;
/** Features that the core profile removed, but that drivers accept up to GLSL 4.10. */
export const LEGACY: Gate = 'compat <420 <es300';
export const PACK_420: Gate = '420 ARB_shading_language_420pack';
export const ANY_QUALIFIER_ORDER: Gate = `${PACK_420} es310`;
export const ARRAYS_OF_ARRAYS: Gate = '430 es310 ARB_arrays_of_arrays';
export const UNIFORM_BLOCKS: Gate = '140 es300 ARB_uniform_buffer_object';
export const STORAGE_BLOCKS: Gate = '430 es310 ARB_shader_storage_buffer_object';
export const IO_BLOCKS: Gate = '150 es320 EXT_shader_io_blocks';
export const ENHANCED_LAYOUTS: Gate = '440 ARB_enhanced_layouts';
export const COMPUTE: Gate = '430 es310 ARB_compute_shader';
export const GEOMETRY: Gate = '150 es320 EXT_geometry_shader';
export const TESSELLATION: Gate = '400 es320 ARB_tessellation_shader EXT_tessellation_shader';
export const SHADER5: Gate = '400 es320 ARB_gpu_shader5 EXT_gpu_shader5';
export const INTEGER_FUNCTIONS: Gate = '400 es310 ARB_gpu_shader5 MESA_shader_integer_functions';
export const SAMPLE_INTERPOLATION: Gate = '400 es320 ARB_gpu_shader5 OES_shader_multisample_interpolation';
export const IMAGES: Gate = '420 es310 ARB_shader_image_load_store';
export const ATOMIC_COUNTERS: Gate = '420 es310 ARB_shader_atomic_counters';
export const CLIP_DISTANCES: Gate = '130 EXT_clip_cull_distance';
export const CULL_DISTANCES: Gate = '450 ARB_cull_distance EXT_clip_cull_distance';
export const SAMPLE_SHADING = inStage('fragment', '400 es320 ARB_sample_shading OES_sample_variables');
export const COMPUTE_DERIVATIVES: Gate = 'compute&KHR_compute_shader_derivatives';
export const DERIVATIVES: Gate = `fragment ${COMPUTE_DERIVATIVES}`;
export const MEMORY_SCOPES: Gate = 'KHR_memory_scope_semantics';

export const IMPLICIT_CONVERSIONS: Gate = '120 EXT_shader_implicit_conversions';
/** The conversion from `int` to `uint`. The same versions add the rules that rank inexact overloads. */
export const INT_TO_UINT: Gate = '400 ARB_gpu_shader5 MESA_shader_integer_functions EXT_shader_implicit_conversions';

const EXPLICIT = 'EXT_shader_explicit_arithmetic_types';

/** The following gates allow arithmetic on each sized type. */
export const INT8: Gate = `${EXPLICIT}_int8`;
export const INT16: Gate = `${EXPLICIT}_int16 AMD_gpu_shader_int16`;
const INT32: Gate = `${EXPLICIT}_int32`;
export const INT64: Gate = `ARB_gpu_shader_int64 ${EXPLICIT}_int64`;
export const FLOAT16: Gate = `${EXPLICIT}_float16 AMD_gpu_shader_half_float`;
const FLOAT32: Gate = `${EXPLICIT}_float32`;
export const FLOAT64: Gate = `${EXPLICIT}_float64`;
export const DOUBLES: Gate = `400 ARB_gpu_shader_fp64 ${FLOAT64}`;
export const EXPLICIT_TYPES: Gate = [INT8, INT16, INT32, `${EXPLICIT}_int64`, FLOAT16, FLOAT32, FLOAT64].join(' ');

/** The API that every alternative of a gate asks for, if there is one. */
export function apiOfGate(gate: Gate): Api | undefined {
  const api = gate.includes('vulkan') ? 'vulkan' : gate.includes('opengl') ? 'opengl' : undefined;
  return api && wordsIn(gate).every((alternative) => alternative.includes(api)) ? api : undefined;
}
