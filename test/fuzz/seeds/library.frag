#version 450
#define SCALE 4.5
const int OCTAVES = 3;
struct Ray { vec3 origin; float reach[2]; };
uniform float time;
float calls = 0.0;
float noise(float x) { calls += 1.0; return fract(x * SCALE + time); }
float noise(vec2 p) { return noise(p.x) * noise(p.y); }
void advance(inout Ray ray, out bool isLost, int steps) {
  for (int i = 0; i < OCTAVES; i++) ray.origin[i] += noise(ray.origin.xy) * ray.reach[steps & 1];
  isLost = calls > SCALE;
}
vec4 saturate(sampler2D map, mat2 turn, vec2 uv) {
  if (uv.x < 0.0) return vec4(0.0);
  return textureLod(map, turn * uv, float(textureSize(map, 0).x));
}
double wide(double x, uvec2 bits) { return x * double(bits.y); }
void main() {}
