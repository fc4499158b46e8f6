// pass: lower-level-counts
// given: { gl_LevelsOf_map: 3 }
// The count comes from one uniform, even in a function that takes the texture.
// stage: fragment
#version 450
layout(binding = 0) uniform sampler2D map;
layout(location = 0) out ivec2 counts;
int last(sampler2D any) { return textureQueryLevels(any) - 1; }
void main() { counts = ivec2(textureQueryLevels(map), last(map)); }
