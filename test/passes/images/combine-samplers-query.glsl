// pass: combine-samplers
// A query of the bare texture goes through the pair that is sampled, and so takes no unit of its own.
// stage: fragment
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform texture2D day;
layout(binding = 1) uniform sampler soft;
layout(location = 0) out vec4 color;
void main() {
  vec2 size = vec2(textureSize(day, 0));
  color = texture(sampler2D(day, soft), gl_FragCoord.xy / size);
}
