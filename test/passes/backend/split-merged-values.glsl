// prepare: split-aggregates
// prepare: promote-variables
// pass: split-merged-values
// tidy: simplify { vectorize: false }
// tidy: eliminate-dead-code
// The loop carries scalars, and its continuing region reads the loop's own parameters.
// stage: fragment
#version 450
layout(location = 0) in vec2 start;
layout(location = 0) out vec4 color;
void main() {
  vec2 p = start;
  mat2 m = mat2(1.0);
  for (int i = 0; i < 3; i++, m = m * p.x) {
    if (p.x > 0.0) p = m * p.yx;
  }
  color = vec4(p, m[1]);
}
