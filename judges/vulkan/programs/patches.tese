#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec4 colors[];
layout(location = 1) patch in vec2 middle;
layout(location = 0) out vec4 color;

void main() {
  gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
  color = mat3x4(colors[0], colors[1], colors[2]) * gl_TessCoord + length(gl_Position.xy - middle);
}
