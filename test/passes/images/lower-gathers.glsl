// pass: lower-gathers
// A gather becomes a lookup at the centre of each of the four texels.
// stage: fragment
#version 450
uniform sampler2D map;
in vec2 uv;
out vec4 color;
void main() { color = textureGatherOffset(map, uv, ivec2(1, -1), 1); }
