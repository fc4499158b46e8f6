/** The words of WGSL that can stand for each other in a mutant. */
import { Vocabulary, words } from './mutate.js';

const KINDS = [
  `bool i32 u32 f32 f16 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u vec3h mat2x2f mat3x3f mat4x4f mat2x4f
   vec2<bool> array<f32,4> array<u32> atomic<u32> ptr<function,f32>`,
  'vec2 vec3 vec4 mat2x2 mat3x2 mat4x4 array atomic bitcast',
  'texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d',
  `sampler sampler_comparison texture_external texture_depth_2d texture_depth_2d_array texture_depth_cube
   texture_depth_multisampled_2d`,
  'texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d',
  'rgba8unorm rgba16float r32float r32uint rg32sint bgra8unorm',
  'function private workgroup uniform storage immediate',
  'read write read_write',
  'let var const override',
  '@location @group @binding @id @size @align @blend_src @workgroup_size',
  '@vertex @fragment @compute @must_use @invariant',
  'flat linear perspective center centroid sample first either',
  'error warning info off derivative_uniformity subgroup_uniformity',
  `position vertex_index instance_index front_facing frag_depth sample_index sample_mask local_invocation_id
   local_invocation_index global_invocation_id workgroup_id num_workgroups`,
  '+ - * / % & | ^ << >> ,',
  '< > <= >= == != && ||',
  '= += -= *= /= %= <<= >>= &= |= ^=',
  'true false 1 1u 1i 1f 1.5 0x1p4',
  'if while switch loop continuing',
  'break continue discard return',
  'x y z w xy yx xx zw xyz zyx www xyzw wzyx rgb a fract whole exp old_value',
  `abs sign floor trunc round saturate sqrt inverseSqrt exp2 log2 sin acos atanh length normalize dpdx fwidth any all modf
   frexp countOneBits countLeadingZeros firstLeadingBit reverseBits pack2x16float unpack4x8unorm pack4xI8 transpose
   determinant quantizeToF16 arrayLength atomicLoad workgroupUniformLoad`,
  'min max pow atan2 step dot cross distance reflect ldexp dot4U8Packed',
  'clamp mix smoothstep fma refract faceForward select extractBits',
  `textureSample textureSampleLevel textureSampleBias textureSampleGrad textureSampleCompare textureSampleCompareLevel
   textureSampleBaseClampToEdge textureGather textureLoad textureStore textureDimensions textureNumLevels`,
  'atomicAdd atomicSub atomicMin atomicMax atomicXor atomicExchange atomicStore',
  'workgroupBarrier storageBarrier textureBarrier',
].map(words);

const PREFIXES = words('& * - ! ~ @location(1) @builtin(position) @interpolate(flat) @align(32) @diagnostic(off,a.b)');

export const WGSL_WORDS = new Vocabulary(KINDS, PREFIXES);
