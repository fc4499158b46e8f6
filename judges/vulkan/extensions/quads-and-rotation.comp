#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
#extension GL_KHR_shader_subgroup_rotate : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  bool isLow = i < 5u;
  results[i] = uint(subgroupQuadAll(isLow)) + 2u * uint(subgroupQuadAny(i == 6u));
  // Fewer invocations vote here, so this is not the same vote again.
  if (isLow) results[8 + i] = uint(subgroupQuadAll(isLow));
  results[16 + i] = subgroupRotate(given[i], 3u);
  results[24 + i] = subgroupClusteredRotate(uvec2(i, given[i]), 1u, 4u).y;
}
