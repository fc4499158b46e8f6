// pass: lower-images
// A texture becomes a description in a buffer, and a fetch reads its texel from a pool of words.
// stage: fragment
#version 450
layout(binding = 0) uniform sampler2D map;
layout(location = 0) out vec4 color;
void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy) & 1, 0); }
