// pass: lower-buffers-to-offsets { scalarize: true }
// Each component is moved by itself.
// stage: compute
#version 450
layout(binding = 0, std430) buffer Data { float scale; vec2 from; vec2 to; };
void main() { to = from * scale; }
