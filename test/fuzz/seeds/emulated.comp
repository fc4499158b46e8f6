#version 450
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : enable
#extension GL_KHR_memory_scope_semantics : enable
layout(local_size_x = 4) in;
struct Cell { float mass; vec2 speed; };
layout(binding = 0) buffer Grid { float total; uint count; Cell cells[]; };
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(binding = 2, r32f) uniform image2DArray heat;
layout(binding = 3, rg32f) uniform image2D flow;
layout(binding = 4) uniform samplerBuffer palette;
layout(binding = 5, rgba32f) uniform imageBuffer colors;
shared float partial[2];
vec4 shade(samplerBuffer table, int at) { return texelFetch(table, at % textureSize(table)); }
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  float before = atomicAdd(partial[at.x & 1], cells[at.y].mass);
  barrier();
  atomicMax(cells[at.x].mass, partial[0]);
  total = atomicExchange(total, before) + atomicLoad(partial[1], gl_ScopeWorkgroup, 0, 0);
  count += imageAtomicAdd(counts, at, 1u) + imageAtomicCompSwap(counts, imageSize(counts) - 1, 0u, 2u);
  imageAtomicAdd(heat, ivec3(at, 1), imageLoad(flow, at).y);
  imageStore(flow, at, imageLoad(heat, ivec3(at, 0)));
  imageStore(colors, at.x, shade(palette, imageSize(colors)) + imageLoad(colors, 2));
}
