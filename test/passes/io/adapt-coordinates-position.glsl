// pass: adapt-coordinates { flipY: 'position', upperLeftOrigin: true }
// changes: The picture is drawn upside down, which also swaps the front and the back of each triangle.
// stage: vertex
#version 330
in vec4 position;
void main() {
  gl_Position = position;
#ifdef AFTER
  gl_Position.y = -position.y;
#endif
}
// stage: fragment
#version 330
out vec4 color;
void main() {
#ifdef AFTER
  color = vec4(!gl_FrontFacing, gl_FragCoord.xy, 1);
#else
  color = vec4(gl_FrontFacing, gl_FragCoord.xy, 1);
#endif
}
