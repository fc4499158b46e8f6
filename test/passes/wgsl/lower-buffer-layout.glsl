// pass: lower-buffer-layout
// A bool becomes a word, the columns of a matrix are padded, and a counter becomes an atomic.
// stage: compute
#version 450
layout(local_size_x = 2) in;
layout(binding = 0, std140) uniform Blur { mat2 turn; bool on; };
layout(binding = 1, std430) buffer Results { uint count; vec2 turned; };
void main() {
  if (on) turned = turn * vec2(1, 2);
  atomicAdd(count, 1u);
}
