// Streams and transform feedback, of built-ins, lone outputs and parts of a block.
#version 450
layout(lines_adjacency, invocations = 2) in;
layout(points, max_vertices = 4) out;
layout(constant_id = 0) const int COUNT = 2;
out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; float gl_PointSize; };
layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 8) out vec3 speed;
layout(location = 1, stream = 2, xfb_buffer = 2, xfb_stride = 48) out Trail { float age; layout(xfb_offset = 16) mat2 turn; };

void main() {
  for (int k = 0; k < COUNT; k++) {
    gl_Position = gl_in[k].gl_Position;
    gl_PointSize = 2.0;
    gl_Layer = gl_InvocationID;
    gl_PrimitiveID = gl_PrimitiveIDIn;
    EmitStreamVertex(0);
  }
  speed = gl_in[3].gl_Position.xyz;
  EmitStreamVertex(1);
  turn = mat2(age = 1.0);
  EmitStreamVertex(2);
  EndStreamPrimitive(2);
}
