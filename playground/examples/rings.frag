#version 450
// Vulkan: a uniform block, push constants, and a specialization constant.

layout(constant_id = 0) const int STEPS = 64;

layout(push_constant) uniform Frame {
  vec2 resolution;
  float time;
} frame;

layout(set = 0, binding = 0) uniform Material {
  vec3 color;      // = 0.95, 0.55, 0.2 Colour
  float thickness; // 0.02..0.3 = 0.11 Thickness
  bool shiny;      // = 1 Shiny
} material;

layout(location = 0) out vec4 outColor;

mat2 turn(float angle) {
  return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

float scene(vec3 p) {
  float nearest = length(p) - 0.25;
  for (int ring = 1; ring <= 3; ring++) {
    p.xy *= turn(0.6 + 0.3 * frame.time);
    p.yz *= turn(0.9);
    vec2 around = vec2(length(p.xz) - 1.5 + 0.32 * float(ring), p.y);
    nearest = min(nearest, length(around) - material.thickness);
  }
  return nearest;
}

vec3 normalAt(vec3 p) {
  vec2 e = vec2(0.002, 0.0);
  return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void main() {
  vec2 uv = (2.0 * gl_FragCoord.xy - frame.resolution) / frame.resolution.y;
  vec3 p = vec3(0.0, 0.0, 4.0), ray = normalize(vec3(uv, -2.6));
  vec3 c = vec3(0.02, 0.05, 0.08) * (2.0 - 0.6 * length(uv));
  for (int i = 0; i < STEPS && p.z > -2.0; i++) {
    float gap = scene(p);
    if (gap < 0.002) {
      vec3 normal = normalAt(p), toLight = normalize(vec3(1.0, 2.0, 1.5));
      c = material.color * material.color * (0.08 + max(dot(normal, toLight), 0.0));
      if (material.shiny) c += pow(max(dot(reflect(ray, normal), toLight), 0.0), 32.0);
      break;
    }
    p += gap * ray;
  }
  outColor = vec4(sqrt(max(c, 0.0)), 1.0);
}
