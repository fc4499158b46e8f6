#version 450
#extension GL_GOOGLE_include_directive : require
#include <camera.glsl>

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 worldPosition;

void main() {
  worldPosition = position;
  gl_Position = camera.viewProjection * vec4(position, 1.0);
}
