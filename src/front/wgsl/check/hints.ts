/** Hints for names that are not declared: what WGSL calls a name from GLSL or HLSL, or the name that is nearest. */
import { nearestName } from '../../../source/nearest-name.js';

/** Each entry is the foreign names, and then what to write in their place. */
const FOREIGN_NAMES = `float:f32 int:i32 uint:u32 half,float16_t:f16 inversesqrt,rsqrt:inverseSqrt lerp:mix frac:fract
  dFdx,ddx:dpdx dFdy,ddy:dpdy faceforward:faceForward roundEven:round texture,texture2D,textureCube:textureSample
  textureLod:textureSampleLevel textureGrad:textureSampleGrad texelFetch,imageLoad:textureLoad imageStore:textureStore
  textureSize,imageSize:textureDimensions barrier:workgroupBarrier bitCount:countOneBits bitfieldReverse:reverseBits
  bitfieldExtract:extractBits bitfieldInsert:insertBits findLSB:firstTrailingBit findMSB:firstLeadingBit
  floatBitsToUint,asuint:bitcast<u32> floatBitsToInt,asint:bitcast<i32> packHalf2x16:pack2x16float
  uintBitsToFloat,intBitsToFloat,asfloat:bitcast<f32> unpackHalf2x16:unpack2x16float sampler2D:texture_2d<f32>
  samplerCube:texture_cube<f32> sampler3D:texture_3d<f32> atomicCompSwap:atomicCompareExchangeWeak push_constant:immediate`;

const GLSL_BUILTINS = `gl_Position,gl_FragCoord:position gl_VertexID,gl_VertexIndex:vertex_index
  gl_InstanceID,gl_InstanceIndex:instance_index gl_FrontFacing:front_facing gl_FragDepth:frag_depth
  gl_GlobalInvocationID:global_invocation_id gl_LocalInvocationID:local_invocation_id
  gl_LocalInvocationIndex:local_invocation_index gl_WorkGroupID:workgroup_id gl_NumWorkGroups:num_workgroups`;

function lookUp(table: string, name: string): string | undefined {
  const entries = table.split(/\s+/).map((entry) => entry.split(':'));
  return entries.find(([names]) => names.split(',').includes(name))?.[1];
}

const VECTOR_SUFFIXES: Record<string, string> = {
  i: 'i',
  int: 'i',
  u: 'u',
  uint: 'u',
  b: '<bool>',
  bool: '<bool>',
  half: 'h',
};

function foreignType(name: string): string | undefined {
  const vector = /^(?:([iub])vec|(float|half|int|uint|bool))([234])$/.exec(name);
  if (vector) return `vec${vector[3]}${VECTOR_SUFFIXES[vector[1] ?? vector[2]] ?? 'f'}`;
  const matrix = /^(?:mat([234])|float([234]x[234]))$/.exec(name);
  return matrix ? `mat${matrix[2] ?? `${matrix[1]}x${matrix[1]}`}f` : undefined;
}

export function hintAtForeignName(name: string): string | undefined {
  const replacement = lookUp(FOREIGN_NAMES, name) ?? foreignType(name);
  if (replacement) return `WGSL calls it '${replacement}'`;
  const builtin = lookUp(GLSL_BUILTINS, name);
  if (builtin) return `give a parameter or the result of the entry point the attribute '@builtin(${builtin})'`;
  if (name === 'gl_FragColor') return "return the color from the entry point, as '-> @location(0) vec4f'";
  if (name === 'void') return "a function that returns nothing has no '->'";
  return /^(lessThan|greaterThan)(Equal)?$|^(equal|notEqual)$/.test(name)
    ? 'compare vectors with operators'
    : undefined;
}

/** Suggests the nearest of `names`, if one is near. */
export function didYouMean(name: string, names: readonly string[]): string | undefined {
  const nearest = nearestName(name, names);
  return nearest && `did you mean '${nearest}'?`;
}

/** Suggests the nearest of a few `names`, or else lists them. */
export function hintAtChoices(name: string, names: readonly string[]): string {
  return didYouMean(name, names) ?? `use one of ${names.join(', ')}`;
}
