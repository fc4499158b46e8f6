// pass: lower-image-operands
// tidy: eliminate-dead-code
// WebGL gives zeros for a texel outside its texture, whereas WebGPU may give any texel.
// stage: fragment
#version 300 es
precision highp float;
uniform highp sampler2D map;
uniform highp sampler2DArray layers;
uniform int level;
out vec4 color;
void main() {
  ivec2 p = ivec2(gl_FragCoord.xy) & 1;
  color = texelFetch(map, p, 0) + texelFetch(layers, ivec3(p.x, 0, 2), level & 1);
}
