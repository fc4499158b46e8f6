// pass: apply-fixed-function { clipPlanes: 1, twoSidedColor: true, drawBuffers: 2 }
// changes: Colours are clamped and picked by facing, a plane clips the position, and the result goes to two attachments.
// The reference passes the back colour as the secondary one, which a fragment shader can name.
// stage: vertex
#version 130
in vec4 position;
void main() {
  gl_Position = position;
#ifdef AFTER
  gl_ClipDistance[0] = dot(position, gl_ClipPlane[0]);
  gl_FrontColor = clamp(position, 0.0, 1.0);
  gl_FrontSecondaryColor = clamp(-position, 0.0, 1.0);
#else
  gl_FrontColor = position;
  gl_BackColor = -position;
#endif
}
// stage: fragment
#version 130
#ifdef AFTER
void main() { gl_FragData[0] = gl_FragData[1] = gl_FrontFacing ? gl_Color : gl_SecondaryColor; }
#else
void main() { gl_FragColor = gl_Color; }
#endif
