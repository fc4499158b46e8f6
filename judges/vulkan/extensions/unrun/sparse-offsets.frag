#version 450
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform isampler2D colors;
layout(binding = 1) uniform sampler2DShadow depths;
layout(location = 0) in vec2 uv;
layout(location = 0) out ivec4 gathered;
layout(location = 1) out vec4 lit;

void main() {
  const ivec2 offsets[4] = ivec2[](ivec2(0), ivec2(2, 0), ivec2(0, 3), ivec2(-1));
  if (!sparseTexelsResidentARB(sparseTextureGatherOffsetsARB(colors, uv, offsets, gathered, 1)))
    sparseTextureGatherOffsetsARB(depths, uv, 0.5, offsets, lit);
}
