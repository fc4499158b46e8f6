// Every shape of image, with every kind of lookup.
#version 460
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler1DArrayShadow lines;
layout(binding = 2) uniform isampler2DArray layers;
layout(binding = 3) uniform usampler3D volume;
layout(binding = 4) uniform samplerCubeArrayShadow cubes;
layout(binding = 5) uniform sampler2DRectShadow rectangles[2];
layout(binding = 7) uniform sampler2DMSArray samples;
layout(binding = 8) uniform samplerBuffer row;
layout(binding = 9) uniform texture2D plain;
layout(binding = 10) uniform samplerShadow comparing;
layout(binding = 11) uniform sampler filtering;
layout(binding = 12, input_attachment_index = 1) uniform subpassInputMS behind;
layout(binding = 13, r32ui) uniform coherent uimageCubeArray faces;
layout(binding = 14, rg16_snorm) uniform readonly image2DMSArray resolved;
layout(binding = 15) uniform image1D unformatted;
layout(binding = 16, r32f) uniform imageBuffer sums;
layout(binding = 17, r32i) uniform iimage2DMS counts[3];
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 n;
layout(location = 0) out vec4 color;

vec4 twice(texture2D image, sampler how, vec2 at) {
  if (at.x > 1.0) return texture(sampler2D(image, how), at, 1.0);
  return textureGradOffset(sampler2D(image, how), at, p.xy, p.zw, ivec2(1, -1));
}

void main() {
  color = textureProjLod(line, p, 1.0) + textureProjOffset(line, p.xy, 2) + texelFetchOffset(line, n.x, n.y, 3);
  color.x += textureGrad(lines, p.xyz, p.w, p.x) + float(textureSize(lines, n.x).y) + textureQueryLod(lines, p.x).y;
  color += vec4(textureGatherOffset(layers, p.xyz, n.xy, 2) + texelFetch(layers, n.xyz, 0) + textureQueryLevels(layers));
  color += vec4(textureGatherOffsets(layers, p.zyx, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))));
  color += vec4(textureProjGrad(volume, p, p.xyz, p.wzy)) + vec4(textureSize(volume, 0), textureSize(cubes, 0).z);
  color += texture(cubes, p, 0.5) + textureGather(cubes, p, p.x) + textureProj(rectangles[n.x], p);
  color += texelFetch(samples, n.xyz, n.w) + float(textureSamples(samples) + textureSize(samples).z);
  color += texelFetch(row, textureSize(row) - 1) + texelFetch(plain, n.xy, 0) + subpassLoad(behind, gl_SampleID);
  color += twice(plain, filtering, p.xy) + twice(plain, filtering, p.zw) + texture(sampler2DShadow(plain, comparing), p.xyz);
  color.y += float(imageAtomicCompSwap(faces, n.xyz, 1u, 2u)) + float(imageSize(faces).z + imageSamples(resolved));
  color += imageLoad(resolved, n.xyz, 1) + imageLoad(unformatted, n.x) + float(imageAtomicMin(counts[n.y], n.xy, 2, 5));
  imageStore(unformatted, imageSize(unformatted) - 1, color);
  imageStore(faces, n.zyx, uvec4(n));
  imageAtomicAdd(sums, n.x, p.x);
}
