// Matrices in both orders, attributes of each class, and varyings that are matrices, arrays and flat integers.
#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in ivec2 joints;
struct Light { vec3 direction; float power; };
layout(binding = 0) uniform Scene {
  mat4 view;
  layout(row_major) mat3 bones[4];
  Light lights[2];
  bool lit;
  float weights[3];
} scene;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 shades[2];
layout(location = 3) out mat2 frame;
layout(location = 5) flat out int joint;

void shade(Light light, vec3 normal, inout vec4 sum) {
  if (!scene.lit) return;
  sum.rgb += light.power * abs(dot(light.direction, normal));
}

void main() {
  vec3 moved = scene.bones[joints.x & 3] * position;
  for (int i = 0; i < 2; i++) {
    shades[i] = color * scene.weights[i + 1];
    shade(scene.lights[i], normalize(moved), shades[i]);
  }
  uv = position.xy * 0.5 + 0.5;
  frame = mat2(scene.bones[joints.y & 3]);
  joint = joints.y + gl_VertexIndex + gl_InstanceIndex;
  gl_Position = scene.view * vec4(moved, 1.0 + 0.25 * uv.x);
}
