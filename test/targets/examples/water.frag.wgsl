struct Uniforms {
  time: f32,
  deepColor: vec3f,
}

@group(0) @binding(1) var riverbed: texture_2d<f32>;
@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(101) var riverbed_sampler: sampler;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  var slope = vec2f(0.0);
  var height = 0.0;
  for (var i = 1; i <= 4; i++) {
    let t = f32(i) * 2.4;
    let direction = vec2f(cos(t), sin(t)) * f32(i);
    let phase = dot(uv, direction) * 6.0 + uniforms.time;
    height += sin(phase) / f32(i);
    slope += cos(phase) * direction;
  }
  let bed = textureSample(riverbed, riverbed_sampler, uv + 0.005 * slope).xyz;
  return vec4f(mix(bed, uniforms.deepColor, saturate(0.5 + 0.2 * height)), 1.0);
}
