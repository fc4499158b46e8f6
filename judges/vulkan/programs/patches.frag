#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) noperspective in vec3 shade;
layout(location = 0, component = 3) noperspective in float edge;
layout(location = 1) in Face { flat uint side; vec2 uv; } face;
layout(binding = 0) uniform sampler2D maps[2];
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 lookups;

void main() {
  if (edge > 0.7) demote;
  color = vec4(shade, dFdxFine(edge) + float(face.side) + float(gl_PrimitiveID) + float(gl_FrontFacing));
  lookups = textureGatherOffset(maps[1], face.uv, ivec2(1, 2), 2) + textureQueryLod(maps[0], 8.0 * face.uv).xyxy;
  lookups.xy += interpolateAtOffset(face.uv, vec2(0.25, -0.25));
}
