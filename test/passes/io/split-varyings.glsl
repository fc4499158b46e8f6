// pass: split-varyings
// A matrix and a block become scalars and vectors, and an output that is read back gets a private copy.
// stage: vertex
#version 450
layout(location = 0) in mat2 turn;
layout(location = 0) out Surface { vec2 uv; flat int id; } surface;
void main() {
  surface.uv = turn * vec2(1, 2);
  surface.id = 7;
  gl_Position = vec4(1, 2, 3, 4);
  gl_Position.x += turn[1].y;
}
