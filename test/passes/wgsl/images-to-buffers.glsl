// pass: images-to-buffers
// tidy: simplify
// tidy: eliminate-dead-code
// An image under atomics gets a header with its size. A texel buffer of words needs none, and other images stay.
// stage: compute
#version 450
layout(local_size_x = 8) in;
layout(binding = 0, r32ui) uniform uimage2DArray counts;
layout(binding = 1, rgba32f) uniform imageBuffer weights;
layout(binding = 2, r32f) uniform writeonly image2D picture;
void main() {
  int i = int(gl_LocalInvocationIndex);
  uint old = imageAtomicAdd(counts, ivec3(i, i & 3, i % 3), uint(imageSize(counts).z));
  imageStore(weights, i, imageLoad(weights, i).wzyx + float(imageSize(weights)));
  imageStore(picture, ivec2(i, 0), vec4(old));
}
