// idle: lower-numbers profiles.spirv
// A target keeps the types that it has.
// stage: compute
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer In { uint i[4]; };
layout(binding = 1) buffer Out { uint o[4]; };
void main() { o[0] = uint(uint64_t(i[0]) * uint8_t(i[1])); }
