// Draw parameters, layers from a vertex shader, and atomics on wide and floating-point cells.
#version 460
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
layout(location = 0) in dvec2 position;
layout(binding = 0) volatile buffer Totals { int64_t longest; double area; float length; };
layout(location = 0) out Out { invariant flat int draw; } vertex;
invariant gl_Position;

void main() {
  vertex.draw = gl_DrawID + gl_BaseVertex;
  gl_Layer = gl_InstanceIndex - gl_BaseInstance;
  gl_ViewportIndex = gl_VertexIndex & 1;
  gl_Position = vec4(position * 2.0 + 1.0, atomicAdd(area, position.x), atomicExchange(length, 1.0));
  gl_CullDistance[0] = float(atomicMax(longest, int64_t(gl_VertexIndex)));
  memoryBarrier();
}
