#version 450
layout(constant_id = 0) const int TAPS = 4;
layout(constant_id = 1) const bool FOG = true;
const int BOTH = TAPS * 2 + 1;
layout(set = 0, binding = 0) uniform texture2D layers[2];
layout(set = 0, binding = 1) uniform sampler linear;
layout(set = 1, binding = 0, rgba8) writeonly uniform image2D trace;
layout(set = 1, binding = 1, std430) buffer Counts { uint total; vec3 means[]; } counts;
layout(push_constant) uniform Push { layout(offset = 16) vec2 shift; int mode; } push;
layout(location = 0) in Inputs { vec2 uv; flat ivec2 cell; } inputs;
layout(location = 2, component = 1) noperspective in float depth;
layout(location = 0) out vec4 color;
struct Tap { vec2 at; float weight[2]; };
void main() {
  Tap taps[2][2] = { { { vec2(0), { 1, 2 } }, Tap(push.shift, float[](3, 4)) }, Tap[](Tap(vec2(1), float[](5, 6)), Tap(vec2(2), float[](7, 8))) };
  float sums[BOTH];
  precise vec4 sum = vec4(0);
  for (int i = 0; i < TAPS; i++) {
    Tap tap = taps[i & 1][push.mode];
    sum = fma(textureGather(sampler2D(layers[1], linear), inputs.uv + tap.at, 2), tap.weight[1].xxxx, sum);
    sums[i] = ldexp(sum.x, bitCount(i));
  }
  while (bool more = sum.x > depth) sum /= 2;
  counts.means[atomicAdd(counts.total, 1u) % counts.means.length()].yz = sum.xy;
  imageStore(trace, inputs.cell, sum);
  color = FOG ? mix(sum, vec4(sums[1]), exp(-depth)) : unpackUnorm4x8(bitfieldExtract(counts.total, 4, 8));
}
