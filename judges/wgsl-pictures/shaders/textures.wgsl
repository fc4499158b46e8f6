// The shapes and queries of textures that WebGL lacks, and colours that are integers.
@group(0) @binding(0) var ramp: texture_1d<f32>;
@group(0) @binding(1) var map: texture_2d<f32>;
@group(0) @binding(2) var sky: texture_cube<f32>;
@group(0) @binding(3) var video: texture_external;
@group(0) @binding(4) var labels: texture_2d_array<u32>;
@group(1) @binding(0) var first: sampler;
@group(1) @binding(1) var second: sampler;

struct Colors {
  @location(0) sampled: vec4f,
  @location(1) gathered: vec4f,
  @location(2) video: vec4f,
  @location(3) counts: vec4u,
}

fn look(any: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f { return textureSample(any, how, 3 * uv); }

@fragment fn show(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> Colors {
  let pixel = vec2u(at.xy);
  // The directions cross the edge between two faces, but keep away from the corners.
  let direction = vec3(0.7 + 0.61 * uv.x, uv.y - 0.47, -1);
  let label = textureLoad(labels, pixel, 5, 0).x;
  return Colors(
    look(map, first, uv) - look(map, second, uv.yx) + textureSample(ramp, first, uv.y) + textureLoad(ramp, pixel.x, 0),
    textureGather(1, map, first, 1.31 * uv, vec2(2, -1)) + textureGather(2, sky, first, direction),
    textureSampleBaseClampToEdge(video, first, 1.5 * uv - 0.25) + textureLoad(video, pixel.yx),
    vec4(
      textureNumLevels(map) + textureNumLevels(labels) * 10,
      textureDimensions(ramp) + textureDimensions(video).y + textureNumLayers(labels),
      countOneBits(label) + firstLeadingBit(label) + extractBits(reverseBits(label), 27, 4),
      pack4x8unorm(vec4f(pixel.xyxy) / 255) >> 24));
}
