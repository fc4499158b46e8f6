// pass: build-default-uniform-block
// Both stages get the same block, with the uniforms of either.
// stage: vertex
#version 330
uniform float time;
uniform vec3 shifts[2];
in vec4 position;
out vec3 shade;
void main() {
  gl_Position = position * time;
  shade = position.xyz + shifts[1];
}
// stage: fragment
#version 330
uniform vec4 tint;
uniform float time;
in vec3 shade;
out vec4 color;
void main() { color = tint + vec4(shade, time); }
