// One subgroup of eight, or the first eight lanes of a larger one.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint i[]; };
layout(binding = 1) buffer Out { uint o[]; };
shared int least;

void main() {
  uint id = gl_SubgroupInvocationID, x = i[id] & 0xffu;
  if (subgroupElect()) least = 1000;
  barrier();
  atomicMin(least, 100 - int(x));
  atomicAdd(o[0], x);
  barrier();
  o[8 + id] = subgroupExclusiveAdd(x) + 1000u * subgroupClusteredMax(x, 2u) + uint(least);
  o[16 + id] = subgroupQuadSwapVertical(x) ^ subgroupShuffleXor(x, 1u) << 8 ^ subgroupBroadcast(x, 3u) << 16;
  o[24 + id] = subgroupBallot(x > 9u).x + 256u * uint(subgroupAny(x == 0u)) + 512u * uint(subgroupAll(x < 9u));
  if (id == 0u) o[1] = atomicCompSwap(o[2], 0u, 5u) + atomicCompSwap(o[2], 4u, 9u) + uint(i.length());
}
