#version 450
#extension GL_ARB_gpu_shader_int64 : require
// White noise from SplitMix64, bit for bit the same on every target. WebGL 2 has no 64-bit integers of its own.

uniform uint64_t seed;
layout(location = 0) out vec4 color;

uint64_t splitMix64(uint64_t x) {
  x += 0x9e3779b97f4a7c15ul;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebul;
  return x ^ (x >> 31);
}

void main() {
  uint64_t hash = splitMix64(seed + packUint2x32(uvec2(gl_FragCoord.xy)));
  color = unpackUnorm4x8(uint(hash >> 32));
}
