#version 460
#extension GL_EXT_ray_tracing : require
// The shader traces a ray of its own with the payload that it was given, and calls a shader.
struct Payload { vec4 color; uint visits; int depth; bool stops; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Cells { vec4 cells[][4]; };
layout(shaderRecordEXT) buffer Record { layout(offset = 16) vec4 tint; };
layout(location = 2) rayPayloadInEXT Payload payload;
layout(location = 0) callableDataEXT Data { vec4 data; };
hitAttributeEXT vec2 attributes;

void main() {
  cells[gl_LaunchIDEXT.y * gl_LaunchSizeEXT.x + gl_LaunchIDEXT.x][3].x *= 3.0;
  data = vec4(attributes, gl_HitTEXT, gl_HitKindEXT);
  executeCallableEXT(gl_PrimitiveID, 0);
  payload.color = data + tint;
  if (payload.depth++ == 0) {
    vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
    traceRayEXT(scene, gl_RayFlagsNoneEXT, 0xff, 0, 0, 0, point, 0.0625, vec3(0.02, 0.01, 1), 9.0, 2);
  }
  payload.color.xyz += gl_ObjectToWorldEXT * vec4(gl_ObjectRayOriginEXT, 1) + vec4(1, 2, 3, 4) * gl_WorldToObject3x4EXT;
  payload.color.w += float(gl_InstanceCustomIndexEXT + 20 * gl_InstanceID + 100 * gl_GeometryIndexEXT);
}
