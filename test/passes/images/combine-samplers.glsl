// pass: combine-samplers
// One texture with two samplers makes two uniforms, and the function that takes a sampler is inlined.
// stage: fragment
#version 450
layout(binding = 0) uniform texture2D day;
layout(binding = 1) uniform sampler soft;
layout(binding = 2) uniform sampler hard;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec4 look(sampler how) { return texture(sampler2D(day, how), uv); }
void main() { color = look(soft) - 2.0 * look(hard); }
