#version 120
#pragma STDGL invariant(all)
attribute vec4 weights;
attribute mat3 frame;
uniform mat4 bones[];
uniform vec3 tint = vec3(1, 0.5, 0.25);
uniform sampler1D heights;
varying vec4 coords[2];
varying mat2 turn;
vec4 skin(int);
void main() {
  vec4 at = skin(0) * weights.x + skin(1) * weights[1];
  at.y += texture1DLod(heights, at.x, 0).r;
  gl_Position = gl_ModelViewProjectionMatrix * at + ftransform();
  gl_FrontColor = vec4(tint * frame, gl_LightSource[1].diffuse.a);
  gl_TexCoord[1] = gl_MultiTexCoord0;
  coords[0] = coords[1] = at, turn = mat2(frame) + 1;
}
vec4 skin(int bone) { return (bone == 0 ? bones[0] : transpose(bones[3])) * gl_Vertex; }
