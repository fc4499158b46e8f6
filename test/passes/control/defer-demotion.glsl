// pass: defer-demotion
// The derivative after `demote` needs the demoted fragments, so they are discarded only at each return.
// stage: fragment
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
in float v;
out vec4 color;
void main() {
  if (gl_FragCoord.x < 1.0) demote;
  color = vec4(dFdx(v));
  if (gl_FragCoord.y < 2.0) return;
  color.a = 1.0;
}
