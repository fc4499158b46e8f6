// pass: merge-end-components
// Attributes that share a location become one, and so do the elements of arrays. A varying keeps its component.
// stage: vertex
#version 450
layout(location = 0) in vec2 corners[2];
layout(location = 1, component = 3) in float depth;
layout(location = 0, component = 1) out float shade;
void main() {
  gl_Position = vec4(corners[0] + corners[1], depth, 1);
  shade = depth;
}
