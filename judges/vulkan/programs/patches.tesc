#version 450
layout(vertices = 3) out;
layout(location = 0) in Corner { vec4 color; vec2 uv; } corners[];
layout(location = 0) out vec4 colors[];
layout(location = 1) patch out vec2 middle;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  colors[gl_InvocationID] = corners[gl_InvocationID].color;
  barrier();
  gl_TessLevelOuter[gl_InvocationID] = 2.0 + 3.0 * colors[(gl_InvocationID + 1) % gl_PatchVerticesIn].x;
  if (gl_InvocationID > 0) return;
  middle = (corners[0].uv + corners[1].uv + corners[2].uv) / 3.0;
  gl_TessLevelInner[0] = 3.5 + float(gl_PrimitiveID);
}
