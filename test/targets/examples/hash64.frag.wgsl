struct Uniforms {
  seed: vec2u,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

fn add64(x: vec2u, y: vec2u) -> vec2u {
  let t = x + y;
  return vec2u(t.x, t.y + u32(x.x + y.x < x.x));
}

fn mul_high(x: u32, y: u32) -> u32 {
  let t = x & 65535u;
  let t_1 = x >> 16u;
  let t_2 = y & 65535u;
  let t_3 = y >> 16u;
  let t_4 = t_1 * t_2 + ((t * t_2) >> 16u);
  return t_1 * t_3 + (t_4 >> 16u) + ((t * t_3 + (t_4 & 65535u)) >> 16u);
}

fn multiply64(x: vec2u, y: vec2u) -> vec2u {
  let t = x * y.yx;
  return vec2u(x.x * y.x, mul_high(x.x, y.x) + t.x + t.y);
}

@fragment
fn main(@builtin(position) fragCoord: vec4f) -> @location(0) vec4f {
  var x = add64(uniforms.seed, vec2u(fragCoord.xy));
  x = add64(x, vec2u(2135587861u, 2654435769u));
  x = multiply64(x ^ vec2u((x.x >> 30u) | (x.y << 2u), x.y >> 30u), vec2u(484763065u, 3210233709u));
  x = multiply64(x ^ vec2u((x.x >> 27u) | (x.y << 5u), x.y >> 27u), vec2u(321982955u, 2496678331u));
  return unpack4x8unorm(x.y ^ (x.y >> 31u));
}
