#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(local_size_x = 8, local_size_y = 2) in;
struct Item { uint64_t key; f16vec2 pair; int16_t small; mat2 turn; };
layout(binding = 0) readonly buffer Items { Item items[]; };
layout(binding = 1) coherent buffer Sums { double mean; int highest; uint bins[4]; };
shared uint tile[gl_WorkGroupSize.x * 2u];
void main() {
  uint at = gl_LocalInvocationIndex, carry;
  Item item = items[gl_GlobalInvocationID.x];
  tile[at] = uaddCarry(uint(item.key >> 33ul), uint(item.small / 3s), carry);
  [[unroll]] for (uint step = 8u; step > 0u; step >>= 1) {
    barrier();
    if (at < step) tile[at] += tile[at + step] + carry;
  }
  if (at != 0u) return;
  atomicMax(highest, findMSB(subgroupAdd(tile[0])));
  atomicCompSwap(bins[at & 3u], 0u, uint8_t(determinant(item.turn)));
  mean = double(length(item.pair * 0.5hf)) * 1.5lf;
}
