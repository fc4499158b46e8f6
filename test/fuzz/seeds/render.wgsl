/* A lit mesh, /* with a nested comment. */ */
struct Light { direction: vec3f, color: vec4<f32> }
struct Scene { camera: mat4x4f, lights: array<Light, 2>, count: i32 }

struct Varyings {
  @builtin(position) @invariant clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(perspective, centroid) normal: vec3f,
  @location(2) @interpolate(flat, either) layer: u32,
}

struct Targets {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var albedo: texture_2d<f32>;
@group(0) @binding(2) var layers: texture_2d_array<f32>;
@group(0) @binding(3) var shadows: texture_depth_2d;
@group(1) @binding(0) var filtering: sampler;
@group(1) @binding(1) var comparing: sampler_comparison;

override cutoff = 0.5;
override shaded: bool = true;
const CORNERS = array<vec2f, 3>(vec2(-1, -1), vec2(3, -1), vec2(-1, 3));
var<private> ambient = vec3(0.1, 0.2, 0x1p-2);

@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) point: vec3f, @location(1) layer: u32) -> Varyings {
  var out: Varyings;
  out.clip = scene.camera * vec4(point, 1);
  out.uv = CORNERS[index] * 0.5 + 0.5;
  out.normal = transpose(mat3x3(point, point.yzx, vec3f(1))) * point;
  out.layer = layer & 3;
  return out;
}

@must_use
fn lookUp(image: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f {
  let size = vec2f(textureDimensions(image));
  return textureSampleLevel(image, how, uv / size, 1.0, vec2(1, -2));
}

fn light(normal: vec3f) -> vec3f {
  var sum = ambient;
  for (var i = 0; i < scene.count; i += 1) {
    let one = scene.lights[i];
    if one.color.a == 0 { continue; } else if i > 4 { break; }
    sum += one.color.rgb * smoothstep(0.0, 1.0, dot(normal, -one.direction));
  }
  return sum;
}

@fragment
fn shade(in: Varyings, @builtin(front_facing) front: bool) -> Targets {
  var color = textureSample(albedo, filtering, in.uv) * lookUp(albedo, filtering, fwidth(in.uv));
  let lit = textureSampleCompare(shadows, comparing, in.uv, in.clip.z);
  if color.a < cutoff { discard; }
  @diagnostic(off, derivative_uniformity) if front && shaded {
    color = mix(color, textureSampleBias(layers, filtering, in.uv, in.layer, 2), lit);
  } else {
    const DIM = 1.0 / 3;
    color.g *= pow(DIM, textureLoad(albedo, vec2i(in.clip.xy), 0).x);
  }
  return Targets(vec4(color.rgb * light(normalize(in.normal)), color.a), saturate(in.clip.z % 2));
}
