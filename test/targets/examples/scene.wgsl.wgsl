@id(3) override exposure: f32 = 1.5;
override side: u32;
override area: u32 = side * side;

struct Camera {
  @size(80) view: mat4x4f,
  @align(32) gain: f32,
}

struct Varyings {
  @invariant @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(flat, either) layer: u32,
}

struct Counts {
  total: atomic<u32>,
  bins: array<atomic<u32>>,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(0) var<storage, read_write> counts: Counts;
@group(0) @binding(1) var maps: texture_2d_array<f32>;
@group(0) @binding(2) var linear: sampler;
@group(1) @binding(0) var<storage, read> weights: array<vec3f>;
@group(1) @binding(1) var video: texture_external;
@group(1) @binding(2) var ramp: texture_storage_1d<rgba8unorm, write>;

fn tone(c: vec4f) -> vec4f {
  var mapped = c * exposure;
  for (var i = 0; i < i32(camera.gain); i++) {
    mapped /= 1.0 + mapped;
  }
  return mapped;
}

@vertex
fn place(
  @location(0) corner: vec4f,
  @builtin(instance_index) instance: u32,
) -> Varyings {
  var out: Varyings;
  out.position = camera.view * tone(corner);
  out.uv = corner.xy;
  out.layer = instance;
  return out;
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
  return tone(textureSample(maps, linear, in.uv, in.layer) + textureSampleBaseClampToEdge(video, linear, in.uv));
}

@compute @workgroup_size(side, side)
fn count(@builtin(global_invocation_id) id: vec3u) {
  atomicSub(&counts.bins[textureDimensions(maps).x % area], 1u);
  textureStore(ramp, id.x, textureLoad(maps, id.xy, id.z, 0));
}
