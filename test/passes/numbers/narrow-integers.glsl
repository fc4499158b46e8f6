// pass: lower-numbers profiles.wgsl
// numbers: wide
// Sums of 8-bit integers are done in 32 bits, and wrap or extend their sign as before.
// stage: compute
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { uint i[4]; };
layout(binding = 1) buffer Out { uint o[4]; };
void main() {
  o[0] = uint(uint8_t(i[0]) + uint8_t(i[1]));
  o[1] = uint(int(int8_t(i[2]) - int8_t(i[3])));
}
