// Narrow numbers that are only loaded, stored and converted.
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) readonly buffer In { u8vec4 bytes; int16_t shorts[2]; int8_t small[4]; };
layout(binding = 1) buffer Out { f16vec2 halves; float16_t one; int16_t sum; uint8_t low[4]; };

void main() {
  halves = f16vec2(vec2(uvec4(bytes).xz));
  one = float16_t(1.5);
  sum = int16_t(int(shorts[1]) - int(small[0]));
  low[0] = uint8_t(uint(bytes.x) + 200u);
  low[1] = uint8_t(7u);
}
