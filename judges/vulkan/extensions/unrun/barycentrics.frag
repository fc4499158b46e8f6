#version 450
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_device_group : require
layout(location = 0) pervertexEXT in Corner { vec3 normal; int material; } corners[];
layout(location = 2) pervertexEXT in uint ids[3];
layout(location = 3) pervertexEXT in vec2 pairs[3][2];
layout(location = 5) in float plain;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(gl_BaryCoordEXT * corners[1].normal, corners[2].material + gl_DeviceIndex);
  color.xy += pairs[ids[0]][1] * plain * gl_BaryCoordNoPerspEXT.x;
}
