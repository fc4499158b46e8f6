#version 110
// OpenGL 2: fixed-function attributes and matrices, which become inputs and a uniform block.
uniform vec3 toLight;

void main() {
  float diffuse = max(dot(normalize(gl_NormalMatrix * gl_Normal), toLight), 0.0);
  gl_FrontColor = vec4(gl_Color.rgb * diffuse, gl_Color.a);
  gl_TexCoord[0] = gl_MultiTexCoord0;
  gl_Position = ftransform();
}
