// front-end: { fullPrecision: false }
// pass: mark-precision { followsOperands: true }
// Each operation gets the highest precision among its operands, and a literal has none. Integer division stays high.
// stage: fragment
#version 300 es
precision mediump float;
in float medium;
in highp float high;
flat in mediump int count;
out vec4 color;
void main() { color = vec4(medium * 2.0, medium * high, float(count / 3), 1.0); }
