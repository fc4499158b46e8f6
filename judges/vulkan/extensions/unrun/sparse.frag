#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2DShadow depths;
layout(binding = 2) uniform sampler2DArray layers;
layout(constant_id = 0) const int SHIFT = 1;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 sampled;
layout(location = 1) out vec4 gathered;
layout(location = 2) out vec4 fetched;

float shown(int code) { return sparseTexelsResidentARB(code) ? 1.0 : 0.5; }

void main() {
  vec4 a, b, c, d;
  float lit;
  float resident = shown(sparseTextureARB(colors, uv, a, 1.0));
  resident *= shown(sparseTextureLodOffsetARB(colors, uv, 1.0, ivec2(SHIFT, 2), b));
  resident *= shown(sparseTextureGradClampARB(layers, vec3(uv, 2), vec2(0.1, 0), vec2(0, 0.1), 1.0, c));
  resident *= shown(sparseTextureARB(depths, vec3(uv, 0.5), lit));
  sampled = resident * (a + b + c + lit);

  sparseTextureGatherARB(colors, uv, a, 2);
  sparseTextureGatherOffsetARB(colors, uv, ivec2(1, 2), b);
  sparseTextureGatherARB(depths, uv, 0.5, d);
  gathered = a + 2.0 * b + 4.0 * d;

  fetched.a = shown(sparseTexelFetchOffsetARB(colors, ivec2(uv * 4.0), 1, ivec2(1), a));
  fetched.rgb = a.rgb + textureOffset(colors, uv, ivec2(SHIFT)).rgb;
}
