#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = given[i], y = given[i + 8];
  results[i] = dotPacked4x8AccSatEXT(x, y, 0xffff8000u);
  results[8 + i] = uint(dotPacked4x8AccSatEXT(int(x), int(y), -2147480000));
  results[16 + i] = uint(dotPacked4x8AccSatEXT(int(x), y, 2147480000));
  results[24 + i] = uint(dotAccSatEXT(unpack8(int(x)), unpack8(int(y)), int(i)));
  results[32 + i] = uint(dotPacked4x8EXT(int(x), int(y))) + dotPacked4x8EXT(x, y);
  results[40 + i] = uint(dotPacked4x8EXT(x, int(y)));
}
