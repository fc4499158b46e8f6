#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

// The three blocks are views of the same bytes, and nothing reads Floats by name.
shared Words { uint words[16]; };
shared Bytes { uint8_t bytes[32]; layout(offset = 48) uint16_t halves[8]; };
layout(std140) shared Floats { float padded[4]; } floats;

void main() {
  uint i = gl_LocalInvocationID.x;
  words[4 * i] = 1u;
  floats.padded[i] = float(given[i] & 255u);
  results[i] = words[4 * i];
  barrier();
  words[i] = given[i];
  uint before = words[i];
  bytes[4 * i + 1] = uint8_t(7);
  results[4 + i] = before ^ words[i];
  words[i] = 9u;
  results[8 + i] = bytes[4 * i];
  words[i] = 10u;
  barrier();
  results[12 + i] = halves[1] + words[3 - i];
}
