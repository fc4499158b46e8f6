#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 color[];
layout(location = 0) noperspective out vec3 shade;
layout(location = 0, component = 3) noperspective out float edge;
layout(location = 1) out Face { flat uint side; vec2 uv; } face;
out float gl_ClipDistance[1];

void main() {
  for (int i = 0; i < 3; i++) {
    vec4 position = gl_in[i].gl_Position;
    gl_Position = vec4(position.xy * vec2(0.5, 1.0) + vec2(float(gl_InvocationID) - 0.5, 0.0), position.zw) * (1.0 + color[i].x);
    gl_ClipDistance[0] = position.x + position.y + 1.2;
    gl_PrimitiveID = gl_PrimitiveIDIn;
    shade = color[i].rgb;
    edge = float(i == 0);
    face.side = uint(gl_InvocationID + i);
    face.uv = position.xy;
    EmitVertex();
  }
  EndPrimitive();
}
