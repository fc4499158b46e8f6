#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Each store goes through another name for the same memory, so no load may be forwarded, and no store dropped.
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Real { float value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint values[]; };
layout(buffer_reference) buffer Quad { uvec4 values; };
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 1) buffer Output { uint results[]; };
layout(binding = 2) buffer Addresses { uint64_t source; uint64_t base; uint64_t self; Word saved; };

uint twice(Word a, Word b) {
  a.value = 1;
  b.value = 2;
  return a.value;
}

uint apart(restrict Word a, restrict Word b) {
  a.value += 3;
  b.value += 5;
  return a.value;
}

void main() {
  // The shader cannot know that this is 0.
  uint zero = inputs[0] >> 31;
  Word a = Word(base), b = Word(base + zero);
  results[16] = twice(a, b);
  a.value = 7;
  results[zero] = 8;
  results[17] = a.value;
  results[1] = 9;
  Words(base).values[1 + zero] = 10;
  results[18] = results[1];
  a[2].value = 11;
  results[19] = b[2].value;
  a[2].value = 12;
  a[3].value = 0;
  Real(b + 3).value = 1.5;
  results[20] = a[3].value;
  Quad quad = Quad(base + 16);
  quad.values = uvec4(1, 2, 3, 4);
  b[5].value = 20;
  quad.values.zw = quad.values.yx;
  results[21] = b[6].value + b[7].value;
  // The promise of a restrict parameter ends with its call.
  results[22] = apart(a + 8, b + 9);
  results[23] = apart(b + 9, a + 8) + a[8].value;
  // A reference may be overwritten through another.
  saved = a + 10;
  Words(self + 24).values[zero] += 4;
  saved.value = 30;
  a[12].value = 1;
  atomicAdd(b[12].value, 4);
  results[24] = a[12].value;
  for (uint i = 0; i < inputs[1] % 4 + 2; i++) {
    results[25] += a[13].value;
    b[13].value += 3;
  }
}
