#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_cull_mask : require
struct Payload { vec4 color; uint visits; int depth; bool stops; };
layout(shaderRecordEXT) buffer Record { uvec2 address; vec4 tint; } record;
layout(location = 0) rayPayloadInEXT Payload payload;

void main() {
  payload.color.xy = record.tint.zw + gl_WorldRayOriginEXT.xy;
  payload.color.w -= gl_RayTminEXT + gl_RayTmaxEXT + float(gl_IncomingRayFlagsEXT + gl_CullMaskEXT);
}
