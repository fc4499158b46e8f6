#version 300 es
precision highp float;
precision highp sampler2DShadow;
layout(std140) uniform Scene { mat3 turn; layout(row_major) mat2x4 skew; float weights[3]; bvec2 flags; } scene;
uniform sampler2DShadow shadow;
uniform highp usampler2DArray ids;
uniform sampler2D maps[2];
flat in uvec2 cell;
centroid in vec4 projected;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 picked;
const float KERNEL[3] = float[](0.25, 0.5, 0.25);
float[3] scaled(float by[3], out int last) {
  last = by.length() - 1;
  by[last] *= 2.0;
  return by;
}
void main() {
  int last;
  float taps[3] = scaled(scene.weights, last);
  color = vec4(inverse(scene.turn)[last], textureProj(shadow, projected));
  do {
    color += textureOffset(maps[1], projected.xy, ivec2(-1, 1)) * KERNEL[last];
    if (taps == KERNEL) continue;
    color.zx = color * scene.skew;
  } while (--last >= 0);
  switch (cell.x % 5u) {
    case 0u: picked = texelFetch(ids, ivec3(cell, 1), 0).xy;
    case 1u: color.a = modf(color.r, taps[0]); break;
    default: picked = uvec2(packHalf2x16(color.xy) >> 3, textureSize(ids, 0).z / 7);
  }
  gl_FragDepth = any(scene.flags) && isnan(taps[0]) ? 0.0 : clamp(dFdx(color.x), 0.0, 1.0);
}
