// pass: lower-numbers profiles['glsl-es']
// A 16-bit float is held in a single, and each result is rounded to 16 bits.
// stage: compute
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { float x, y; };
layout(binding = 1) buffer Out { float product; };
void main() { product = float(float16_t(x) * float16_t(y)); }
