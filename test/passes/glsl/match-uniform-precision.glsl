// front-end: { fullPrecision: false }
// pass: match-uniform-precision
// The stages disagree on `tint`, which becomes highp in both. They agree on `gain`, which stays mediump.
// stage: vertex
#version 310 es
uniform Scene { highp vec4 tint; };
uniform mediump float gain;
void main() { gl_Position = vec4(tint.xyz * gain, 1.0); }
// stage: fragment
#version 310 es
precision mediump float;
uniform Scene { mediump vec4 tint; };
uniform float gain;
out vec4 color;
void main() { color = tint * gain; }
