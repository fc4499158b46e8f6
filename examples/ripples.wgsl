// A WebGPU module: one triangle covers the canvas, and ripples spread over it.

struct Params {
  resolution: vec2f,
  time: f32,
  height: f32,       // 0..1 = 0.5 Height
  waterColor: vec3f, // = 0.05, 0.45, 0.55 Water
}

@group(0) @binding(0) var<uniform> params: Params;

override drops: u32 = 5;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  let corner = vec2f(f32(index & 1), f32(index >> 1));
  return vec4f(4 * corner - 1, 0, 1);
}

// The slope of the rings around one drop, which fade with distance.
fn slope(offset: vec2f, age: f32) -> vec2f {
  let away = length(offset) + 0.001;
  return offset / away * cos(42 * away - 4 * age) * exp(-3.5 * away);
}

@fragment
fn shade(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let at = (pixel.xy - 0.5 * params.resolution) / params.resolution.y;
  var tilt = vec2f();
  for (var i = 0u; i < drops; i++) {
    let drop = vec2f(0.7 * sin(2.4 * f32(i)), 0.35 * cos(3.9 * f32(i)));
    tilt += slope(at - drop, params.time + f32(i));
  }
  let normal = normalize(vec3f(params.height * tilt, 1));
  let light = max(dot(normal, normalize(vec3f(-0.4, -0.6, 0.7))), 0);
  return vec4f(params.waterColor * (0.3 + light) + 0.6 * pow(light, 30), 1);
}
