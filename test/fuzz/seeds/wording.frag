#version 300 es
/*! Copyright nobody.
 * A licence of two lines. */
precision highp float;
#define PI 3.14159265
#define TAU (2.0 * PI) // A macro made of a macro.
#define STEPS 3
const int SHIFT = STEPS + 1;
const uint MASK = 255u;
const vec3 SKY = vec3(0.25, PI, -1.5), DUSK = SKY.zyx / 2.0;
const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
// The light. /* Not a block. */
struct Light { vec3 tint; /* beside */ float reach; };
uniform Light light; // A comment that goes on \
uniform float never;
uniform sampler2D map;
in vec2 uv;
out vec4 color;
float wave(float x) {
  const float SKY = 0.75; /* It hides the global. /* Still one block. */
  return sin(x * TAU) * SKY - -SKY;
}
void main() {
  const float GAIN = 1.0 / float(SHIFT);
  color = textureOffset(map, TURN * uv, ivec2(STEPS, -SHIFT)) * GAIN;
  for (int i = 0; i < STEPS; i++) {
    const int GAIN = 7;
    // Before the sum.
    color.rgb += DUSK * wave(uv.x / float(GAIN)) + pow(light.tint, SKY);
  }
  switch (int(uv.y) >> SHIFT) {
    case STEPS: color.a = clamp(light.reach, GAIN, PI); break; // After a jump.
    default: color.a = float(uint(uv.x) % MASK) / smoothstep(GAIN, TAU, uv.y);
  }
}
