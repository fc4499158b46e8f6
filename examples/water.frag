#version 300 es
// A WebGL 2 fragment shader: loose uniforms, a combined sampler, a loop and a function with an out parameter.
precision highp float;

uniform float time;
uniform vec3 deepColor;
uniform sampler2D riverbed;

in vec2 uv;
out vec4 color;

float ripples(vec2 p, out vec2 slope) {
  float height = 0.0;
  slope = vec2(0.0);
  for (int i = 1; i <= 4; i++) {
    vec2 direction = vec2(cos(float(i) * 2.4), sin(float(i) * 2.4)) * float(i);
    float phase = dot(p, direction) * 6.0 + time;
    height += sin(phase) / float(i);
    slope += cos(phase) * direction;
  }
  return height;
}

void main() {
  vec2 slope;
  float height = ripples(uv, slope);
  vec3 bed = texture(riverbed, uv + 0.005 * slope).rgb;
  color = vec4(mix(bed, deepColor, clamp(0.5 + 0.2 * height, 0.0, 1.0)), 1.0);
}
