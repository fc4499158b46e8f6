// Table mountains at dawn. As on Shadertoy, mainImage is all that a shader needs.
// A uniform gets a slider, whose range, value and label are in its comment.
uniform float sun;     // 0..1 = 0.45 Height of the sun
uniform float mist;    // 0..1 = 0.6 Mist
uniform int ranges;    // 1..6 = 5 Ranges
uniform vec3 skyColor; // = 0.16, 0.33, 0.52 Sky

float hash(int n) {
  uint x = uint(n) * 747796405u + 2891336453u;
  x = ((x >> ((x >> 28) + 4u)) ^ x) * 277803737u;
  return float(x >> 8) / 16777216.0;
}

float noise(float x) {
  int cell = int(floor(x));
  return mix(hash(cell), hash(cell + 1), smoothstep(0.0, 1.0, fract(x)));
}

// A flat top, a sheer cliff, and a slope of rubble at its foot.
float outline(float x) {
  float land = noise(x) + 0.08 * noise(9.0 * x);
  float cliff = smoothstep(0.60, 0.63, land);
  float rubble = smoothstep(0.15, 0.65, land);
  float trees = 0.04 * noise(14.0 * x) + 0.015 * noise(60.0 * x);
  return 0.5 * cliff + 0.42 * rubble + trees;
}

void mainImage(out vec4 color, in vec2 pixel) {
  vec2 p = (pixel - vec2(0.5 * iResolution.x, 0.0)) / iResolution.y;
  float toSun = distance(p, vec2(0.3, 0.45 + 0.45 * sun));
  vec3 dawn = mix(vec3(1.0, 0.55, 0.35), vec3(1.0, 0.86, 0.66), sun);
  vec3 haze = mix(dawn, skyColor, 0.18);

  vec3 c = mix(haze, skyColor, smoothstep(0.4, 1.15, p.y));
  c += dawn * (0.45 * exp(-5.0 * toSun) + 1.0 - smoothstep(0.047, 0.052, toSun));

  for (int i = 0; i < ranges; i++) {
    float near = float(i + 1) / float(ranges);
    float foot = 0.5 - 0.52 * near;
    float x = p.x * (4.2 - 2.6 * near) + 0.05 * near * iTime + 17.0 * float(i);
    float top = foot + (0.14 + 0.24 * near) * outline(x);

    vec3 rock = mix(mix(haze, skyColor, 0.35), vec3(0.02, 0.09, 0.11), near);
    float cloud = mist * (1.2 - 0.8 * near) * smoothstep(-0.2, 0.03, foot - p.y);
    float edge = 1.0 / iResolution.y;
    c = mix(c, mix(rock, haze, cloud), smoothstep(-edge, edge, top - p.y));
  }
  color = vec4(c, 1.0);
}
