// pass: assign-locations
// Attributes are numbered as declared, and varyings by name, around the location that the source gives.
// stage: vertex
#version 450
in vec2 second;
in vec2 first;
out vec2 z;
out mat2 a;
layout(location = 1) out vec2 fixedByVertex;
void main() {
  z = first;
  a = mat2(first, second);
  fixedByVertex = second;
}
// stage: fragment
#version 450
in vec2 fixedByVertex;
in mat2 a;
in vec2 z;
out vec4 color;
void main() { color = vec4(a * z, fixedByVertex); }
