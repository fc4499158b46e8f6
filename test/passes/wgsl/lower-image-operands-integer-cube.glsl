// pass: lower-image-operands
// tidy: eliminate-dead-code
// given: { cube: { magFilter: 'nearest', minFilter: 'nearest', mipmapFilter: 'nearest' } }
// An integer cube map is gathered from, at a point where the nearest texel comes last.
// stage: fragment
#version 450
uniform usamplerCube cube;
in vec3 direction;
out uvec4 texel;
void main() { texel = textureLod(cube, direction, 0.0); }
