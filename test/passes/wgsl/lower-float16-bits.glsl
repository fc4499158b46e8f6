// pass: lower-float16-bits
// A bitcast between a word and two 16-bit floats becomes packing or unpacking.
// stage: compute
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { vec2 v; uint word; };
layout(binding = 1) buffer Out { vec2 unpacked; uint bits; };
void main() {
  bits = packFloat2x16(f16vec2(v));
  unpacked = vec2(unpackFloat2x16(word | 0x3c004000u));
}
