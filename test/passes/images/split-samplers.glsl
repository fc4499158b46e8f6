// pass: split-samplers
// A function that takes a combined image takes two parameters. A size needs only the texture.
// stage: fragment
#version 450
uniform sampler2D day, night;
in vec2 uv;
out vec4 color;
vec4 look(sampler2D map) { return texture(map, uv); }
void main() { color = look(day) - 2.0 * look(night) + float(textureSize(day, 0).x); }
