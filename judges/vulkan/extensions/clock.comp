#version 450
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

void main() {
  uint64_t start = clockRealtimeEXT();
  uvec2 ticks = clock2x32ARB();
  for (uint i = 0u; i < 20000u; i++) atomicAdd(results[2], given[i & 7u]);
  results[0] = uint(clockRealtimeEXT() > start);
  results[1] = uint(clockARB() != packUint2x32(ticks));
}
