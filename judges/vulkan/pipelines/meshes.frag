#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in Vertex { vec4 color; flat int tile; } vertex;
layout(location = 2) perprimitiveEXT in vec4 face;
layout(location = 3) perprimitiveEXT in Primitive { float weight; };
layout(location = 0) out vec4 result;

void main() { result = vertex.color * weight + face + vec4(vertex.tile, gl_PrimitiveID, 0, 0); }
