/**
 * The programs that `warmUp` compiles. They are lit, textured meshes, written to use the constructs and the built-in
 * functions that most shaders use, since each of those runs code of its own in the compiler.
 */

const VERTEX = `#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normalAndBone;
layout(binding = 0) uniform Camera { mat4 projection, bones[8]; } camera;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;
void main() {
  mat4 model = camera.bones[int(normalAndBone.w)];
  normal = transpose(mat3(model)) * normalAndBone.xyz;
  uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex % 2);
  gl_Position = camera.projection * model * vec4(position, 1);
  gl_Position.y = -gl_Position.y;
}`;

const FRAGMENT = `#version 450
#define SATURATE(x) clamp(x, 0.0, 1.0)
#if defined(SATURATE) && __VERSION__ > 100
const float PI = 3.14159;
#endif
struct Light { vec3 direction; float power; };
layout(binding = 1) uniform Scene { Light lights[4]; int count; };
layout(binding = 2) uniform sampler2D map;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
float shine(Light light, vec3 n, inout float most) {
  float facing = dot(reflect(-light.direction, n), n);
  if (facing <= 0.0) return 0.0;
  most = max(most, sqrt(facing));
  return pow(SATURATE(facing), light.power) / (2.0 * PI);
}
void main() {
  vec4 texel = texture(map, uv + 0.5 / vec2(textureSize(map, 0)));
  if (texel.a < 0.1 || count == 0) discard;
  float sum = 0.0, most = 0.0;
  for (int i = 0; i < count; i++) sum += shine(lights[i], normalize(normal), most);
  for (int i = 1; i <= 2; ++i) texel.rgb *= fract(sin(uv.x * float(i)) - abs(uv.y));
  float edge = most > 0.5 ? smoothstep(0.0, 1.0, length(uv)) : min(sum, 1.0);
  color = vec4(mix(texel.rgb, vec3(sum), edge), 1.0);
}`;

export const TYPICAL_GLSL = { vertex: VERTEX, fragment: FRAGMENT };

export const TYPICAL_WGSL = `
const PI = 3.14159;
struct Light { direction: vec3f, power: f32 }
struct Scene { projection: mat4x4f, lights: array<Light, 4>, count: u32 }
struct Varyings { @builtin(position) position: vec4f, @location(0) normal: vec3f, @location(1) uv: vec2<f32> }
@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var map: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;
@vertex fn place(@location(0) position: vec3f, @builtin(vertex_index) index: u32) -> Varyings {
  var out: Varyings;
  out.position = scene.projection * vec4f(position, 1);
  out.normal = normalize(position);
  out.uv = vec2f(f32((index << 1u) & 2u), f32(index % 2u));
  return out;
}
fn shine(light: Light, n: vec3f) -> f32 {
  let facing = dot(-light.direction, n);
  if facing <= 0.0 { return 0.0; }
  return pow(clamp(facing, 0.0, 1.0), light.power) / (2 * PI);
}
@fragment fn shade(in: Varyings) -> @location(0) vec4f {
  let texel = textureSample(map, linear, in.uv + 0.5);
  if texel.a < 0.1 || scene.count == 0 { discard; }
  var sum = 0.0;
  for (var i = 0u; i < scene.count; i++) { sum += shine(scene.lights[i], in.normal); }
  let edge = select(max(sum, 0.1), fract(sin(length(in.uv))), sum > 0.5);
  return vec4f(mix(texel.rgb, vec3(sum), edge), 1.0);
}`;
