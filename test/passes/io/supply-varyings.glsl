// pass: supply-varyings
// The colour has no output, and the fragment shader reads more coordinates than the vertex shader declares.
// stage: vertex
#version 120
attribute vec4 position;
void main() {
  gl_Position = position;
  gl_TexCoord[0] = position.wzyx;
}
// stage: fragment
#version 120
void main() { gl_FragColor = gl_Color + gl_TexCoord[0] + gl_TexCoord[1]; }
