// Everything that a fragment can tell of its place and its triangle, with varyings of each kind of interpolation.
struct Varyings {
  @builtin(position) @invariant position: vec4f,
  @location(0) perspective: vec2f,
  @location(3) @interpolate(linear) linear: vec2f,
  @location(4) @interpolate(flat) indices: vec2u,
}

@vertex fn place(@location(2) at: vec4f, @builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
  // Some depths lie outside 0 to w, where WebGPU clips them and WebGL would not.
  return Varyings(vec4(1.5 * at.xy + 0.2 * f32(instance), 1.5 * at.z - 0.4, at.w), at.xy, at.xy, vec2(vertex, instance));
}

struct Colors {
  @location(0) window: vec4f,
  @location(1) slopes: vec4f,
  @location(3) varyings: vec4f,
  @location(2) facts: vec4f,
}

@fragment fn show(in: Varyings, @builtin(front_facing) front: bool) -> Colors {
  let slopes = 32 * vec4(dpdx(in.linear), dpdy(in.linear));
  return Colors(in.position, slopes, vec4(in.perspective, in.linear), vec4(vec2f(in.indices), f32(front), 1));
}
