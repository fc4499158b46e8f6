#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_KHR_compute_shader_derivatives : require
layout(local_size_x = 4, derivative_group_linearKHR) in;
layout(binding = 0, r64ui) uniform u64image2DArray visibility;
layout(binding = 1, r64i) uniform i64imageBuffer sums;
layout(binding = 2, rgba8) uniform image2DMS pages;
layout(binding = 3) uniform sampler2D colors;

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  uint64_t old = imageAtomicMax(visibility, at, imageLoad(visibility, at + 1).x);
  imageAtomicCompSwap(sums, imageSize(sums) - 1, int64_t(old), 3l);
  imageStore(sums, at.x, i64vec4(old));
  vec4 texel;
  if (sparseTexelsResidentARB(sparseImageLoadARB(pages, at.xy, 1, texel)))
    imageStore(pages, at.xy, 0, texel);
  imageStore(pages, at.xy, 2, texture(colors, vec2(at.xy), 1.0) + textureQueryLod(colors, vec2(at.xy)).x);
}
