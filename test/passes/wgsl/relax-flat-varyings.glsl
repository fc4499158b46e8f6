// pass: relax-flat-varyings
// stage: fragment
#version 450
flat in int id;
in float shade;
out vec4 color;
void main() { color = vec4(id, shade, 0, 1); }
