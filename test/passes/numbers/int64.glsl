// pass: lower-numbers profiles.wgsl
// numbers: wide
// A 64-bit integer becomes two words, in a buffer too, and a sum carries from one into the other.
// stage: compute
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { uint64_t a, b; };
layout(binding = 1) buffer Out { uint64_t sum; };
void main() { sum = a + b; }
