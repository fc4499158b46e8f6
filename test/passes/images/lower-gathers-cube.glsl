// pass: lower-gathers
// tolerance: 1e-5
// The second gather lies on the edge between two faces.
// stage: fragment
#version 450
uniform samplerCube sky;
in vec3 direction;
layout(location = 0) out vec4 within;
layout(location = 1) out vec4 across;
void main() {
  vec3 side = sign(direction);
  within = textureGather(sky, side * vec3(0.3, 1.0, 0.6), 2);
  across = textureGather(sky, side * vec3(1.0, 0.2, 0.95));
}
