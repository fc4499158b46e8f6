// pass: storage-to-textures
// tidy: simplify
// tidy: eliminate-dead-code
// A vector within one texel takes one fetch, other values are read word by word, and the length comes from a uniform.
// stage: fragment
#version 450
struct Light { vec3 color; int kind; };
layout(binding = 0) readonly buffer Lights { uint count; Light lights[]; };
layout(binding = 1) readonly buffer Points { vec2 at[]; } points;
layout(binding = 2, rgba8) uniform readonly image2D picture;
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;
layout(location = 1) out ivec2 counts;
void main() {
  Light light = lights[index & 15];
  color = vec4(light.color, points.at[index & 15].y) + imageLoad(picture, ivec2(1, 2));
  counts = ivec2(light.kind + int(count), lights.length());
}
