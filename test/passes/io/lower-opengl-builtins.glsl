// pass: lower-opengl-builtins
// changes: The clip vertex is no output. The fragment shader sees the same coordinates as before.
// stage: vertex
#version 150 compatibility
in vec4 position;
void main() {
  gl_Position = position;
#ifdef AFTER
#else
  gl_ClipVertex = position.yxzw;
#endif
}
// stage: fragment
#version 150 compatibility
layout(pixel_center_integer) in vec4 gl_FragCoord;
out vec4 color;
void main() { color = gl_FragCoord; }
