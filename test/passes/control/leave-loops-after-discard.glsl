// prepare: promote-variables
// prepare: simplify
// prepare: eliminate-dead-code
// pass: leave-loops-after-discard
// Only the discard keeps the first loop from running for ever, so it gets an exit. The counted loop needs none.
// stage: fragment
#version 450
out vec4 color;
void main() {
  float x = floor(gl_FragCoord.x);
  if (x == 0.0) discard;
  while (x < 20.0) x *= 2.0;
  for (int i = 0; i < 3; i++) x += 1.0;
  color = vec4(x);
}
