// prepare: promote-variables
// pass: fold-modifiers
// Chains collapse, also through swizzles. A store and an integer take no modifiers.
// stage: fragment
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in int count;
layout(location = 0) out vec4 results[4];
void main() {
  vec4 n = -v;
  results[0] = n * abs(n);
  results[1] = max(-abs(n.yxwz).zzxy, -n);
  results[2] = -abs(v);
  results[3] = vec4(-count + 1);
}
