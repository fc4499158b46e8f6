// Conversions between all widths, and bit operations on the widths that Vulkan has none for.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) readonly buffer In { uint i[]; };
layout(binding = 1) buffer Out { int o[]; };

void main() {
  int n = 0;
  for (int k = 0; k < 3; k++) {
    uint x = ~(i[k] * 0x9e3779b1u) << (k * 7);
    o[n++] = int(int8_t(x)) + int(uint8_t(x)) + int(int16_t(uint8_t(x))) + int(uint16_t(int8_t(x)));
    o[n++] = int(int64_t(int16_t(x)) >> 20) ^ int(uint64_t(int8_t(x)) >> 40) ^ int(int64_t(x) >> 16);
    o[n++] = int(int8_t(x) / int8_t(3)) + int(uint16_t(x) % uint16_t(77)) + int(float16_t(x & 0xffu) * 2.0hf);
    int64_t wide = k == 2 ? -1l : int64_t(x) << (k * 32);
    o[n++] = int(bitCount(wide)) + 100 * int(bitCount(int16_t(x)));
    o[n++] = int(findLSB(wide)) + 100 * int(findLSB(int16_t(x)));
    o[n++] = int(findMSB(wide)) + 100 * int(findMSB(uint64_t(wide))) + 10000 * int(findMSB(int8_t(x)));
  }
}
