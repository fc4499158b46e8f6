// pass: assign-color-locations
// The colour gets the first free location, and the varying gets none.
// stage: fragment
#version 450
in vec4 tint;
out vec4 glow;
layout(location = 0) out vec4 color;
void main() {
  color = tint;
  glow = tint.wzyx;
}
