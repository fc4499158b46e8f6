const vec3 FOG_COLOR = vec3(0.6, 0.7, 0.8);

vec3 addFog(vec3 color, float depth) {
  return mix(FOG_COLOR, color, exp(-0.02 * depth));
}
