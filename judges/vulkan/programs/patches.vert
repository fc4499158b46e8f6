// The first of five stages, which pass blocks and per-patch values on.
#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 0) out Corner { vec4 color; vec2 uv; } corner;

void main() {
  corner.color = color;
  corner.uv = position.xy;
  gl_Position = vec4(position, 1.0);
}
