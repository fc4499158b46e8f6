// Read-only storage buffers, which WebGL reads from textures of several rows.
struct Corner { at: vec2f, weight: f32 }
struct Light { color: vec3f, kind: u32, turn: mat2x2f, steps: array<i32, 3> }
struct Lights { ambient: f32, all: array<Light> }

@group(0) @binding(0) var<storage> corners: array<Corner>;
@group(0) @binding(1) var<storage> lights: Lights;
@group(1) @binding(0) var<storage> shades: array<vec4f>;

@vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  let corner = corners[arrayLength(&corners) - 1 - index];
  return vec4(4 * corner.at - 2, corner.weight / 8, 1);
}

fn lightAt(all: ptr<storage, array<Light>>, index: u32) -> Light { return all[index % arrayLength(all)]; }

@fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let index = u32(at.y) * 79 + u32(at.x);
  let light = lightAt(&lights.all, 3 * index);
  let sum = lights.ambient + light.turn[1].x + f32(light.kind) + f32(lights.all[index].steps[index % 3]);
  return vec4(light.color, sum) + shades[index];
}
