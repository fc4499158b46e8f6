// pass: inline-resource-arguments
// The function that takes an image is inlined, and the one that takes a whole local stays.
// stage: fragment
#version 450
uniform sampler2D map;
in vec2 uv;
out vec4 color;
vec4 look(sampler2D image) { return texture(image, uv); }
void halve(inout vec4 value) { value *= 0.5; }
void main() {
  vec4 texel = look(map);
  halve(texel);
  color = texel;
}
