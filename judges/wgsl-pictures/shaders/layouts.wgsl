// Uniform buffers that std140 cannot lay out, buffers that are no structs, and names that GLSL reserves or shares.
struct Inner { @size(24) gain: f32, turn: mat2x2f }
struct Tight { first: f32, turn: mat2x2f, wide: mat4x2f, @align(32) inner: array<Inner, 2>, last: vec3i }
struct Padded { @size(20) gain: f32, tint: vec3f, count: u32 }

@group(0) @binding(0) var<uniform> texture: Tight;
@group(0) @binding(1) var<uniform> input: Padded;
@group(2) @binding(1) var<uniform> output: Padded;
@group(1) @binding(7) var<uniform> gl_Position: mat3x2f;
@group(1) @binding(8) var<uniform> color: array<vec4f, 3>;

override gain: f32;
override twice = 2 * gain;

@vertex fn place(@location(0) color: vec3f) -> @builtin(position) vec4f {
  return vec4(3 * texture.turn * color.xy + 0.1 * gl_Position * color, input.gain / 8, 1);
}

@fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let inner = texture.inner[u32(at.x) % 2];
  let copy = output;
  let turned = inner.turn * texture.wide[u32(at.y) % 4] * inner.gain;
  return vec4(turned, texture.first + f32(texture.last.z), twice) + color[u32(at.y) % 3] + vec4(copy.tint - input.tint, f32(copy.count));
}
