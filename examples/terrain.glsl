// Rolling hills from value noise. A vertex shader includes this file, and the game calls the same functions on the CPU.
uniform float amplitude;

uint hash(uvec2 cell) {
  uint h = cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u;
  h = (h ^ (h >> 15)) * 0x2c1b3c6du;
  return h ^ (h >> 13);
}

float corner(ivec2 cell) {
  return float(hash(uvec2(cell)) >> 8) / 16777216.0;
}

float noise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 t = smoothstep(0.0, 1.0, fract(p));
  float near = mix(corner(cell), corner(cell + ivec2(1, 0)), t.x);
  float far = mix(corner(cell + ivec2(0, 1)), corner(cell + ivec2(1, 1)), t.x);
  return mix(near, far, t.y);
}

float height(vec2 p) {
  float sum = 0.0;
  for (float weight = 0.5; weight > 0.03; weight *= 0.5) {
    sum += weight * noise(p);
    p = mat2(1.6, 1.2, -1.2, 1.6) * p;
  }
  return amplitude * sum;
}

vec3 normal(vec2 p) {
  vec2 step = vec2(0.01, 0.0);
  return normalize(vec3(height(p - step) - height(p + step), 2.0 * step.x, height(p - step.yx) - height(p + step.yx)));
}
