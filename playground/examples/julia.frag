// WebGL 1: no #version, gl_FragColor, and a loop that must have constant bounds.
precision highp float;

uniform vec2 u_resolution;
uniform float u_time;
uniform vec2 seed;  // -1..1 = -0.79, 0.16 Seed
uniform float zoom; // 0.5..6 = 1 Zoom

vec2 square(vec2 z) {
  return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

void main() {
  vec2 z = (2.0 * gl_FragCoord.xy - u_resolution) / (u_resolution.y * zoom);
  vec2 c = seed + 0.01 * vec2(cos(0.4 * u_time), sin(0.4 * u_time));
  float steps = 0.0;
  for (int i = 0; i < 96; i++) {
    if (dot(z, z) > 64.0) break;
    z = square(z) + c;
    steps++;
  }
  float escape = steps - log2(log2(max(dot(z, z), 2.0))) + 3.0;
  vec3 glow = 0.5 - 0.5 * cos(0.045 * escape * vec3(0.8, 1.15, 1.5));
  gl_FragColor = vec4(pow(glow, vec3(0.6)), 1.0);
}
