// pass: scalarize
// Derivatives, subgroup operations and casts of equal width split too. A shuffle's mask stays one scalar.
// stage: fragment
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(location = 0) in vec2 uv;
layout(location = 0) out uvec2 bits;
void main() { bits = subgroupAdd(floatBitsToUint(subgroupShuffleXor(dFdx(uv * uv), 1u))); }
