// prepare: promote-variables
// pass: lower-to-registers
// The swap goes through a copy, and `&&` gets a register too. All registers are declared first.
// stage: fragment
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
void main() {
  float a = v.x, b = v.y;
  for (int i = 0; i < 3 && sqrt(abs(a)) + v.z > 0.0; i++) {
    float t = a;
    a = b;
    b = t;
  }
  color = vec4(a, b, 0.0, 1.0);
}
