// pass: lower-interpolation { byExtension: false }
// tolerance: 1e-5
// The derivatives are taken as the entry point starts, so the function is inlined. A flat input is only read.
// stage: fragment
#version 450
in float smoothly;
noperspective in float linearly;
flat in float evenly;
uniform vec2 offset;
out vec4 color;
float shifted() { return interpolateAtOffset(smoothly, offset); }
void main() {
  color = vec4(0, interpolateAtOffset(linearly, offset), interpolateAtCentroid(evenly), 1);
  if (smoothly > 0.5) color.x = shifted();
}
