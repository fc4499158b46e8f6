// pass: infer-depth-textures
// The function is inlined to show which texture it compares with. The other texture and sampler stay as they are.
// stage: fragment
#version 450
layout(binding = 0) uniform texture2D depths;
layout(binding = 1) uniform sampler comparing;
layout(binding = 2) uniform texture2D colors;
layout(binding = 3) uniform sampler plain;
layout(location = 0) in vec3 place;
layout(location = 0) out vec4 color;
float lit(texture2D map) { return texture(sampler2DShadow(map, comparing), place); }
void main() { color = texture(sampler2D(colors, plain), place.xy) * lit(depths); }
