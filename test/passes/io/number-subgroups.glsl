// pass: number-subgroups { undefinedMemory: true }
// The workgroup is over 32 invocations, so that the set has two words, and its last subgroup is not full. The set is
// cleared first, since the target does not clear workgroup memory.
// stage: compute
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 42) in;
layout(binding = 0) buffer Results { uint results[42]; };
void main() { results[gl_LocalInvocationIndex] = 100u * gl_NumSubgroups + gl_SubgroupID; }
