#version 450
#extension GL_GOOGLE_include_directive : require
#include <lighting.glsl>
#ifdef FOG
#include <fog.glsl>
#endif

layout(location = 0) in vec3 worldPosition;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(daylight(normalize(cross(dFdy(worldPosition), dFdx(worldPosition)))), 1.0);
#ifdef FOG
  color.rgb = throughFog(color.rgb, worldPosition);
#endif
}
