// pass: fit-varyings
// A location beyond the limit has the varyings packed, by how they are interpolated. One that is not read goes.
// stage: vertex
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec3 normal;
layout(location = 1) out float unread;
layout(location = 2) out int id;
layout(location = 20) out vec2 uv;
void main() {
  gl_Position = position;
  normal = position.xyz;
  unread = 1.0;
  id = 7;
  uv = position.wx;
}
// stage: fragment
#version 450
layout(location = 0) in vec3 normal;
layout(location = 2) flat in int id;
layout(location = 20) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 other;
void main() {
  color = vec4(normal, id);
  other = uv.xyxy;
}
