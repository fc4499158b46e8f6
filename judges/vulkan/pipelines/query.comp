#version 460
#extension GL_EXT_ray_query : require
// Queries that are local, global, in an array and passed to functions. A getter gives a new value after each step.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Cells { vec4 cells[][4]; };

rayQueryEXT shadow;

void start(rayQueryEXT query, accelerationStructureEXT structure, uint flags, vec2 at) {
  rayQueryInitializeEXT(query, structure, flags, 0xff, vec3(at, 0), 0.125, vec3(0.01, 0.02, 1), 9.0);
}

vec4 traverse(rayQueryEXT query) {
  vec4 seen = vec4(0);
  while (rayQueryProceedEXT(query)) {
    seen.x++;
    seen.y += float(rayQueryGetIntersectionPrimitiveIndexEXT(query, false) + 2 * rayQueryGetIntersectionInstanceIdEXT(query, false));
    if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
      vec3 origin = rayQueryGetIntersectionObjectRayOriginEXT(query, false);
      seen.z += origin.z + float(rayQueryGetIntersectionCandidateAABBOpaqueEXT(query));
      if (fract(8.0 * origin.x) < 0.5) rayQueryGenerateIntersectionEXT(query, 1.5 + 0.25 * origin.y);
    } else if (rayQueryGetIntersectionBarycentricsEXT(query, false).x > 0.3) {
      uint before = rayQueryGetIntersectionTypeEXT(query, true);
      rayQueryConfirmIntersectionEXT(query);
      seen.w += float(4 * before + rayQueryGetIntersectionTypeEXT(query, true));
    }
  }
  return seen;
}

bool occluded(vec2 at) {
  start(shadow, scene, gl_RayFlagsNoOpaqueEXT, at);
  while (rayQueryProceedEXT(shadow)) {
    if (rayQueryGetIntersectionTypeEXT(shadow, false) != gl_RayQueryCandidateIntersectionTriangleEXT) continue;
    rayQueryConfirmIntersectionEXT(shadow);
    rayQueryTerminateEXT(shadow);
  }
  return rayQueryGetIntersectionTypeEXT(shadow, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
  uint cell = gl_GlobalInvocationID.y * 32 + gl_GlobalInvocationID.x;
  vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.37) / 32.0;
  rayQueryEXT query;
  start(query, scene, gl_RayFlagsNoneEXT, at);
  cells[cell][0] = traverse(query);
  uint type = rayQueryGetIntersectionTypeEXT(query, true);
  if (type != gl_RayQueryCommittedIntersectionNoneEXT) {
    cells[cell][1] = vec4(
      rayQueryGetIntersectionTEXT(query, true),
      rayQueryGetIntersectionInstanceCustomIndexEXT(query, true) + 100 * rayQueryGetIntersectionGeometryIndexEXT(query, true),
      rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true),
      type == gl_RayQueryCommittedIntersectionTriangleEXT && rayQueryGetIntersectionFrontFaceEXT(query, true));
    cells[cell][2].xyz = rayQueryGetIntersectionObjectToWorldEXT(query, true)[3]
      + 2.0 * rayQueryGetIntersectionWorldToObjectEXT(query, true)[0]
      + 4.0 * rayQueryGetIntersectionObjectRayDirectionEXT(query, true);
  }
  cells[cell][2].w = dot(rayQueryGetWorldRayOriginEXT(query), rayQueryGetWorldRayDirectionEXT(query)) + rayQueryGetRayTMinEXT(query);

  rayQueryEXT pair[2];
  for (int i = 0; i < 2; i++) start(pair[i], scene, i == 0 ? gl_RayFlagsOpaqueEXT : gl_RayFlagsCullOpaqueEXT, at.yx);
  for (int i = 0; i < 2; i++) cells[cell][3][i] = traverse(pair[i]).x + float(rayQueryGetRayFlagsEXT(pair[i]));
  cells[cell][3].zw = vec2(occluded(at), occluded(1.0 - at));
}
