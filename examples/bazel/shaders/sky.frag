#version 450
#include <fog.glsl>

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(mix(FOG_COLOR, vec3(0.1, 0.3, 0.7), max(normalize(direction).y, 0.0)), 1.0);
}
