// pass: lower-block-layouts
// A block in std430 becomes words, and one in plain std140 stays.
// stage: fragment
#version 450
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, std430) uniform Tight { float weights[3]; };
layout(binding = 1, std140) uniform Plain { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { color = tint * weights[2]; }
