// pass: lower-draw-parameters { multiDraw: false }
// The parameters become uniforms of the same names.
// stage: vertex
#version 460
void main() { gl_Position = vec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, 1); }
