// A discarded fragment goes on to serve its neighbours' derivatives, whether they are taken before or after.
fn clip(at: vec4f) {
  if (u32(at.x) + 2 * u32(at.y)) % 3 == 0 { discard; }
}

@fragment fn before(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
  let slope = fwidth(uv * uv);
  clip(at);
  return vec4(16 * slope, uv);
}

struct Output { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }

@fragment fn after(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> Output {
  clip(at);
  return Output(vec4(16 * fwidth(uv * uv), uv), 1 - at.z * uv.y);
}
