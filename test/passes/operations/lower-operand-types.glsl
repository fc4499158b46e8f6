// pass: lower-operand-types
// A sum of matrices becomes a sum for each column, and the bits of a 64-bit integer are counted by halves.
// stage: compute
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { mat2 a, b; uint64_t bits; };
layout(binding = 1) buffer Out { mat2 sum; int count; };
void main() {
  sum = a + b;
  count = int(bitCount(bits * 0x100000001ul));
}
