// Shadertoy's convention: no #version and no main. Table mountains above the clouds, at sunrise.
//   tepui render examples/tepui.glsl --size 800x320 -o docs/tepui.png

const vec3 TO_SUN = normalize(vec3(-0.9, 0.2, -0.02));
const vec3 SUNLIGHT = vec3(2.9, 1.75, 0.95);
const vec3 SKYLIGHT = vec3(0.26, 0.36, 0.62);
const float SUMMIT = 2.1;

float hash(ivec2 cell) {
  uint h = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
  h = (h ^ h >> 15) * 0xc2b2ae3du;
  return float(h >> 8) / 16777216.0;
}

float noise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 f = smoothstep(0.0, 1.0, fract(p));
  float below = mix(hash(cell), hash(cell + ivec2(1, 0)), f.x);
  float above = mix(hash(cell + ivec2(0, 1)), hash(cell + ivec2(1, 1)), f.x);
  return mix(below, above, f.y);
}

// From about -0.5 to 0.5.
float fractal(vec2 p, int octaves) {
  float sum = 0.0, weight = 0.5;
  for (int i = 0; i < octaves; i++) {
    sum += weight * (noise(p) - 0.5);
    p = mat2(1.6, 1.2, -1.2, 1.6) * p + 7.3;
    weight *= 0.5;
  }
  return sum;
}

// How far a point of the map lies outside the nearest cliff.
float outline(vec2 p, int octaves) {
  float near = length((p - vec2(3.6, 11.0)) * vec2(0.75, 1.0)) - 2.5;
  float pillar = length(p - vec2(-1.15, 11.5)) - 0.3;
  float middle = length(p - vec2(-7.5, 24.0)) - 2.6;
  float far = length((p - vec2(-21.0, 35.0)) * vec2(0.6, 1.0)) - 2.4;
  return min(min(near, pillar), min(middle, far)) + 0.95 * fractal(p * 0.9, octaves);
}

// A lower bound of the distance to rock: sheer walls with ledges, on a skirt of forest.
float land(vec3 p, int octaves) {
  float outside = outline(p.xz, octaves);
  float ledges = 0.09 * fractal(vec2(p.y * 5.0, p.x * 0.4), octaves - 1);
  float top = p.y - SUMMIT - 0.22 * fractal(p.xz * 1.7, octaves) + 0.12 * smoothstep(-0.3, 0.1, outside);
  float table = max(outside + ledges + 0.06 * (p.y - SUMMIT), top);
  float skirt = 0.7 * (p.y - 0.85 + 0.62 * outside - 0.1 * fractal(p.xz * 6.0, octaves - 1));
  return 0.7 * min(table, max(skirt, p.y - 1.5));
}

float shadow(vec3 p) {
  float light = 1.0, t = 0.08;
  for (int i = 0; i < 24 && light > 0.01 && p.y + t * TO_SUN.y < SUMMIT + 0.2; i++) {
    float d = land(p + t * TO_SUN, 3);
    light = min(light, 14.0 * d / t);
    t += max(d, 0.08);
  }
  return smoothstep(0.0, 1.0, light);
}

vec3 haze(vec3 ray) {
  float glow = smoothstep(-0.5, 0.9, dot(ray, TO_SUN));
  return vec3(0.5, 0.4, 0.52) + vec3(1.3, 0.55, -0.1) * glow * glow;
}

vec3 sky(vec3 ray) {
  float up = max(ray.y, 0.0);
  vec3 color = mix(vec3(0.02, 0.11, 0.34), haze(ray), exp(-6.5 * up));
  float wisps = fractal(ray.xz / (up + 0.08) * vec2(0.6, 1.5) + 0.01 * iTime, 6);
  return mix(color, haze(ray) * 1.25, 0.7 * smoothstep(0.02, 0.35, wisps) * smoothstep(0.0, 0.1, up));
}

vec3 rock(vec3 p) {
  vec2 e = vec2(0.004, 0.0);
  vec3 normal = normalize(vec3(land(p + e.xyy, 7), land(p + e.yxy, 7), land(p + e.yyx, 7)) - land(p, 7));
  float stains = fractal(vec2((p.x + p.z) * 7.0, p.y * 0.6), 4) + 0.6 * fractal(vec2(p.x * 0.3, p.y * 14.0), 3);
  vec3 stone = mix(vec3(0.1, 0.075, 0.07), vec3(0.5, 0.3, 0.19), smoothstep(-0.3, 0.25, stains));
  vec3 forest = vec3(0.04, 0.085, 0.03) * (1.0 + 2.0 * fractal(p.xz * 20.0, 2));
  vec3 albedo = mix(stone, forest, smoothstep(0.3, 0.6, normal.y));

  // A waterfall, which widens into spray on its way down.
  float fallen = SUMMIT - p.y;
  float spray = fractal(vec2(p.x * 60.0, p.y * 3.0 + iTime), 3);
  float across = abs(p.x - 2.15 + 0.05 * spray * fallen) / (0.014 + 0.03 * fallen);
  float water = exp(-across * across) * (0.85 + spray) * step(p.z, 10.0) * smoothstep(0.0, 0.15, fallen) * smoothstep(0.45, 0.9, p.y);

  float open = clamp(land(p + 0.25 * normal, 4) / 0.14, 0.2, 1.0);
  vec3 light = SUNLIGHT * max(dot(normal, TO_SUN), 0.0) * shadow(p + 0.03 * normal);
  light += open * (SKYLIGHT * (0.75 + 0.45 * normal.y) + vec3(0.3, 0.2, 0.17) * (1.0 - normal.y));
  return mix(albedo * light, vec3(0.75, 0.75, 0.88), clamp(water, 0.0, 1.0));
}

float cloudTop(vec2 p, int octaves) {
  return 0.2 + 0.85 * fractal(p * 0.75 + vec2(0.04 * iTime, 0.0), octaves);
}

// Lays the clouds between the eye and `end` over `behind`.
vec3 clouds(vec3 eye, vec3 ray, float end, vec3 behind, float jitter) {
  if (ray.y >= 0.0) return behind;
  vec3 sum = vec3(0.0);
  float clear = 1.0, t = (0.6 - eye.y) / ray.y;
  for (int i = 0; i < 90 && t < end && clear > 0.02; i++) {
    float stride = 0.01 * t + 0.01;
    vec3 p = eye + (t + jitter * stride) * ray;
    float depth = cloudTop(p.xz, 6) - p.y;
    if (depth > 0.0) {
      vec3 sunward = p + 0.3 * TO_SUN;
      float lit = smoothstep(-0.05, 0.2, sunward.y - cloudTop(sunward.xz, 5)) * shadow(p);
      vec3 color = SKYLIGHT * (0.55 + 0.9 * p.y) + vec3(0.06, 0.02, 0.0) + 0.6 * SUNLIGHT * lit;
      float cover = 1.0 - exp(-90.0 * depth * stride);
      sum += clear * cover * mix(haze(ray), color, exp(-0.0006 * t * t));
      clear *= 1.0 - cover;
    }
    t += stride;
  }
  return sum + clear * behind;
}

vec3 trace(vec2 pixel, float jitter) {
  vec2 uv = (pixel - 0.5 * iResolution.xy) / iResolution.x;
  vec3 eye = vec3(0.0, 1.55, 0.0);
  vec3 ray = normalize(vec3(uv.x, uv.y - 0.015, 0.78));
  vec3 color = sky(ray);
  float t = 4.0, end = 200.0;
  for (int i = 0; i < 160 && t < 70.0; i++) {
    vec3 p = eye + t * ray;
    if (p.y > SUMMIT + 0.2 || p.y < -0.4) break;
    float d = land(p, 5);
    if (d < 0.0004 * t) {
      color = mix(haze(ray), rock(p), exp(-0.0009 * t * t));
      end = t;
      break;
    }
    t += d;
  }
  return clouds(eye, ray, end, color, jitter);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 4; i++) {
    vec2 offset = fract(vec2(0.125, 0.375) + float(i) * vec2(0.25, 0.75)) - 0.5;
    sum += 1.0 - exp(-1.5 * trace(fragCoord + offset, (float(i) + hash(ivec2(fragCoord))) / 4.0));
  }
  fragColor = vec4(pow(sum / 4.0, vec3(0.62)), 1.0);
}
