#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
// Copies structs between references with different layouts, and keeps references in every kind of variable.
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
struct Item { vec3 position; bool isLit; mat2x3 frame; uint16_t tags[2]; };
struct Handle { uint bias; Word words[2]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Packed { uint8_t bytes[4]; Item items[]; };
layout(buffer_reference, std140, row_major) buffer Padded { float first; Item item; layout(offset = 112) double last; };
layout(buffer_reference, std430) buffer Table { Handle handles[2]; };
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 2) buffer Addresses { Word source; Word results; Word scratch; };

shared Handle passed;
Handle kept = Handle(5, Word[](Word(0ul), Word(uvec2(0, 1))));

void pick(Handle from, uint i, out Word word) { word = from.words[i & 1]; }

void main() {
  Packed tight = Packed(results);
  Padded padded = Padded(results + 32);
  float x = float(inputs[0] % 100);
  tight.items[1] = Item(vec3(x, 2, 3), x > 1, mat2x3(1, 2, 3, 4, 5, x), uint16_t[](uint16_t(inputs[1]), 7us));
  padded.item = tight.items[1];
  padded.item.frame[1].yz = padded.item.frame[0].xy;
  padded.item.frame[inputs[2] & 1][inputs[3] % 3] = -1;
  padded.last = x;
  tight.items[0] = padded.item;
  tight.bytes[inputs[4] & 3] = uint8_t(inputs[5]);

  Table table = Table(scratch + 8);
  table.handles[inputs[6] & 1] = Handle(kept.bias, Word[](source + 7, source + 8));
  passed = table.handles[inputs[6] & 1];
  barrier();
  Word word;
  pick(passed, inputs[9], word);
  results[24].value = word.value + passed.bias;
  results[25].value = uvec2(kept.words[inputs[10] & 1]).y + 2 * uvec2(kept.words[~inputs[10] & 1]).y;
}
