// pass: lower-builtins
// changes: The size of a point is lost. The other built-ins only change their types, or become a varying.
// stage: vertex
#version 450
out float gl_ClipDistance[1];
void main() {
  gl_Position = vec4(gl_VertexIndex, 0, 0, 1);
  gl_ClipDistance[0] = gl_Position.x;
#ifdef AFTER
#else
  gl_PointSize = 2.0;
#endif
}
// stage: fragment
#version 450
in float gl_ClipDistance[1];
layout(location = 0) out vec4 color;
void main() {
  color = vec4(gl_ClipDistance[0]);
  gl_SampleMask[0] = gl_SampleMaskIn[0] | 1;
}
