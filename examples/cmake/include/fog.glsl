#include "camera.glsl"

vec3 throughFog(vec3 color, vec3 position) {
  return mix(vec3(0.7), color, exp(-0.02 * distance(position, camera.eye)));
}
