#version 450
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_shader_quad_control : require
#extension GL_KHR_shader_subgroup_vote : require
layout(sample_interlock_ordered) in;
layout(full_quads) in;
layout(quad_derivatives) in;
layout(binding = 0) readonly buffer Scale { float scale; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  bool isEdge = subgroupQuadAny(uv.x > 0.5) && !subgroupQuadAll(uv.x > 0.5);
  beginInvocationInterlockARB();
  color = vec4(uv * scale, isEdge, 1);
  endInvocationInterlockARB();
}
