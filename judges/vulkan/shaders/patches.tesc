// Per-vertex and per-patch blocks, a barrier, and a whole array of inputs as a value.
#version 460
layout(vertices = 4) out;
layout(location = 0) in Corner { vec3 normal; vec2 uv; } corners[];
layout(location = 2) in float weights[];
layout(location = 0) out Corner { vec3 normal; vec2 uv; } points[];
layout(location = 2) patch out Whole { vec4 middle; float bulge[2]; } whole;
layout(location = 5) patch out mat2 turn;

float sum(float all[gl_MaxPatchVertices]) {
  float total = 0.0;
  for (int k = 0; k < gl_PatchVerticesIn; k++) total += all[k];
  return total;
}

void main() {
  points[gl_InvocationID].normal = corners[gl_InvocationID].normal;
  points[gl_InvocationID].uv.yx = corners[3 - gl_InvocationID].uv;
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_out[gl_InvocationID].gl_PointSize = gl_in[0].gl_PointSize;
  barrier();
  whole.middle = gl_out[0].gl_Position + gl_out[2].gl_Position;
  whole.bulge = float[](sum(weights), float(gl_PrimitiveID));
  turn = mat2(points[1].uv, points[2].uv);
  gl_TessLevelOuter = float[](1.0, 2.0, 3.0, 4.0);
  gl_TessLevelInner[gl_InvocationID & 1] = 2.0;
}
