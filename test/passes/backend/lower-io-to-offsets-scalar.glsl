// pass: lower-io-to-offsets { scalarize: true }
// Each component is moved by itself.
// stage: vertex
#version 450
layout(location = 3) in vec2 place;
layout(location = 1, component = 1) out vec2 uv;
void main() { uv = place.yx; }
