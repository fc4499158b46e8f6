#version 450
#include <fog.glsl>

layout(binding = 1) uniform Lights { vec4 directions[LIGHTS]; };
layout(location = 0) in vec3 worldNormal;
layout(location = 0) out vec4 color;

void main() {
  float light = 0.0;
  for (int i = 0; i < LIGHTS; i++) light += max(dot(normalize(worldNormal), directions[i].xyz), 0.0);
  color = vec4(vec3(light), 1.0);
#ifdef FOG
  color.rgb = addFog(color.rgb, 1.0 / gl_FragCoord.w);
#endif
}
