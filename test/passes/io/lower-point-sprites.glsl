// pass: lower-point-sprites {}
// changes: Vertices and instances swap roles, and each vertex moves to a corner of the point.
// given: { gl_ViewportSize: [64, 32] }
// tolerance: 1e-6
// stage: vertex
#version 450
in vec4 position;
in float size;
void main() {
#ifdef AFTER
  vec2 corner = vec2(gl_VertexIndex >> 1 & 1, gl_VertexIndex & 1);
  gl_Position = position + vec4(0, 0, gl_InstanceIndex, gl_VertexIndex >> 2);
  gl_Position.xy += (corner * vec2(2, -2) + vec2(-1, 1)) * clamp(size * 9.0, 1.0, 1024.0) * gl_Position.w / vec2(64, 32);
#else
  gl_Position = position + vec4(0, 0, gl_VertexIndex, gl_InstanceIndex);
  gl_PointSize = size * 9.0;
#endif
}
// stage: fragment
#version 450
out vec4 color;
void main() { color = vec4(1); }
