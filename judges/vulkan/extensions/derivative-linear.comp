#version 450
#extension GL_KHR_compute_shader_derivatives : require
layout(local_size_x = 8, derivative_group_linearKHR) in;
layout(binding = 0) readonly buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  float x = float(given[i] & 1023u);
  // Only some invocations use these, but all must compute them.
  float across = dFdxFine(x * x);
  float down = dFdyFine(x + 1.0);
  if (i % 3u == 0u) results[i] = floatBitsToUint(across + down);
  results[8 + i] = floatBitsToUint(fwidthCoarse(x));
}
