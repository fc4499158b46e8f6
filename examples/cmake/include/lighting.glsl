vec3 daylight(vec3 normal) {
  return vec3(0.1, 0.15, 0.2) + max(dot(normal, vec3(0.6, 0.8, 0.0)), 0.0);
}
