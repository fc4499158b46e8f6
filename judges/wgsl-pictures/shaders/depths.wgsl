// One depth texture that is compared with, sampled, gathered from and loaded from, and the other shapes of them.
@group(0) @binding(0) var depths: texture_depth_2d;
@group(0) @binding(1) var layers: texture_depth_2d_array;
@group(0) @binding(2) var cube: texture_depth_cube;
@group(1) @binding(0) var compare: sampler_comparison;
@group(1) @binding(1) var plain: sampler;

struct Colors { @location(0) flat: vec4f, @location(1) gathered: vec4f, @location(2) others: vec4f }

@fragment fn show(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> Colors {
  let direction = vec3(uv - 0.5, 0.8);
  return Colors(
    vec4(
      textureSampleCompare(depths, compare, uv, 0.5),
      textureSample(depths, plain, uv),
      textureSampleLevel(depths, plain, uv, 1),
      textureLoad(depths, vec2i(at.xy) / 2, 1)),
    textureGather(depths, plain, uv) + textureGatherCompare(layers, compare, uv, 2, 0.4),
    vec4(
      textureSampleCompareLevel(layers, compare, uv, 3, 0.6, vec2(1, -2)),
      textureLoad(layers, vec2u(at.xy), 4, 0),
      textureSampleCompareLevel(cube, compare, direction, 0.5),
      textureSample(cube, plain, direction)));
}
