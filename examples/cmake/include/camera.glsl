layout(binding = 0) uniform Camera {
  mat4 viewProjection;
  vec3 eye;
} camera;
