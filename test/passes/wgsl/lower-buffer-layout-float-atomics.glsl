// pass: lower-buffer-layout
// tidy: eliminate-dead-code
// A float under atomics is kept as its bits. What does arithmetic becomes a loop, and an exchange needs none.
// stage: compute
#version 450
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer Totals { float step, sum; vec2 range; };
void main() {
  float before = atomicAdd(sum, step);
  atomicMin(range.x, atomicExchange(range.y, before));
}
