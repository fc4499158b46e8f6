// pass: defer-demotion
// The only derivative comes before `demote`, so the fragment is discarded at once.
// stage: fragment
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
in float v;
out vec4 color;
void main() {
  float slope = dFdx(v);
  if (gl_FragCoord.x < 1.0) demote;
  color = vec4(slope);
}
