#version 450

layout(binding = 0) uniform Camera { mat4 viewProjection; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
#ifdef INSTANCED
layout(location = 2) in vec3 offset;
#else
const vec3 offset = vec3(0.0);
#endif
layout(location = 0) out vec3 worldNormal;

void main() {
  worldNormal = normal;
  gl_Position = viewProjection * vec4(position + offset, 1.0);
}
